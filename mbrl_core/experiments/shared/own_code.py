"""Load something that the person at the command line has written. No link or upload ever reaches this."""

import contextlib
import functools
import importlib
import runpy
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gymnasium

_loading = threading.RLock()


@contextlib.contextmanager
def _importing_from(*folders: Path) -> Iterator[None]:
    """They come first meanwhile, as for a script. Afterwards they come last, so that they hide none of our imports."""
    names = [str(folder.resolve()) for folder in folders]
    with _loading:
        sys.path[:0] = names
        try:
            yield
        finally:
            for name in names:
                sys.path.remove(name)
                if name not in sys.path:
                    sys.path.append(name)


@functools.cache
def _run_file(path: Path) -> Mapping[str, Any]:
    return runpy.run_path(str(path))


def _last_own_line(error: BaseException, folders: list[Path]) -> str:
    places = [(Path(frame.filename), frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    own = [f" ({path.name}, line {line})" for path, line in places if path.is_file() and path.parent in folders]
    return own[-1] if own else ""


def load_own(reference: str, is_env: bool = False) -> Any:
    """What `file.py:Name` or `package.module:Name` makes, if it is a class or a function, and else the thing itself.

    For an environment the name may also be a Gymnasium id, which the file or module registers.
    """
    place, _, name = reference.rpartition(":")
    folders = [Path(place).resolve().parent] * place.endswith(".py") + [Path.cwd()]
    try:
        with _importing_from(*folders):
            if place.endswith(".py"):
                names = _run_file(Path(place).resolve())
            else:
                names = vars(importlib.import_module(place)) if place else {}
            first, *attributes = name.split(".")
            if is_env and (name in gymnasium.registry or first not in names):
                return gymnasium.make(name)
            if first not in names:
                raise AttributeError(f"it defines no {first}")
            found = functools.reduce(getattr, attributes, names[first])
            return found() if callable(found) else found
    except (Exception, SystemExit) as error:
        reason = f"{type(error).__name__}: {error}{_last_own_line(error, folders)}"
        raise ValueError(f"{reference} could not be loaded: {reason}") from error
