"""A page's experiment, away from the page: as a JSON file, as Python, and as numbers. docs/formats.md has the file."""

import json
import os
import pprint
import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mbrl_core import checks
from mbrl_core.experiments.topics import topic_of
from mbrl_core.experiments.uncertainty.own_points import OwnPoints
from mbrl_core.formats.columns import Columns
from mbrl_core.formats.decoding import decoded
from mbrl_core.runtime.chunks import Finisher, run_here
from mbrl_core.settings import FORMAT_VERSIONS, Settings
from mbrl_core.tape import Playhead

_FORMAT, _VERSION = "MBRL Explorer experiment", FORMAT_VERSIONS[-1]
_MOST_BYTES = 2_000_000


class Saved(NamedTuple):
    page: str
    settings: Settings
    playhead: Playhead | None = None
    points: OwnPoints | None = None
    version: int = _VERSION  # of the file that it was read from

    @classmethod
    def checked(cls, page: Any, values: Any, at: Any = None, points: Any = None, version: int = _VERSION) -> Saved:
        settings_type = type(topic_of(page).opening_settings)
        fields = {kind.key: (name, kind) for name, kind in settings_type.kinds().items()}
        changes = settings_type.implied_by(version)
        for key, value in checks.instance("settings", values, dict, "a dict").items():
            if key not in fields:
                raise ValueError(f"the {page} page has no setting {reprlib.repr(key)}")
            changes[fields[key][0]] = fields[key][1].check(value)
        if points is not None and page != "uncertainty":
            raise ValueError("only the uncertainty page takes points")
        playhead = None if at is None else Playhead.parse(checks.instance("at", at, str, 'a text such as "120.3"'))
        own = None if points is None else OwnPoints.checked(points)
        return cls(page, settings_type().changed(**changes), playhead, own, version)

    def data(self, finish: Finisher = run_here) -> Columns:
        columns: Columns = topic_of(self.page).data(self.settings, finish, *filter(None, [self.points]))
        return columns

    def json(self) -> str:
        """A setting a line, so that a person can edit it and a diff can show it."""
        lines = [f"    {json.dumps(key)}: {json.dumps(value)}" for key, value in self.settings.plain().items()]
        parts = {
            "format": json.dumps(_FORMAT),
            "version": _VERSION,
            "page": json.dumps(self.page),
            "at": json.dumps(self.playhead and str(self.playhead)),
            "settings": "{\n" + ",\n".join(lines) + "\n  }",
            "points": json.dumps(self.points and vars(self.points)),
        }
        return "{\n" + ",\n".join(f'  "{name}": {text}' for name, text in parts.items()) + "\n}\n"

    def python(self) -> str:
        """Every value goes through `repr`, so a visitor's words can only ever be a string."""
        labels = {kind.key: kind.label for kind in self.settings.kinds().values()}
        lines = ["import mbrl_core as mb", "", "settings = {"]
        for key, value in self.settings.plain(deciding_only=True).items():
            width = max(map(len, value.splitlines()), default=0) + 8 if isinstance(value, str) else 100
            text = pprint.pformat(value, width=width, compact=True).replace("\n", "\n        ")
            lines.append(f"    {key!r}: {text},  # {labels[key]}")
        lines.append("}")
        if self.points:
            lines.append(f"points = {vars(self.points)!r}")
        arguments = f"{self.page!r}, settings" + ", points" * bool(self.points)
        return "\n".join([*lines, f"data = mb.experiment({arguments})  # a dict of columns", "print(mb.as_csv(data))"])


class _RepeatedKeyError(Exception):
    """`json` would keep the last value, and say nothing of the other."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    parts = dict(pairs)
    for key, value in pairs:
        if value is not parts[key] and value != parts[key]:
            raise _RepeatedKeyError(key)
    return parts


def read_saved(content: bytes) -> Saved:
    if len(content) > _MOST_BYTES:
        raise ValueError(f"a saved experiment has at most {_MOST_BYTES // 10**6} MB")
    try:
        parts = json.loads(decoded(content), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON: line {error.lineno}, column {error.colno}: {error.msg}") from None
    except _RepeatedKeyError as error:
        raise ValueError(f"it gives {reprlib.repr(error.args[0])} two values; keep one") from None
    except ValueError, RecursionError:
        raise ValueError("it is not a JSON text file") from None
    if not isinstance(parts, dict) or parts.get("format") != _FORMAT:
        raise ValueError(f'it is not a saved experiment, which has "format": "{_FORMAT}"')
    if (version := parts.get("version")) not in FORMAT_VERSIONS:
        raise ValueError(f"its version is {reprlib.repr(version)}, and this release reads 1 to {_VERSION}")
    if strays := parts.keys() - {"format", "version", "page", "at", "settings", "points"}:
        raise ValueError(f"a saved experiment has no part {reprlib.repr(min(strays))}")
    return Saved.checked(parts.get("page"), parts.get("settings"), parts.get("at"), parts.get("points"), version)


def experiment(page: str, settings: Mapping[str, Any] | None = None, points: Any = None) -> Columns:
    """The numbers behind a page's picture. Settings go by their keys in links, and those left out have defaults."""
    return Saved.checked(page, {} if settings is None else settings, None, points).data()


def open_experiment(path: str | os.PathLike[str]) -> Columns:
    """Run a file that a page's Share button saved."""
    return read_saved(Path(path).read_bytes()).data()
