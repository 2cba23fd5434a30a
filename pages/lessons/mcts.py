"""Monte Carlo tree search."""

from bisect import bisect

import numpy as np

from mbrl_core.experiments.search_run import SearchRecording, record_search
from mbrl_core.experiments.search_settings import SearchPageSettings
from mbrl_core.tape import Playhead
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import BOX, PANEL, PICTURE, TABS, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = SearchPageSettings()
_PRESETS = [
    Preset(
        "Block or lose",
        "X threatens the top row. The search knows only the rules; watch its visits gather on the block.",
        BASE.replace(moves=(0, 4, 1)),
    ),
    Preset(
        "Connect Four",
        "Red has two in a row with room on both sides. This search starts from what its last turn had found.",
        BASE.changed(game="connect-four", moves=(3, 3, 2), simulations=2000, reuse=True),
    ),
    Preset(
        "Deep or broad",
        "The same 2,000 simulations: a small constant digs one deep line, and a large one spreads out.",
        BASE.changed(game="connect-four", simulations=2000, versus=True, c=0.3, step_by="iteration"),
        Playhead(2000),
        plays=False,
    ),
    Preset(
        "Go: a ko",
        "White may not retake at the cross. Press Forget history, and the same stones allow it.",
        BASE.changed(game="go", komi=0.5, moves=(6, 7, 10, 13, 16, 17, 0, 11, 12), simulations=1000),
    ),
    Preset(
        "Three steps on ice",
        "Chance nodes draw each slip by its odds. So near the goal, Q closes in on the exact value.",
        BASE.changed(game="table", world="frozen-lake", state=14, horizon=3, simulations=100_000, truth=True),
        Playhead(99_000, 0),
    ),
    Preset(
        "Where UCT is slow",
        "From FrozenLake's start, Q stays far below the exact values, which dynamic programming finds at once.",
        BASE.changed(game="table", world="frozen-lake", simulations=100_000, truth=True, step_by="iteration"),
        Playhead(100_000),
        plays=False,
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "A tree of futures",
        "The root is the position on the board. A larger node has had more visits, and a bluer one is better for "
        "whoever moved there. Click the board to play a move.",
    ),
    Card(BOX, "Four phases", "Every iteration does these in turn. The lit line is the one on show."),
    Card(
        PANEL,
        "Why it went there",
        "Each choice takes the highest score: the mean result Q, plus a bonus for few visits.",
    ),
    Card(
        control("c"),
        "Drag this",
        "A small constant trusts the first results and digs deep. A large one keeps trying everything.",
    ),
    Card(TABS, "Then play it", "Take it on yourself, or match two planners in the arena."),
    TRY_NEXT,
]


def _favourite(run: SearchRecording) -> Verdict:
    [outcome] = run.outcomes
    share = outcome.visits[-1].max() / run.length
    evidence = (
        f"{share:.0%} go to the {run.here.move_names[outcome.action]}. The others lose, so only their bonus is left."
    )
    return Verdict(bisect([0.3, 0.6], share), evidence)


def _narrower(run: SearchRecording) -> Verdict:
    shares = [outcome.visits[-1].max() / run.length for outcome in run.outcomes]
    evidence = "The most visited move gets {:.0%} with c = 0.3, and {:.0%} with c = 3.".format(*shares)
    return Verdict(int(np.argmax(shares)), evidence)


def _share_of_exact(run: SearchRecording) -> Verdict:
    found, exact = run.outcomes[0].values[-1].max(), max((run.truth or {}).values())
    evidence = f"Its best Q is {found:.3f}, and the exact value {exact:.3f}. Deep down the tree still moves at random."
    return Verdict(bisect([0.5, 0.9], found / exact), evidence)


_EXERCISES = [
    Exercise(
        "X threatens the top row, and O has six moves. What share of 300 simulations goes to the most visited one?",
        ["About a sixth", "About half", "Well over half"],
        "Well over half",
        _PRESETS[0].settings,
        record_search,
        _favourite,
        Playhead(300),
    ),
    Exercise(
        "Two searches get 2,000 simulations each. Which puts more of them into a single first move?",
        ["c = 0.3", "c = 3"],
        "c = 0.3",
        _PRESETS[2].settings,
        record_search,
        _narrower,
        Playhead(2000),
    ),
    Exercise(
        "FrozenLake has 16 states. After 100,000 simulations from its start, how near is the best Q to the exact "
        "value?",
        ["Under half of it", "From half to 90%", "Over 90%"],
        "Under half of it",
        _PRESETS[5].settings,
        record_search,
        _share_of_exact,
        Playhead(100_000),
    ),
]

_NOTES: list[Prose] = [
    "**Q is a mean return for whoever made that move.** So each player simply picks the highest score, and in a "
    "game a result changes sign at each level on its way up.",
    "**The bonus shrinks when a move is visited and creeps up while it is not.** In a maze it is scaled by half the "
    "range of the returns seen, so that c means the same whatever the rewards.",
    "**The tree grows where play looks best.** Size shows visits, and the heavy line is the most visited one.",
    "**A tree shares nothing between branches.** Where many paths meet in a few states, as on ice, dynamic "
    "programming is far better.",
    "**Small triangles mark folded branches.** Click a node to open it, or zoom in and drag. A large tree keeps its "
    "2,500 most visited nodes for drawing; every number counts all the simulations.",
]

_QUIZ = Preset(
    "Make the choices yourself",
    "Each is hidden until you have entered it.",
    BASE.replace(moves=(0, 4, 1)),
    Playhead(8, 3),
)

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.UCT, sources.textbook("section 8.11")], _QUIZ)
