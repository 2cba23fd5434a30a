"""Join the player's modules into one script, since neither an inline component nor a single file can import."""

import functools
import re
from pathlib import Path

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)

STYLE = "\n".join(
    path.read_text(encoding="utf-8") for path in [_FOLDER / "player.css", *sorted(_FOLDER.glob("*/*.css"))]
)


@functools.cache
def bundle(*entries: str) -> str:
    """These modules and all that they import. Their top-level names must differ."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = path.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _IMPORT.sub("", source)

    for entry in entries:
        add((_FOLDER / entry).resolve())
    return "\n".join(sources.values())
