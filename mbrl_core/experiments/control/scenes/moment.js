// One real step of a control run, read off its tape.
import { range } from "../../../player/js/numbers.js";
import { rowOf } from "../../../player/js/packet.js";
import { pathAt, poseAt } from "../../shared/control/scenes/portrait.js";

/** The row for this step in the tables that hold only the window's own steps. */
const rowInWindow = (tape, step) => step - Math.max(tape.first, 1);

/** The search that this step takes its action from, if any. */
function searchOf(tape, step) {
  const number = step ? tape.tables.inForce.search[rowInWindow(tape, step)] : -1;
  return number < 0 ? null : { number, ...tape.facts.searches[number] };
}

/** A step's parts are the sweeps of a new value and the rounds of a search, if it has those, and then the action. */
export function beforeAction(tape, step) {
  const search = searchOf(tape, step);
  return search?.step === step
    ? { sweeps: search.sweeps.length, rounds: search.scores.length }
    : { sweeps: 0, rounds: 0 };
}

export class ControlMoment {
  constructor(tape, { step, part }) {
    const { facts, tables } = tape;
    const [row, { sweeps, rounds }] = [Math.max(step - 1, 0), beforeAction(tape, step)];
    Object.assign(this, { tape, facts, tables, step, search: searchOf(tape, step) });
    this.sweep = part !== null && part < sweeps ? this.search.sweeps[part] : null;
    this.round = part !== null && part >= sweeps && part < sweeps + rounds ? part - sweeps : null;
    this.hasActed = step > 0 && this.round === null && !this.sweep;
    this.done = this.hasActed ? step : row; // real steps taken
    this.isAimless = facts.aimless > 0 && Math.min(this.done, facts.realSteps) <= facts.aimless;
    this.noveltyNumber = step ? tables.inForce.novelty[rowInWindow(tape, step)] : -1;
    this.taken = rowOf(tables.steps, row);
    this.episode = facts.episodes.find(({ start }) => start === this.taken.start);
    this.actionWords = facts.actions[rowInWindow(tape, step)];
    // The real steps behind the newest model. An open-loop plan may be from an older one: see `search.behind`.
    const behind = step ? tables.inForce.model[rowInWindow(tape, step)] : -1;
    this.behind = behind < 0 ? null : behind;
    this.pose = poseAt(this.hasActed ? tables.after : tables.before, row);
    const past = range(row - this.taken.start + 2).map((at) => poseAt(tables.before, this.taken.start - 1 + at));
    this.trail = this.hasActed ? [...past, this.pose] : past;
  }

  /** Those so far, the one under way included. */
  get episodes() {
    const { done } = this;
    return this.facts.episodes
      .filter(({ start }) => start <= done)
      .map((episode) => {
        const last = Math.min(episode.last ?? done, done);
        return { ...episode, last, total: this.tables.steps.total[last - 1], isUnderWay: last !== episode.last };
      });
  }

  /** Each particle's trajectory under the chosen plan, from where that plan was made. */
  get trajectories() {
    if (!this.search || !this.hasActed) return [];
    const { particles, horizon } = this.facts;
    const origin = poseAt(this.tables.before, this.search.step - 1);
    return range(particles).map((at) => [
      origin,
      ...pathAt(this.tables.chosen, this.search.number * particles + at, horizon),
    ]);
  }

  /** The plans on show in this round, the elites first. */
  get candidates() {
    if (this.round === null) return [];
    const { shownPlans, horizon } = this.facts;
    const first = (this.search.number * this.search.scores.length + this.round) * shownPlans;
    return range(shownPlans).map((at) => [this.pose, ...pathAt(this.tables.tried, first + at, horizon)]);
  }

  whatIf(choice) {
    const { whatIfs, whatIfSteps, particles, knowsTruth } = this.facts;
    if (!this.hasActed || !whatIfs[choice]) return null;
    const number = rowInWindow(this.tape, this.step) * whatIfs.length + choice;
    const from = (table, at) => [this.pose, ...pathAt(table, at, whatIfSteps)];
    return {
      name: whatIfs[choice],
      guessed:
        this.behind === null ? [] : range(particles).map((at) => from(this.tables.guessed, number * particles + at)),
      truth: knowsTruth ? from(this.tables.true, number) : null,
    };
  }
}
