"""What a control run writes down, and the windows that the player draws from it.

The tape keeps each search's actions and each model. What a model imagines for them is worked out for each window.
"""

import bisect
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mbrl_core.agents.control.pets import fit_times
from mbrl_core.dynamics import Model
from mbrl_core.experiments.control.settings import ControlSettings
from mbrl_core.experiments.control.views import VIEWS, Array, View
from mbrl_core.experiments.control.words import loop_lines, round_words, score_caption, unused_settings
from mbrl_core.models.dynamics.ensemble import EnsembleLearner
from mbrl_core.models.dynamics.transitions import Transitions
from mbrl_core.planning.trajectory.mpc import Controller
from mbrl_core.planning.trajectory.shooting import PlanningResult
from mbrl_core.tape import Playhead, Recording, Records, Window, even_bounds, table

SHOWN_PLANS, WHAT_IF_STEPS, MAP_SIDE = 16, 8, 36
_POSES_A_WINDOW = 50_000
_LARGEST = float(np.finfo(np.float32).max)
_DIVERGED = 20  # an imagined reward of so many times the largest real one, on average over a plan


class PlanSearch(NamedTuple):
    """A planner's search as it is shown: each round's elites, and a few of its other plans."""

    step: int
    plans: Tensor  # (horizon, rounds * SHOWN_PLANS + 1, numbers), with the chosen one last
    scores: Array  # (rounds, 2): the best, and the median
    n_plans: int  # in each round
    n_elites: int

    @classmethod
    def of(cls, step: int, result: PlanningResult) -> "PlanSearch":
        plans, scores = [], []
        for each in result.rounds:
            shown = list(dict.fromkeys([*each.elites[: SHOWN_PLANS // 2].tolist(), *range(SHOWN_PLANS)]))[:SHOWN_PLANS]
            plans.append(each.plans[:, shown])
            scores.append([each.scores.max().item(), each.scores.median().item()])
        sizes = len(result.rounds[0].scores), len(result.rounds[0].elites)
        return cls(step, torch.cat([*plans, result.plan[:, None]], 1), np.array(scores), *sizes)


class ControlTape:
    """It only grows. Steps count from 1."""

    def __init__(
        self, s: ControlSettings, learner: EnsembleLearner, truth: Model | None, knows_reward: bool = True
    ) -> None:
        self.s, self.actions, self.truth, self.offers_reward = s, learner.actions, truth, learner.reward is not None
        self.knows_reward = knows_reward  # whether there is a reward function that could be given
        self.transitions: list[Transitions] = []
        self.searches: list[PlanSearch] = []
        self.ends: list[int] = []  # the steps with which the environment ended an episode
        self.models: dict[int, Any] = {}  # by the real steps behind each
        self.is_complete = False

    def note_step(self, transition: Transitions, controller: Controller, is_over: bool) -> None:
        if controller.result and controller.age == 1:
            self.searches.append(PlanSearch.of(len(self.transitions) + 1, controller.result))
        self.transitions.append(
            transition._replace(
                observation=transition.observation.ravel(), next_observation=transition.next_observation.ravel()
            )
        )
        if is_over:
            self.ends.append(len(self.transitions))

    def note_sweep(self, value: Any) -> None:
        """The page learns no value."""

    def note_model(self, controller: Controller) -> None:
        self.models = self.models | {len(self.transitions): controller.model}


def _poses(poses: Array) -> Records:
    """Halving their digits halves a window, and no screen shows the difference."""
    flat = np.nan_to_num(poses.reshape(-1, 3)).clip(-6e4, 6e4).astype(np.float16)
    return table(u=flat[:, 0], v=flat[:, 1], w=flat[:, 2])


class ControlRecording(Recording):
    def __init__(self, tape: ControlTape, failure: str = "") -> None:
        self.failure = failure  # how the environment broke the run off, for the viewer
        self.tape, self.models = tape, tape.models
        self.length, self.is_growing = len(tape.transitions), not tape.is_complete
        self.real_steps = 0 if tape.s.dynamics == "true" else tape.s.real_steps
        self.random_steps = self.real_steps and fit_times(self.real_steps, tape.s.aggregate)[0]
        self.transitions, self.searches, self._ends = (
            Transitions.stacked(tape.transitions),
            list(tape.searches),
            set(tape.ends),
        )

    @property
    def view(self) -> View:
        return VIEWS[self.tape.s.task]

    @property
    def is_reward_given(self) -> bool:
        return not self.real_steps or (self.tape.offers_reward and all(model.reward for model in self.models.values()))

    @property
    def can_give_reward(self) -> bool:
        """Not if none is known for the environment, or if its real rewards have contradicted the known one."""
        return self.tape.knows_reward and (self.tape.s.reward == "learned" or self.is_reward_given)

    def opening(self) -> Playhead:
        """The first step that is planned."""
        return Playhead(self.random_steps + 1)

    def bounds(self, step: int) -> tuple[int, int]:
        p = self.tape.s.planning
        span = max(_POSES_A_WINDOW // (p.horizon * (p.rounds * SHOWN_PLANS + 10)), 5) if p.replan else 50
        return even_bounds(step, min(span, 50), self.length)

    def _behind(self, step: int) -> int:
        """The real steps behind the newest model at this step, or -1 if there was none."""
        return max((time for time in self.models if time < step), default=-1)

    @torch.no_grad()
    def _imagined(self, model: Model, starts: Array, actions: Tensor) -> Array:
        """(plans, particles, steps, observation)"""
        return model.imagine(torch.from_numpy(starts).float(), actions, None).states.permute(2, 1, 0, 3).numpy()

    def window(self, first: int, last: int) -> Window:
        s, transitions, view, numbers = self.tape.s, self.transitions, self.view, range(max(first, 1), last + 1)
        begins = [search.step for search in self.searches]
        in_force = np.array([bisect.bisect(begins, step) - 1 for step in numbers])
        skipped = max(in_force[0], 0)
        searches = self.searches[skipped : in_force[-1] + 1]
        behind = np.array([self._behind(step) for step in numbers])
        mapped = np.unique(behind[behind > 0]).tolist()
        starts = np.maximum.accumulate(np.where(transitions.is_first, np.arange(self.length), 0))[:last]
        totals = np.cumsum(transitions.reward[:last])
        actions = self.tape.actions.in_units(torch.from_numpy(transitions.action[:last])).numpy()
        limits, what_ifs = view.limits or self._limits_of_data(), self._what_if_actions()
        facts = {
            "task": s.task if view.limits else "own",
            "axes": view.axes,
            "limits": limits,
            "seconds": view.seconds,
            "scenery": view.scenery,
            "realSteps": self.real_steps,
            "randomSteps": self.random_steps,
            "horizon": s.planning.horizon,
            "replans": s.replan,
            "particles": s.particles,
            "isRewardGiven": self.is_reward_given,
            "loop": list(loop_lines(s, self.is_reward_given, self.random_steps).items()),
            "unused": unused_settings(s, self.can_give_reward),
            "shownPlans": SHOWN_PLANS,
            **self._accounts(searches),
            "actions": [self._action_words(actions[step - 1]) for step in numbers],
            "episodes": self._episodes(last),
            "whatIfs": list(what_ifs),
            "whatIfSteps": WHAT_IF_STEPS,
            "knowsTruth": self.tape.truth is not None,
            "maps": mapped,
            "mapSide": MAP_SIDE,
        }
        tables = {
            "before": _poses(view.pose(transitions.observation[:last])),
            "after": _poses(view.pose(transitions.next_observation[:last])),
            "steps": table(
                start=starts + 1,
                force=view.force(actions),
                reward=transitions.reward[:last],
                total=totals - (totals - transitions.reward[:last])[starts],
                terminated=transitions.terminated[:last],
            ),
            "inForce": table(search=in_force - skipped, model=behind),  # for the window's own steps; -1 is none
            **self._trajectories(searches),
            **self._what_ifs(numbers, torch.tensor(list(what_ifs.values()), dtype=torch.float32), s.particles),
            "maps": self.maps(mapped, limits),
        }
        return Window(first, last, facts, tables)

    def _action_words(self, action: Array) -> str:
        is_unnamed = self.tape.actions.is_discrete and not self.view.what_ifs
        return f"action {self._action_names()[action.argmax()]}" if is_unnamed else self.view.action_words(action)

    def _action_names(self) -> list[str]:
        return [str(label).replace("-", "−") for label in self.tape.actions.labels]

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

    def _accounts(self, searches: list[PlanSearch]) -> dict[str, Any]:
        """When each search was made, with which model, and what it scored. A score that has diverged is None."""
        if not searches:
            return {"searches": []}
        s, sample, accounts = self.tape.s, searches[0], []
        can_end = {behind: self._can_end(behind) for behind in {self._behind(each.step) for each in searches}}
        for each in searches:
            behind, into_test = self._behind(each.step), each.step - self.real_steps
            most = (
                _DIVERGED * s.planning.horizon * np.abs(self.transitions.reward[:behind]).max() if behind else _LARGEST
            )
            accounts.append(
                {
                    "step": each.step,
                    "when": f"test step {into_test}" if into_test > 0 else f"real step {each.step}",
                    "behind": behind,
                    "caption": score_caption(s, can_end[behind]),
                    "scores": [
                        [score if abs(score) <= most else None for score in row] for row in each.scores.tolist()
                    ],
                }
            )
        heavy = min(sample.n_elites, SHOWN_PLANS // 2)
        rounds = [
            round_words(s.planner, at, sample.n_plans, sample.n_elites, heavy) for at in range(len(sample.scores))
        ]
        return {"searches": accounts, "rounds": rounds, "shownElites": heavy}

    @torch.no_grad()
    def _can_end(self, behind: int) -> bool:
        start, action = (
            torch.from_numpy(self.transitions.observation[:1]).float(),
            torch.from_numpy(self.transitions.action[:1]),
        )
        return self.models[behind].imagine(start, action[None], None).termination_probabilities is not None

    def _limits_of_data(self) -> tuple[float, float, float, float]:
        poses = self.view.pose(self.transitions.observation)
        (left, low, _), (right, high, _) = (
            (edge + side * 0.25 * (np.ptp(poses, axis=0) + 1e-6)).tolist()
            for edge, side in ((poses.min(axis=0), -1), (poses.max(axis=0), 1))
        )
        return left, right, low, high

    def _what_if_actions(self) -> dict[str, list[float]]:
        size = self.tape.actions.size
        if self.tape.actions.is_discrete:
            return self.view.what_ifs or dict(zip(self._action_names(), np.eye(size)[:6].tolist(), strict=False))
        return self.view.what_ifs or {"lowest": [-1] * size, "middle": [0] * size, "highest": [1] * size}

    def _trajectories(self, searches: list[PlanSearch]) -> dict[str, Records]:
        """For each search: the members' mean for each plan shown, and each member's trajectory for the chosen one."""
        tried, chosen = [np.zeros((0, 3))], [np.zeros((0, 3))]
        for behind in sorted({self._behind(search.step) for search in searches}):
            group = [search for search in searches if self._behind(search.step) == behind]
            starts = self.transitions.observation[[search.step - 1 for search in group]].repeat(
                group[0].plans.shape[1], axis=0
            )
            paths = self._imagined(
                self.models[behind], starts, self.tape.actions.blended(torch.cat([each.plans for each in group], 1))
            )
            paths = paths.reshape(len(group), -1, *paths.shape[1:])
            tried.append(self.view.pose(paths[:, :-1].mean(axis=2)).reshape(-1, 3))
            chosen.append(self.view.pose(paths[:, -1]).reshape(-1, 3))
        return {"tried": _poses(np.concatenate(tried)), "chosen": _poses(np.concatenate(chosen))}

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
            "guessed": _poses(np.concatenate(guesses)),
            "true": _poses(paths(self.tape.truth, [step - 1 for step in numbers], 1)),
        }

    def maps(self, behind: list[int], limits: tuple[float, float, float, float]) -> Records:
        """One step's epistemic standard deviation and true error at the middle action, as shares of a typical step."""
        centres = (np.arange(MAP_SIDE) + 0.5) / MAP_SIDE
        u, v = np.meshgrid(np.interp(centres, [0, 1], limits[:2]), np.interp(centres, [0, 1], limits[:1:-1]))
        starts = self.view.lift(u.ravel(), v.ravel(), self.transitions.observation.mean(axis=0))
        middle = self.tape.actions.definite(torch.zeros(1, len(starts), self.tape.actions.size))
        epistemic_stds, errors = [np.zeros(0)], [np.zeros(0)]
        for time in behind:
            typical = np.linalg.norm(self.models[time].networks.y_scale.std[: starts.shape[1]])
            guesses = self._imagined(self.models[time], starts, middle)[:, :, 0]
            true = self._imagined(self.tape.truth, starts, middle)[:, 0, 0] if self.tape.truth else guesses.mean(axis=1)
            epistemic_stds.append(np.linalg.norm(guesses.std(axis=1), axis=1) / typical)
            errors.append(np.linalg.norm(guesses.mean(axis=1) - true, axis=1) / typical)
        return table(epistemic=np.concatenate(epistemic_stds), error=np.concatenate(errors))
