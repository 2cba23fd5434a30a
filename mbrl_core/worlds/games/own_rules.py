"""Compile the methods of a user's game one by one, so that a failure names its method."""

import re
from typing import Any

import numba
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaError

from mbrl_core.worlds.game import bounds_checked, is_ours

_POSITION, _MOVES, _ODDS = types.int64[::1], types.int32[::1], types.float64[::1]
# What each method takes after the position, and what it returns.
_FORMS = {
    "player": ((), "who is to move"),
    "legal_moves": ((_MOVES,), "how many moves it wrote"),
    "play": ((types.int64,), "the first player's reward"),
    "sensible_moves": ((_MOVES,), "how many moves it wrote"),
    "random_move": ((_MOVES, _ODDS, types.uint64[::1]), "a move"),
    "chances": ((_ODDS,), None),
    "observe": ((types.float32[::1],), None),
}
METHODS = tuple(_FORMS)


def _compiled(rule: Any, arguments: tuple[Any, ...]) -> Any:
    """An option would not reach the user's own helper functions. Numba's global switch does."""
    if arguments not in rule.overloads:
        with global_compiler_lock:
            usual, numba.config.BOUNDSCHECK = numba.config.BOUNDSCHECK, 1
            try:
                rule.compile(arguments)
            finally:
                numba.config.BOUNDSCHECK = usual
    return rule.overloads[arguments].signature.return_type


def compile_rules(game: Any) -> None:
    try:
        own_type = numba.typeof(game)
    except ValueError, NumbaError:
        raise ValueError(f"game's fields must be numbers, tuples or NumPy arrays, not {game!r:.60}") from None
    for name, (arguments, answer) in _FORMS.items():
        if not hasattr(game, name) or is_ours(method := getattr(type(game), name)):
            continue
        try:
            returned = _compiled(bounds_checked(method), (own_type, _POSITION, *arguments))
        except (NumbaError, TypeError) as error:
            reason = re.sub(r"\x1b\[[\d;]*m|Failed in nopython mode.*\n", "", str(error))
            raise ValueError(
                f"game's {name} may use only fields, numbers, loops and NumPy indexing, and may make no new array. "
                f"Numba could not compile it: {reason}"
            ) from None
        is_optional = isinstance(returned, types.Optional)
        if answer and not isinstance(returned.type if is_optional else returned, types.Number | types.Boolean):
            raise ValueError(f"game's {name} must return {answer}, as one number, not {returned}")
