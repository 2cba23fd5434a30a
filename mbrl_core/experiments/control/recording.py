"""The windows that the player draws a control run from. What its models imagine is worked out for each window."""

import bisect
import math
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mbrl_core.agents.control.pets import fit_times
from mbrl_core.agents.control.turns import Turns
from mbrl_core.dynamics import DISCOUNT, Model, Trajectories
from mbrl_core.experiments.control import maps, words
from mbrl_core.experiments.control.tape import SHOWN_PLANS, ControlTape, PlanSearch
from mbrl_core.experiments.shared.control.portrait import (
    MAP_SIDE,
    grid_states,
    limits_of,
    pose_table,
    real_step_tables,
    value_maps,
)
from mbrl_core.experiments.shared.control.views import VIEWS, Array, View, action_names, action_words
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.attitude import risk_adjusted
from mbrl_core.planning.trajectory.objective import Objective
from mbrl_core.planning.trajectory.terminal_value import TerminalValue
from mbrl_core.tape import Playhead, Recording, Records, Window, even_bounds, table

WHAT_IF_STEPS = 8
_POSES_A_WINDOW = 35_000
_LARGEST = float(np.finfo(np.float32).max)
_DIVERGED = 20  # an imagined reward of so many times the largest real one, on average over a plan


def _adding_up(parts: Array) -> dict[str, float]:
    """A score's parts, with three figures of the largest, and the sum of just those figures."""
    places = max(2 - math.floor(math.log10(max(np.abs(parts).max(), 1e-2))), 0)
    horizon, terminal, risk = (round(part, places) + 0.0 for part in parts.tolist())
    return {"horizon": horizon, "terminal": terminal, "risk": risk, "score": round(horizon + terminal + risk, places)}


def _standing(tape: ControlTape) -> list[Transitions]:
    """Before the first step there is only a place to draw."""
    assert tape.start is not None
    return [Transitions(tape.start, np.zeros(tape.actions.size, np.float32), 0.0, tape.start, False, True)]


class ControlRecording(Recording):
    def __init__(self, tape: ControlTape, failure: str = "") -> None:
        self.failure = failure  # how the environment broke the run off, for the viewer
        self.tape, self.fits, self.warning = tape, tape.fits, tape.warning
        self.length, self.is_growing = len(tape.transitions), not tape.is_complete
        self.real_steps = 0 if tape.s.dynamics == "true" else tape.s.real_steps
        self.random_steps = self.real_steps and fit_times(self.real_steps, tape.s.aggregate)[0]
        self.transitions = Transitions.stacked(tape.transitions or _standing(tape))
        self.searches, self._ends = list(tape.searches), set(tape.ends)

    @property
    def models(self) -> dict[int, Any]:
        """By the real steps behind each."""
        return {behind: fit.model for behind, fit in self.fits.items()}

    @property
    def view(self) -> View:
        return self.tape.own_view or VIEWS[self.tape.s.task]

    @property
    def is_reward_given(self) -> bool:
        return not self.real_steps or (self.tape.offers_reward and all(model.reward for model in self.models.values()))

    @property
    def can_give_reward(self) -> bool:
        """Not if none is known for the environment, or if its real rewards have contradicted the known one."""
        return self.tape.knows_reward and (self.tape.s.reward == "learned" or self.is_reward_given)

    @property
    def first_aim(self) -> int | None:
        """The real step with which the agent first had something to aim for."""
        turns = Turns()
        for step, transition in enumerate(self.tape.transitions[: min(self.real_steps, self.length)], 1):
            turns.note(transition, False)
            if turns.has_aim:
                return step
        return None

    def opening(self) -> Playhead:
        """The first step that is planned."""
        return Playhead(self.random_steps + 1)

    def bounds(self, step: int) -> tuple[int, int]:
        """A map of novelty for each step makes for shorter windows."""
        p = self.tape.s.planning
        span = max(_POSES_A_WINDOW // (p.horizon * (p.rounds * SHOWN_PLANS + 10)), 5) if p.replan else 50
        return even_bounds(step, min(span, 30 if self.tape.s.explores else 50), self.length)

    def _behind(self, step: int) -> int:
        """The real steps behind the newest model at this step, or -1 if there was none."""
        return max((time for time in self.fits if time < step), default=-1)

    def objective_at(self, step: int, is_exploring: bool = False) -> Objective:
        """The newest fit's, with the novelty that is left after the steps since."""
        behind = self._behind(step)
        objective = self.fits[behind].objective._replace(is_exploring=is_exploring)
        since = torch.from_numpy(self.transitions.observation[behind : min(step - 1, self.real_steps)]).float()
        return objective._replace(novelty=objective.novelty.including(since)) if objective.novelty else objective

    @torch.no_grad()
    def _imagined(self, model: Model, starts: Array, actions: Tensor) -> Array:
        """(plans, particles, steps, observation)"""
        return model.imagine(torch.from_numpy(starts).float(), actions, None).states.permute(2, 1, 0, 3).numpy()

    def window(self, first: int, last: int) -> Window:
        s, view, numbers = self.tape.s, self.view, range(max(first, 1), max(last, 1) + 1)
        begins = [search.step for search in self.searches]
        in_force = np.array([bisect.bisect(begins, step) - 1 for step in numbers])
        skipped = max(in_force[0], 0)
        searches = self.searches[skipped : in_force[-1] + 1]
        behind = np.array([self._behind(step) for step in numbers])
        mapped = np.unique(behind[behind > 0]).tolist()
        # Learning's last novelty stands for the whole test episode.
        novel = np.where((behind > 0) & s.explores, np.minimum(numbers, self.real_steps + 1), 0)
        novel_steps = np.unique(novel[novel > 0])
        limits, what_ifs, first_aim = (
            limits_of(view, self.transitions.observation),
            self._what_if_actions(),
            self.first_aim,
        )
        grid = grid_states(view, limits, self.transitions.observation.mean(axis=0))
        imagined, splits = self._trajectories(searches)
        values, value_numbers = self._values(searches, first)
        value_levels, value_ranges = value_maps(grid, values)
        actions = self.tape.actions.in_units(torch.from_numpy(self.transitions.action[: numbers[-1]])).numpy()
        facts = {
            "task": s.task if view.limits else "own",
            "axes": view.axes,
            "limits": limits,
            "wraps": view.wraps,
            "slice": view.left_out if grid.shape[1] > 2 else "",
            "seconds": view.seconds,
            "scenery": view.scenery,
            "realSteps": self.real_steps,
            "randomSteps": self.random_steps,
            "usualSteps": self.real_steps + view.longest_plan,
            "horizon": s.planning.horizon,
            "replans": s.replan,
            "explores": s.explores,
            "hasValue": s.terminal_value,
            "particles": s.particles,
            "isRewardGiven": self.is_reward_given,
            "loop": list(words.loop_lines(s, self.random_steps).items()),
            "unused": words.unused_settings(s, self.can_give_reward),
            "note": words.note(s, self.can_give_reward),
            "aimless": self.real_steps and min(first_aim - 1 if first_aim else last, self.real_steps),  # steps
            "warning": self.warning,
            "shownPlans": SHOWN_PLANS,
            **self._accounts(searches, splits, value_numbers),
            "actions": [action_words(view, self.tape.actions, actions[step - 1]) for step in numbers],
            "episodes": self._episodes(numbers[-1]),
            "fits": [time for time in self.fits if 0 < time <= last],
            "whatIfs": list(what_ifs),
            "whatIfSteps": WHAT_IF_STEPS,
            "knowsTruth": self.tape.truth is not None,
            "maps": mapped,
            "valueMaps": value_ranges,
            "mapSide": MAP_SIDE,
        }
        novelties = [self.objective_at(step).novelty for step in novel_steps]
        tables = {
            **self._real_steps(numbers[-1], actions),
            # For the window's own steps; -1 is none.
            "inForce": table(
                search=in_force - skipped, model=behind, novelty=np.where(novel, novel_steps.searchsorted(novel), -1)
            ),
            **imagined,
            **self._what_ifs(numbers, torch.tensor(list(what_ifs.values()), dtype=torch.float32), s.particles),
            "maps": maps.error_maps(
                grid, [self.fits[time].model for time in mapped], self.tape.truth, self.tape.actions
            ),
            "novelty": maps.novelty_maps(grid, [each for each in novelties if each]),
            "values": value_levels,
        }
        return Window(first, last, facts, tables)

    def _real_steps(self, last: int, actions: Array) -> dict[str, Records]:
        """All of them so far, since the portrait and the returns show the whole past."""
        past = Transitions(*(column[:last] for column in self.transitions))
        in_force = np.searchsorted([search.step for search in self.searches], np.arange(1, last + 1), "right")
        explored = np.array([False, *(search.is_exploring for search in self.searches)])[in_force]
        return real_step_tables(self.view, past, actions, explored)

    def _episodes(self, last: int) -> list[dict[str, Any]]:
        """Those begun by step `last`. One that goes on after it has no last step yet."""
        starts, episodes = (np.flatnonzero(self.transitions.is_first[:last]) + 1).tolist(), []
        for start, end in zip(starts, [*(start - 1 for start in starts[1:]), last], strict=True):
            is_test, ending = start > self.real_steps, ""
            name = "test episode" if is_test else f"steps {start} to {end}"
            if end in self._ends:
                ending = (
                    "That ended the episode." if self.transitions.terminated[end - 1] else "The episode's time is up."
                )
            elif end == self.real_steps:
                name, ending = f"{name}, cut off", "Learning stops here, which cuts the episode off."
            episodes.append(
                {"start": start, "last": end if ending else None, "name": name, "ending": ending, "isTest": is_test}
            )
        return episodes

    def _values(self, searches: list[PlanSearch], first: int) -> tuple[list[TerminalValue], list[dict[str, Any]]]:
        """The values to map. For each search: which of them scored it, and which show that one's sweeps before it."""
        values: dict[int, TerminalValue] = {}

        def number_of(value: TerminalValue) -> int:
            values[id(value)] = value
            return list(values).index(id(value))

        numbers = []
        for search in searches:
            _, objective, sweeps = self.fits[behind := self._behind(search.step)]
            value = objective.novelty_value if search.is_exploring else objective.value
            is_shown = search.step == behind + 1 >= first and len(sweeps) > 1  # a flat value has only one
            here = torch.from_numpy(self.transitions.observation[search.step - 1, None]).float()
            forming = [
                {"count": count, "map": number_of(each), "here": each(here).nan_to_num().item()}
                for count, each in sweeps.items()
                if is_shown
            ]
            numbers.append({"valueMap": number_of(value) if value else None, "sweeps": forming})
        return list(values.values()), numbers

    def _accounts(self, searches: list[PlanSearch], splits: list[Array], more: list[dict[str, Any]]) -> dict[str, Any]:
        """When each search was made, with which model, and what it scored. A score that has diverged is None."""
        if not searches:
            return {"searches": []}
        s, sample, accounts = self.tape.s, searches[0], []
        can_end = {behind: self._can_end(behind) for behind in {self._behind(each.step) for each in searches}}
        steps_scored = s.planning.horizon + s.terminal_value / (1 - DISCOUNT)
        for each, split, extra in zip(searches, splits, more, strict=True):
            behind, into_test = self._behind(each.step), each.step - self.real_steps
            largest = 1 if each.is_exploring else np.abs(self.transitions.reward[:behind]).max(initial=0)
            most = _DIVERGED * steps_scored * largest if behind and largest else _LARGEST
            accounts.append(
                {
                    "step": each.step,
                    "when": f"test step {into_test}" if into_test > 0 else f"real step {each.step}",
                    "behind": behind,
                    "isExploring": each.is_exploring,
                    "caption": words.score_caption(s, can_end[behind], each.is_exploring),
                    "scores": [
                        [score if abs(score) <= most else None for score in row] for row in each.scores.tolist()
                    ],
                    "split": _adding_up(split) if np.abs(split).max() <= most else None,
                    **extra,
                }
            )
        heavy, count = min(sample.n_elites, SHOWN_PLANS // 2), len(sample.scores)
        rounds = [
            words.round_words(s.planner, at, at == count - 1, sample.n_plans, sample.n_elites, heavy)
            for at in range(count)
        ]
        return {"searches": accounts, "rounds": rounds, "shownElites": heavy, "riskTerm": words.risk_term(s)}

    @torch.no_grad()
    def _can_end(self, behind: int) -> bool:
        start, action = (
            torch.from_numpy(self.transitions.observation[:1]).float(),
            torch.from_numpy(self.transitions.action[:1]),
        )
        return self.fits[behind].model.imagine(start, action[None], None).termination_probabilities is not None

    def _what_if_actions(self) -> dict[str, list[float]]:
        size = self.tape.actions.size
        if self.tape.actions.is_discrete:
            return self.view.what_ifs or dict(
                zip(action_names(self.tape.actions), np.eye(size)[:6].tolist(), strict=False)
            )
        return self.view.what_ifs or {"lowest": [-1] * size, "middle": [0] * size, "highest": [1] * size}

    @torch.no_grad()
    def _trajectories(self, searches: list[PlanSearch]) -> tuple[dict[str, Records], list[Array]]:
        """For each search: the members' mean for each plan shown, and each particle of the chosen one, with its score.

        The planner never imagines the plan that it ends with, which is a mean, so its particles are drawn afresh here.
        """
        tried, chosen, splits = [np.zeros((0, 3))], [np.zeros((0, 3))], []
        for behind in sorted({self._behind(search.step) for search in searches}):
            model, group = self.fits[behind].model, [each for each in searches if self._behind(each.step) == behind]
            starts = self.transitions.observation[[search.step - 1 for search in group]]
            plans = torch.stack([search.actions(self.tape.actions) for search in group], 1)
            paths = self._imagined(model, starts.repeat(plans.shape[2] - 1, axis=0), plans[:, :, :-1].flatten(1, 2))
            tried.append(self.view.pose(paths.mean(axis=1)).reshape(-1, 3))
            noise = torch.Generator().manual_seed(behind)
            particles = model.imagine(torch.from_numpy(starts).float(), plans[:, :, -1], noise)
            chosen.append(self.view.pose(particles.states.permute(2, 1, 0, 3).numpy()).reshape(-1, 3))
            for at, search in enumerate(group):
                own = Trajectories._make(part if part is None else part[:, :, at : at + 1] for part in particles)
                splits.append(self._split(search, own))
        return {"tried": pose_table(np.concatenate(tried)), "chosen": pose_table(np.concatenate(chosen))}, splits

    def _split(self, search: PlanSearch, particles: Trajectories) -> Array:
        """The horizon's return, the terminal value, and what the attitude adds to them."""
        s, parts = self.tape.s, self.objective_at(search.step, search.is_exploring).returns(particles)
        risk = risk_adjusted(0, (parts.horizon + parts.terminal).std(correction=0).item(), s.attitude, s.kappa)
        return np.array([parts.horizon.mean().item(), parts.terminal.mean().item(), risk])

    def _what_ifs(self, numbers: range, held: Tensor, particles: int) -> dict[str, Records]:
        """Each action held for a few steps, from where each step ended: by the model, and by the true equations."""

        def paths(model: Model | None, rows: list[int], count: int) -> Array:
            if model is None:
                return np.zeros((len(rows) * len(held) * count * WHAT_IF_STEPS, 3))
            starts = self.transitions.next_observation[rows].repeat(len(held), axis=0)
            return self.view.pose(self._imagined(model, starts, held.repeat(WHAT_IF_STEPS, len(rows), 1))).reshape(
                -1, 3
            )

        guesses = [
            paths(self.models.get(behind), [step - 1 for step in numbers if self._behind(step) == behind], particles)
            for behind in sorted({self._behind(step) for step in numbers})
        ]
        return {
            "guessed": pose_table(np.concatenate(guesses)),
            "true": pose_table(paths(self.tape.truth, [step - 1 for step in numbers], 1)),
        }
