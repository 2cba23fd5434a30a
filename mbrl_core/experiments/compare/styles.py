"""Each kind of learner keeps its colour, whoever else is in the race."""

from mbrl_core.agents.tabular.learner import Learner
from mbrl_core.experiments.compare.decision_time import SearchLearner
from mbrl_core.experiments.compare.run import CompareSettings
from mbrl_core.experiments.shared.figures import BLUE, GREEN, GREY, ORANGE, PINK, PURPLE, Style

_GOLD, _BROWN, _TEAL, _INDIGO = "#b8960c", "#a9714b", "#19a7c4", "#7159e8"
_USUAL: dict[str, Style] = {
    "none": (GREEN, "solid"),
    "last": (PURPLE, "dash"),
    "counts": (BLUE, "dashdot"),
    "expected": (_TEAL, "longdash"),
    "replay": (ORANGE, "dot"),
    "dyna-plus": (_GOLD, "longdashdot"),
    "sweeping": (_BROWN, "longdashdot"),
    "search": (PINK, "longdash"),
}
# For a second learner of a kind, and for the other kinds. The first two mean nothing else.
_SPARE_COLOURS = [_INDIGO, GREY, _BROWN, _GOLD, _TEAL, PINK, ORANGE, BLUE]
_DASHES = ["dashdot", "dot", "longdash", "longdashdot", "dash", "solid"]


def _kind_of(learner: Learner | SearchLearner, is_n_swept: bool) -> str:
    if isinstance(learner, SearchLearner):
        return "search"
    if learner.planner != "dyna":
        return learner.planner
    if not (learner.planning_steps or is_n_swept):
        return "none"  # which is Q-learning
    return "expected" if learner.expected else learner.model


def styles_of(s: CompareSettings) -> list[Style]:
    """In the contestants' order. No two share a colour or a dash."""
    kinds = [_kind_of(learner, s.sweep == "planning_steps") for learner in s.contestants().values()]
    reserved, styles = {_USUAL[kind][0] for kind in kinds if kind in _USUAL}, list[Style]()
    spare = (colour for colour in _SPARE_COLOURS if colour not in reserved)
    for at, kind in enumerate(kinds):
        colour, dash = _USUAL[kind] if kind in _USUAL and kind not in kinds[:at] else (next(spare), _DASHES[0])
        taken = {each for _, each in styles}
        styles.append((colour, next((each for each in (dash, *_DASHES) if each not in taken), dash)))
    return styles
