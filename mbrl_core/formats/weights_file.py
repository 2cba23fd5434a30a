"""Arrays and a few facts in one safetensors file, which holds no code and is replaced whole or not at all."""

import contextlib
import json
import os
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

Arrays = dict[str, NDArray[Any]]


def named(prefix: object, arrays: Any) -> Arrays:
    return {f"{prefix}.{at}": array for at, array in enumerate(arrays)}


def under(prefix: object, arrays: Arrays) -> list[Any]:
    return [arrays[f"{prefix}.{at}"] for at in range(sum(name.startswith(f"{prefix}.") for name in arrays))]


def _checksum(facts: str, arrays: Arrays) -> str:
    """The format has none of its own, and a flipped bit would only make a network play worse."""
    total = zlib.crc32(facts.encode())
    for name in sorted(arrays):
        total = zlib.crc32(f"{name}{arrays[name].shape}{arrays[name].dtype}".encode(), total)
        total = zlib.crc32(arrays[name].tobytes(), total)
    return str(total)


def write_weights(path: Path, kind: str, facts: dict[str, Any], arrays: Arrays) -> None:
    arrays, text = {name: np.ascontiguousarray(array) for name, array in arrays.items()}, json.dumps(facts)
    draft = path.with_name(f".{path.name}.draft")
    with draft.open("wb") as file:
        file.write(save(arrays, {"kind": kind, "facts": text, "checksum": _checksum(text, arrays)}))
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def kind_of(path: Path) -> str | None:
    """What a file says that it holds. For one that cannot be read, `read_weights` says why."""
    with contextlib.suppress(OSError, SafetensorError), safe_open(path, "numpy") as file:
        return (file.metadata() or {}).get("kind")
    return None


def read_weights(path: Path, kind: str) -> tuple[dict[str, Any], Arrays]:
    if not path.is_file():
        raise ValueError(f"there is no file {path.name} in that folder")
    try:
        with safe_open(path, "numpy") as file:
            notes = file.metadata() or {}
            names = file.keys()
            arrays = {name: file.get_tensor(name) for name in names} if notes.get("kind") == kind else None
    except SafetensorError, TypeError:
        raise ValueError(f"{path.name} is damaged or cut short, or is not a safetensors file") from None
    if arrays is None:
        raise ValueError(f"{path.name} holds {notes.get('kind', 'weights from another program')}, not {kind}")
    if notes.get("checksum") != _checksum(notes.get("facts", ""), arrays):
        raise ValueError(f"{path.name} is damaged: its contents do not match their checksum")
    return json.loads(notes["facts"]), arrays
