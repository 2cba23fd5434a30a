"""Results as named columns of plain values, which pandas and Plotly Express take as they are."""

import collections
import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

Columns = dict[str, list[Any]]


def columns_of(**named: Any) -> Columns:
    """A single value is repeated down its column."""
    return dict(zip(named, (each.tolist() for each in np.broadcast_arrays(*named.values())), strict=True))


def joined(parts: Iterable[Columns]) -> Columns:
    whole: Columns = collections.defaultdict(list)
    for part in parts:
        for name, values in part.items():
            whole[name] += values
    return dict(whole)


def stacked(by_name: Mapping[str, Mapping[str, Any]], label: str = "learner") -> Columns:
    """One table under another, with a first column that says which each row is from."""
    return joined(columns_of(**{label: np.array(name, object)}, **columns) for name, columns in by_name.items())


def as_csv(table: Mapping[str, list[Any]]) -> str:
    def cell(value: Any) -> Any:
        # A spreadsheet would run a name that starts like a formula.
        return f"'{value}" if isinstance(value, str) and value.startswith(tuple("=+-@\t\r")) else value

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in [table, *zip(*table.values(), strict=True)])
    return text.getvalue()


def as_csv_file(table: Mapping[str, list[Any]]) -> bytes:
    """With a byte order mark, without which Excel does not read a file as UTF-8."""
    return as_csv(table).encode("utf-8-sig")
