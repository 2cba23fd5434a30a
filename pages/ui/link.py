"""Settings and a playhead, to and from a URL's query. docs/formats.md describes the format."""

import re
from collections.abc import Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from mbrl_core.settings import SettingError, Settings
from mbrl_core.tape import Playhead

S = TypeVar("S", bound=Settings)

VERSION = "1"
_NOT_OURS = re.compile(r"embed.*|utm_.*|.*clid")  # Streamlit's own, and what mail and social sites add


class Problem(NamedTuple):
    summary: str  # our words
    detail: str  # may quote the visitor's


class Reading(NamedTuple, Generic[S]):
    settings: S
    playhead: Playhead | None
    problems: list[Problem]


def write_link(settings: Settings) -> dict[str, str]:
    """Every setting is written, so a later change of default cannot change the link's meaning."""
    return {"v": VERSION, **settings.texts()}


def parse_texts(settings_type: type[Settings], texts: Mapping[str, str]) -> tuple[dict[str, Any], list[Problem]]:
    """The values that can be read, by field name, and a problem for each that cannot."""
    fields = {kind.key: (name, kind) for name, kind in settings_type.kinds().items()}
    values, problems = {}, []
    for key, text in texts.items():
        if key not in fields:
            problems.append(Problem("This page has no such setting, so it was ignored", key))
            continue
        name, kind = fields[key]
        try:
            values[name] = kind.parse(text)
        except ValueError as error:
            problems.append(Problem(f"{kind.label} could not be used", str(error)))
    return values, problems


def read_link(default: S, query: Mapping[str, str]) -> Reading[S]:
    """A value that cannot be used falls back to its default, and the others stay."""
    texts = {key: text for key, text in query.items() if not _NOT_OURS.fullmatch(key)}
    if (version := texts.pop("v", VERSION)) != VERSION:
        return Reading(default, None, [Problem("This link's format version is unknown here", f"v={version}")])
    at = texts.pop("at", None)
    values, problems = parse_texts(type(default), texts)

    playhead = None
    if found := re.fullmatch(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?", at or ""):
        playhead = Playhead(int(found[1]), None if found[2] is None else int(found[2]))
    elif at is not None:
        problems.append(Problem("The playhead could not be read", f"at must look like 120 or 120.3, not {at!r}"))

    while True:
        try:
            return Reading(default.changed(**values), playhead, problems)
        except SettingError as error:
            label = default.kinds()[error.name].label
            problems.append(Problem(f"{label} did not fit the other settings and was reset", str(error)))
            if values.pop(error.name, None) is None:
                return Reading(default, playhead, problems)
