"""The checks behind the AlphaGo Zero lesson's claims, and the judges of its exercises."""

from bisect import bisect
from typing import Any

import numpy as np

from mbrl_core.experiments.alphazero.forward_pass import record_forward_pass
from mbrl_core.experiments.alphazero.parts import record_parts
from mbrl_core.experiments.alphazero.search import PuctSearch, Study, record_puct_search
from mbrl_core.experiments.alphazero.settings import AlphaZeroSettings
from mbrl_core.experiments.alphazero.training import LiveTraining, train_live
from mbrl_core.experiments.shared.networks.evaluation_set import EVALUATION_SIMULATIONS, optimal_shares
from mbrl_core.experiments.shared.search.run import Outcome, SearchRecording
from mbrl_core.player.claims import Finding
from mbrl_core.player.lesson import Verdict
from mbrl_core.runtime.chunks import Finisher

_CENTRE, _B3 = 12, 11  # of the 5x5 board


def _search(s: AlphaZeroSettings, finish: Finisher) -> SearchRecording:
    return finish(record_puct_search, Study.of(s, finish))


def _outcome(s: AlphaZeroSettings, finish: Finisher) -> Outcome:
    return _search(s, finish).outcomes[0]


def _puct_tree(s: AlphaZeroSettings, finish: Finisher) -> dict[str, Any]:
    """As the tab of the parts shows it at first."""
    parts = finish(record_parts, PuctSearch.of(s, finish))
    tree: dict[str, Any] = parts.facts["frames"][parts.opening().step][-1]
    return tree


def overruled(run: SearchRecording) -> Verdict:
    [outcome], names = run.outcomes, run.here.move_names
    favourite = int(outcome.priors.argmax())
    evidence = (
        f"The prior gives {outcome.priors[favourite]:.0%} to {names[favourite]}. "
        f"The search gives {outcome.visits[-1].max() / run.length:.0%} of its visits to {names[outcome.action]}."
    )
    return Verdict(int(outcome.action != favourite), evidence)


def recovery(run: SearchRecording) -> Verdict:
    needed = run.lanes[0].facts()["puct"]["overtakesAt"]
    evidence = f"One takes the lead after {needed:,} simulations." if needed else "None leads by the end."
    return Verdict(bisect([50, 501], needed or 501), f"{evidence} An untried move's bonus grows only as √N.")


def moves_tried(run: SearchRecording) -> Verdict:
    tried, legal = int(np.count_nonzero(run.outcomes[0].visits[-1])), len(run.here.legal)
    return Verdict(bisect([6, legal], tried), f"It tries {tried}. UCT tries all {legal} before it tries any twice.")


def search_overrules_column_2(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    run = _search(s, finish)
    [outcome] = run.outcomes
    return Finding(outcome.priors[2] > 0.75 and outcome.action != 2, overruled(run).evidence)


def search_finds_a_hidden_win(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    run = _search(s, finish)
    [outcome] = run.outcomes
    wins = [move for move, value in (run.here.truth or {}).items() if value > 0]
    prior, played = outcome.priors[wins].sum(), run.here.move_names[outcome.action]
    evidence = f"The {len(wins)} winning moves share {prior:.1%} of the prior, and the search plays {played}."
    return Finding(len(wins) == 3 and prior < 0.011 and outcome.action in wins, evidence)


def policy_head_narrows_and_deepens(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    on, off = (_puct_tree(s.replace(policy=policy), finish) for policy in (True, False))
    evidence = (
        f"With the policy head the tree is {on['width']} wide and {on['depth']} deep, "
        f"and without it {off['width']} wide and {off['depth']} deep."
    )
    return Finding(off["width"] >= 2 * on["width"] and off["depth"] < on["depth"], evidence)


def centre_is_learned(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    last, first = _outcome(s, finish), _outcome(s.replace(generation=0), finish)
    evidence = f"The centre's prior is {first.priors[_CENTRE]:.0%} at first, and {last.priors[_CENTRE]:.0%} at the end."
    return Finding(first.priors[_CENTRE] < 0.1 and last.priors[_CENTRE] > 0.9 and last.action == _CENTRE, evidence)


def policy_head_learns_to_play(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    (first, _), *_, (last, _) = finish(train_live, LiveTraining.of(s)).shares
    evidence = f"The policy head's move is optimal in {first:.0%} of positions at first, and in {last:.0%} at the end."
    return Finding(first < 0.6 and last > 0.95, evidence)


def small_priors_go_untried(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    run = _search(s, finish)
    visits, priors = run.outcomes[0].visits[-1][run.here.legal], run.outcomes[0].priors[run.here.legal]
    untried, most = int((visits == 0).sum()), priors[visits == 0].max(initial=0)
    evidence = f"Of {len(visits)} moves, {untried} get no visit, and the largest prior among those is {most:.1%}."
    return Finding(untried > 0 and most < 0.05, evidence)


def generation_0_is_nearly_even(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    run = _search(s.replace(generation=0), finish)
    priors = run.outcomes[0].priors[run.here.legal]
    evidence = f"The priors of generation 0 run from {priors.min():.0%} to {priors.max():.0%}."
    return Finding(priors.max() < 1.5 * priors.min(), evidence)


def visits_beat_the_prior(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    """Over every kept champion, in all the tic-tac-toe positions that allow a mistake."""
    alone, searched = np.transpose([optimal_shares(network) for network in s.checkpoints.networks.values()])
    evidence = (
        f"Over {len(alone)} generations' champions, the prior's first choice is optimal in {alone.mean():.1%} of "
        f"positions, and the most visited move after {EVALUATION_SIMULATIONS} simulations in {searched.mean():.1%}."
    )
    return Finding(bool((searched >= alone).all()) and searched.mean() > alone.mean(), evidence)


def visits_follow_the_prior(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    run = _search(s, finish)
    [outcome] = run.outcomes
    favourite, safe = (
        int(outcome.priors.argmax()),
        [move for move, value in (run.here.truth or {}).items() if value >= 0],
    )
    holds = safe == [favourite] and outcome.visits[-1, favourite] > run.length / 2
    return Finding(holds and run.here.move_names[favourite] == "centre", overruled(run).evidence)


def short_search_repeats_the_prior(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    run = _search(s, finish)
    [outcome] = run.outcomes
    return Finding(outcome.visits[-1, outcome.priors.argmax()] == run.length, overruled(run).evidence)


def histories_differ_in_one_input(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    first, second = finish(record_forward_pass, PuctSearch.of(s, finish)).facts["passes"]
    inputs = [
        np.concatenate([each[1] for each in part["planes"] + part["flags"]], axis=None) for part in (first, second)
    ]
    differing, freed = np.count_nonzero(np.subtract(*inputs)), set(second["legal"]) - set(first["legal"])
    evidence = (
        f"Of the network's {len(inputs[0])} inputs, the two histories differ in {differing}. "
        f"B3's prior is {first['priors'][_B3]:.0%} after the first, and {second['priors'][_B3]:.0%} after the second."
    )
    return Finding(first["stones"] == second["stones"] and freed == {_B3} and differing == 1, evidence)


def _plays_a_win(run: SearchRecording) -> Finding:
    move = run.outcomes[0].action
    wins = (run.here.truth or {})[move] > 0
    return Finding(wins, f"It plays {run.here.move_names[move]}, which {'wins' if wins else 'does not win'}.")


def hidden_win_is_missed(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    wins, evidence = _plays_a_win(_search(s, finish))
    return Finding(not wins, evidence)


def noise_finds_the_hidden_win(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    return _plays_a_win(_search(s, finish))


def losses_fall_but_not_to_zero(s: AlphaZeroSettings, finish: Finisher) -> Finding:
    first, *_, last = (np.array([line.policy_loss, line.value_loss]) for line in s.checkpoints.log)
    evidence = (
        f"The policy loss goes from {first[0]:.2f} to {last[0]:.2f}, "
        f"and the value loss from {first[1]:.2f} to {last[1]:.2f}."
    )
    return Finding(((first / 10 < last) & (last < first)).all(), evidence)
