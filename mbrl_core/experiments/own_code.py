"""Load something that the person at the command line has written. No link or upload ever reaches this."""

import pkgutil
import runpy
from typing import Any


def load_own(reference: str) -> Any:
    """`file.py:Name` or `package.module:Name`."""
    place, _, name = reference.rpartition(":")
    try:
        return runpy.run_path(place)[name] if place.endswith(".py") else pkgutil.resolve_name(reference)
    except (OSError, ImportError, AttributeError, KeyError, ValueError) as error:
        raise ValueError(f"{reference} could not be loaded: {type(error).__name__}: {error}") from None
