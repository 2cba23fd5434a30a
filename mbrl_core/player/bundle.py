"""Join the player's modules into one script, since neither an inline component nor a single file can import."""

import functools
import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("js")
_TOPICS = Path(__file__).parents[1] / "experiments"
_IMPORT = re.compile(r'^import \{[^}]*\} from "(.+)";\n', re.MULTILINE)

STYLE = "\n".join(
    path.read_text(encoding="utf-8") for path in [_FOLDER / "player.css", *sorted(_TOPICS.glob("**/*.css"))]
)


@functools.cache
def _path_of(name: str) -> Path:
    [path] = [*_FOLDER.glob(f"**/{name}.js"), *_TOPICS.glob(f"**/scenes/{name}.js")]
    return path.resolve()


@functools.cache
def bundle(*entries: str) -> str:
    """The modules of these names, and all that they import. Their top-level names must differ."""
    sources: dict[Path, str] = {}

    def add(path: Path) -> None:
        if path not in sources:
            source = path.read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add((path.parent / imported).resolve())
            sources[path] = _IMPORT.sub("", source)

    for entry in entries:
        add(_path_of(entry))
    return "\n".join(sources.values())
