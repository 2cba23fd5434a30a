"""The bytes that the player receives. packet.js reads them."""

import json
import struct
import zlib
from typing import Any

import numpy as np

from mbrl_core.tape import Window


def pack_answer(header: dict[str, Any], body: bytes) -> bytes:
    """The header's length, the header as JSON, then the body."""
    text = json.dumps(header, allow_nan=False, separators=(",", ":")).encode()
    return struct.pack("<I", len(text)) + text + body


def pack_window(window: Window) -> bytes:
    """Numbers go in 32 bits, which is enough to draw, and a column's like bytes go together, to compress well."""
    columns, parts = [], []
    for table, rows in window.tables.items():
        for name in rows.dtype.names or ():
            kind = rows.dtype[name]
            form = "f4" if kind.kind == "f" else "u1" if kind.itemsize == 1 else "i4"
            columns.append([table, name, form, len(rows)])
            parts.append(np.ascontiguousarray(rows[name], f"<{form}")[:, None].view(np.uint8).T.tobytes())
    header = {"first": window.first, "last": window.last, "facts": window.facts, "columns": columns}
    return zlib.compress(pack_answer(header, b"".join(parts)), level=1)
