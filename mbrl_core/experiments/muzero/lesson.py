"""MuZero."""

from mbrl_core.agents.self_play.catalogue import muzero_recipe_for
from mbrl_core.experiments.muzero import claims as checks
from mbrl_core.experiments.muzero.match import Contest, play_matches
from mbrl_core.experiments.muzero.probe import measure_fidelity
from mbrl_core.experiments.muzero.search import Study, record_tree
from mbrl_core.experiments.muzero.settings import DEEPEST, MuZeroSettings
from mbrl_core.experiments.shared import sources
from mbrl_core.player.claims import Claim, Prose
from mbrl_core.player.lesson import Exercise, Lesson, Preset
from mbrl_core.tape import Playhead
from mbrl_core.worlds.games.connect_four import ConnectFour

BASE = MuZeroSettings(moves=(0, 4, 8, 2))
FOUR = MuZeroSettings(
    game="connect-four",
    generation=muzero_recipe_for(ConnectFour()).generations,
    moves=(1, 3, 3, 5, 2, 0, 5, 3, 2, 2, 6, 1),
)
_UNTRAINED, _ENDING, _MATCH = (
    BASE.replace(generation=0, step_by="iteration"),
    BASE.replace(tab="loss", steps=DEEPEST),
    BASE.replace(tab="match"),
)
_PRESETS = [
    Preset(
        "Search with no rules",
        (
            "Below the root, a learned model makes the moves.",
            Claim("It plays on past the game's end, and still finds a win.", checks.search_finds_a_win_with_no_rules),
        ),
        BASE,
    ),
    Preset(
        "Illegal moves",
        (
            Claim("Untrained, the search often plays on taken squares.", checks.untrained_search_breaks_the_rules),
            Claim("Drag Generation to the end, and it hardly ever does.", checks.trained_search_keeps_the_rules),
        ),
        _UNTRAINED,
        Playhead(50),
        plays=False,
        invites=["generation"],
    ),
    Preset(
        "The board fades",
        Claim(
            "With depth, far fewer boards are decoded right, while the value is wrong only a little more often.",
            checks.board_fades_and_value_lasts,
            is_slow=True,
        ),
        FOUR,
        Playhead(25, 0),
    ),
    Preset(
        "The loss",
        (
            "Only the policy and the value have targets. The board has none.",
            Claim("Drag Generation to 0, and the loss is higher.", checks.training_lowers_the_loss),
        ),
        BASE.replace(tab="loss"),
        plays=False,
        invites=["generation"],
    ),
    Preset(
        "After the end",
        Claim(
            "Once the game is over, the model forgets the board within three moves, but not the result.",
            checks.only_the_result_outlasts_the_game,
        ),
        _ENDING,
        plays=False,
    ),
    Preset(
        "Learn the rules",
        (
            "Tic-tac-toe is being learned now.",
            Claim(
                "By the end, a short search plays over 95% of positions optimally.",
                checks.play_is_learned,
                is_slow=True,
            ),
        ),
        BASE.changed(tab="train"),
    ),
    Preset(
        "The match",
        (
            Claim(
                "At tic-tac-toe, MuZero is level with a program that has the rules.",
                checks.muzero_holds_its_own,
                is_slow=True,
            ),
            Claim(
                "Drag Generation to 2, and its model holds it back.",
                checks.rules_help_a_young_network,
                _MATCH.replace(generation=2),
                is_slow=True,
            ),
        ),
        _MATCH,
        invites=["generation"],
    ),
]

_EXERCISES = [
    Exercise(
        "This network is untrained, and its search is told the legal moves only at the root. How many of 50 "
        "simulations make an illegal move?",
        ["None", "Up to half", "Most"],
        "Most",
        _UNTRAINED,
        record_tree,
        checks.illegal_lines,
        Playhead(50),
        Study.of,
    ),
    Exercise(
        "A tic-tac-toe game ends, and the model imagines three more moves. What can its hidden state still tell?",
        ["The final board and the result", "The result alone", "The board alone", "Neither"],
        "The result alone",
        _ENDING,
        measure_fidelity,
        checks.what_outlasts_the_game,
        None,
        checks.probing,
    ),
    Exercise(
        "MuZero plays tic-tac-toe against AlphaGo Zero, which searches by the real rules. Each has 50 simulations a "
        "move. What does MuZero score?",
        ["Under 45%", "From 45% to 55%", "Over 55%"],
        "From 45% to 55%",
        _MATCH,
        play_matches,
        checks.score_at_equal_simulations,
        None,
        Contest.of,
        is_slow=True,
    ),
]

_NOTES: list[Prose] = [
    "**The search never sees a board below the root.** A node holds a hidden state, which the dynamics function made "
    "from its parent's. The real boards, and the marks for illegal moves, are added afterwards for you.",
    "**The decoded boards come from a probe,** a linear map that is fitted to the finished model and never trains it. "
    "A wrong square means that the probe cannot read it, and a nonlinear one might. Each depth has its own probes, "
    f"down to {DEEPEST}, and deeper nodes borrow the last.",
    (
        "**A model has to get right only what the planner asks of it:** here, the policy and the value after any line "
        "of moves. That is value equivalence.",
        Claim(
            "In tic-tac-toe that takes nearly the whole board, for as long as the game lasts.",
            checks.small_board_is_kept,
        ),
        Claim("After its end, it takes only the result.", checks.only_the_result_outlasts_the_game),
    ),
    (
        "**No rule forbids an illegal move below the root.** The policy's targets give such moves nothing, so their "
        "priors shrink.",
        Claim("After training the search hardly tries them.", checks.illegal_moves_die_out, is_slow=True),
    ),
    "**An unvisited move has Q = 0 at the root, and Q = −1 below it.** Otherwise a player who is behind would try "
    "every illegal move, and training never shows the model what those do.",
]

LESSON = Lesson(_PRESETS, _EXERCISES, _NOTES, [sources.MUZERO, sources.VALUE_EQUIVALENCE])
