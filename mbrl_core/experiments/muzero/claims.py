"""The checks behind the MuZero lesson's claims, and the judges of its exercises."""

from bisect import bisect
from typing import Any

import numpy as np

from mbrl_core.experiments.muzero.charts import depth_words, ending_words, illegal_words, match_words
from mbrl_core.experiments.muzero.loss import Stretch, record_loss
from mbrl_core.experiments.muzero.match import BUDGETS, GIVEN, LEARNED, Contest, Standings, play_matches
from mbrl_core.experiments.muzero.probe import Fidelity, Probed, measure_fidelity
from mbrl_core.experiments.muzero.real_lines import LeafCounts
from mbrl_core.experiments.muzero.search import MuZeroSearch, Study, TreeRecording, record_tree
from mbrl_core.experiments.muzero.settings import MuZeroSettings
from mbrl_core.experiments.muzero.training import finished_training
from mbrl_core.player.claims import Finding
from mbrl_core.player.lesson import Verdict
from mbrl_core.runtime.chunks import Finisher, run_here


def probing(s: MuZeroSettings, finish: Finisher = run_here) -> tuple[Probed, int]:
    return MuZeroSearch.of(s, finish).probed, s.seed


def _fidelity(s: MuZeroSettings, finish: Finisher) -> Fidelity:
    return finish(measure_fidelity, probing(s, finish))


def _tree(s: MuZeroSettings, finish: Finisher) -> TreeRecording:
    return finish(record_tree, Study.of(s, finish))


def _leaf_counts_of(run: TreeRecording) -> LeafCounts:
    tables = run.window(1, run.length).tables
    leaves = tables["backups0"]["node"][np.unique(tables["backups0"]["iteration"], return_index=True)[1]]
    return LeafCounts.of(tables["nodes0"]["legality"][leaves])


def illegal_lines(run: TreeRecording) -> Verdict:
    count = _leaf_counts_of(run).illegal
    evidence = f"Of {run.length} simulations, {count} make an illegal move."
    return Verdict(bisect([1, (run.length + 1) / 2], count), evidence)


def what_outlasts_the_game(fidelity: Fidelity) -> Verdict:
    score = fidelity.past_end[3]
    keeps_board, keeps_result = score.squares > (1 + score.blind_squares) / 2, score.results > 0.95
    return Verdict(2 * (not keeps_result) + (not keeps_board), ending_words(fidelity))


def score_at_equal_simulations(standings: Standings) -> Verdict | None:
    match = standings.matches[LEARNED].get(BUDGETS[-1])
    return Verdict(bisect([0.45, 0.55], match.score), match_words(standings)) if match else None


def search_finds_a_win_with_no_rules(s: MuZeroSettings, finish: Finisher) -> Finding:
    run = _tree(s, finish)
    move, past_end = run.outcomes[0].action, _leaf_counts_of(run).past_end
    wins = (run.here.truth or {})[move] > 0
    evidence = (
        f"Of {run.length} simulations, {past_end} run past the game's end. The search plays "
        f"{run.here.move_names[move]}, which {'wins' if wins else 'does not win'}."
    )
    return Finding(wins and past_end > 0, evidence)


def untrained_search_breaks_the_rules(s: MuZeroSettings, finish: Finisher) -> Finding:
    verdict = illegal_lines(_tree(s.replace(generation=0), finish))
    return Finding(verdict.option == 2, verdict.evidence)


def trained_search_keeps_the_rules(s: MuZeroSettings, finish: Finisher) -> Finding:
    run = _tree(s.replace(generation=max(s.checkpoints.networks)), finish)
    return Finding(_leaf_counts_of(run).illegal <= 1, illegal_lines(run).evidence)


def illegal_moves_die_out(s: MuZeroSettings, finish: Finisher) -> Finding:
    run = finished_training(s, finish)
    first, *_, last = run.leaf_counts.values()
    return Finding(first.illegal_share > 0.5 and last.illegal_share < 0.02, illegal_words(run))


def _last_step(s: MuZeroSettings, finish: Finisher) -> dict[str, Any]:
    return finish(record_loss, Stretch.of(s, finish)).steps[-1]


def training_lowers_the_loss(s: MuZeroSettings, finish: Finisher) -> Finding:
    before, after = (_last_step(each, finish)["meanLoss"] for each in (s.replace(generation=0), s))
    return Finding(after < before, f"This example's loss is {before:.2f} before training, and {after:.2f} after it.")


def board_fades_and_value_lasts(s: MuZeroSettings, finish: Finisher) -> Finding:
    """Wrong results grow by less than half, and stay rarer than a blind guess's."""
    fidelity = _fidelity(s, finish)
    first, *_, last = fidelity.by_depth
    fades = 1 - last.squares > 2 * (1 - first.squares) and last.boards < first.boards - 0.3
    lasts = 1 - last.results < 1.5 * (1 - first.results) and last.results > last.blind_results
    return Finding(fades and lasts, depth_words(fidelity))


def small_board_is_kept(s: MuZeroSettings, finish: Finisher) -> Finding:
    fidelity = _fidelity(s, finish)
    return Finding(min(each.squares for each in fidelity.by_depth) > 0.95, depth_words(fidelity))


def only_the_result_outlasts_the_game(s: MuZeroSettings, finish: Finisher) -> Finding:
    verdict = what_outlasts_the_game(_fidelity(s, finish))
    return Finding(verdict.option == 1, verdict.evidence)


def training_erases_the_final_board(s: MuZeroSettings, finish: Finisher) -> Finding:
    before, after = (_fidelity(each, finish).past_end[3].squares for each in (s.replace(generation=0), s))
    evidence = f"Three moves after the end, {before:.0%} of squares are right before training, and {after:.0%} after."
    return Finding(before > after + 0.2, evidence)


def play_is_learned(s: MuZeroSettings, finish: Finisher) -> Finding:
    run = finished_training(s, finish)
    (_, optimal), illegal = run.shares[run.length], run.leaf_counts[run.length].illegal_share
    evidence = (
        f"A short search's move is optimal in {optimal:.1%} of positions, and {illegal:.1%} of lines are illegal."
    )
    return Finding(optimal > 0.95, evidence)


def muzero_holds_its_own(s: MuZeroSettings, finish: Finisher) -> Finding:
    standings = finish(play_matches, Contest.of(s, finish))
    learned, given = (standings.matches[name][BUDGETS[-1]].score for name in (LEARNED, GIVEN))
    evidence = f"{match_words(standings)} Given the rules, it scores {given:.0%}."
    return Finding(0.45 <= learned < 0.55 and abs(given - learned) < 0.05, evidence)


def connect_four_is_behind(s: MuZeroSettings, finish: Finisher) -> Finding:
    standings = finish(play_matches, Contest.of(s, finish))
    return Finding(standings.matches[LEARNED][BUDGETS[-1]].score < 0.4, match_words(standings))


def rules_help_a_young_network(s: MuZeroSettings, finish: Finisher) -> Finding:
    matches = finish(play_matches, Contest.of(s, finish)).matches
    learned, given = (matches[name][BUDGETS[-1]].score for name in (LEARNED, GIVEN))
    evidence = f"At {BUDGETS[-1]} simulations it scores {learned:.0%} in its model, and {given:.0%} given the rules."
    return Finding(given > learned + 0.05, evidence)
