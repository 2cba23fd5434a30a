"""AlphaGo Zero."""

from bisect import bisect

import numpy as np

from mbrl_core.experiments.alphazero_settings import AlphaZeroSettings
from mbrl_core.experiments.guided_search import Study, record_guided_search
from mbrl_core.experiments.search_run import SearchRecording
from mbrl_core.tape import Playhead
from pages.lessons import sources
from pages.ui.claims import Prose
from pages.ui.lesson import PANEL, PICTURE, TABS, TRY_NEXT, Card, Exercise, Lesson, Preset, Verdict, control

BASE = AlphaZeroSettings()
FOUR = BASE.changed(game="connect-four")
_PRESETS = [
    Preset(
        "Search corrects the prior",
        "The policy head is sure of column 2. Play on, and see the search overrule it. Self-play learns from that.",
        FOUR.changed(moves=(3, 3, 3, 3, 3, 0)),
    ),
    Preset(
        "Wrong prior",
        "The three winning moves have been all but hidden from the policy. How long until the search finds one?",
        BASE.changed(moves=(0, 1), hide=True, left=0.01, simulations=500, step_by="iteration", speed="4"),
        Playhead(1),
    ),
    Preset(
        "Narrow and deep",
        "Turn the policy head off, or hand the value back to rollouts, and see the tree's shape change.",
        FOUR.changed(moves=(3, 3, 2, 4), tab="parts"),
        plays=False,
    ),
    Preset(
        "Go: the centre",
        "Nobody told it that the centre wins. Drag Generation back to see when it found out.",
        BASE.changed(game="go-5", step_by="iteration"),
        Playhead(200),
        plays=False,
    ),
    Preset(
        "Learn from nothing",
        "Tic-tac-toe is being learned now, from random weights and the rules alone.",
        BASE.changed(tab="train"),
    ),
]

_TOUR = [
    Card(
        PICTURE,
        "Hunch, then thought",
        "One board shows the network's first hunch, and the other where the search has spent its visits. A wide "
        "edge in the tree has a large prior.",
    ),
    Card(
        PANEL, "The prior weights the bonus", "A move that the network dislikes gets a small U, and may never be tried."
    ),
    Card(
        control("policy"),
        "Take it away",
        "Without the policy head every move has the same prior. See the tree grow wide.",
    ),
    Card(
        control("generation"),
        "Go back in its training",
        "Generation 0 has random weights. All that it knows later comes from playing itself.",
    ),
    Card(TABS, "And more", "Weigh each part against plain search, watch it learn from nothing, or play it."),
    TRY_NEXT,
]


def _overruled(run: SearchRecording) -> Verdict:
    [outcome], names = run.outcomes, run.here.move_names
    hunch = int(outcome.priors.argmax())
    evidence = (
        f"The prior gives {outcome.priors[hunch]:.0%} to {names[hunch]}. "
        f"The search gives {outcome.visits[-1].max() / run.length:.0%} of its visits to {names[outcome.action]}."
    )
    return Verdict(int(outcome.action != hunch), evidence)


def _recovery(run: SearchRecording) -> Verdict:
    needed = run.lanes[0].facts()["guided"]["overtakesAt"]
    evidence = f"One takes the lead after {needed:,} simulations." if needed else "None leads by the end."
    return Verdict(bisect([50, 501], needed or 501), f"{evidence} Its bonus grows only as √N.")


def _moves_tried(run: SearchRecording) -> Verdict:
    tried = np.count_nonzero(run.outcomes[0].visits[-1])
    return Verdict(bisect([6, 26], tried), f"It tries {tried}. Plain tree search must try all 26 before it can choose.")


_EXERCISES = [
    Exercise(
        "In this Connect Four position the policy head is sure of its move. Does the search play that move?",
        ["Yes, the prior steers it there", "No, it overrules the prior"],
        "No, it overrules the prior",
        _PRESETS[0].settings,
        record_guided_search,
        _overruled,
        Playhead(200),
        Study.of,
    ),
    Exercise(
        "The winning moves are left 1% of the prior between them. How many simulations until one is the most visited?",
        ["Under 50", "From 50 to 500", "More than 500"],
        "From 50 to 500",
        _PRESETS[1].settings,
        record_guided_search,
        _recovery,
        None,
        Study.of,
    ),
    Exercise(
        "An empty 5x5 Go board has 26 legal moves. How many get even one of 200 simulations?",
        ["Five at most", "From 6 to 25", "All of them"],
        "Five at most",
        _PRESETS[3].settings,
        record_guided_search,
        _moves_tried,
        Playhead(200),
        Study.of,
    ),
]

_NOTES: list[Prose] = [
    "**It is the Tree search page's search, changed in two places.** The bonus is weighted by the policy head's "
    "prior, and the value head's guess stands where the rollout stood. Click a board to play a move.",
    "**A move with a small prior may never be tried.** That is what makes the tree narrow and deep. Edge width "
    "shows P.",
    "**The move played is the most visited one,** which need not be the prior's favourite. Visits are usually a "
    "better policy than the prior that steered them, and self-play teaches them back to the network.",
    "**The networks were trained beforehand,** by self-play alone; the Train tab has their logs. The search runs now.",
    "**The Go network sees no earlier boards,** where AlphaGo Zero saw seven. Of the past it is told only which "
    "points are legal, which shows a ko, and whether the last move was a pass. Komi is 7.5.",
]

LESSON = Lesson(_PRESETS, _TOUR, _EXERCISES, _NOTES, [sources.ALPHAGO_ZERO])
