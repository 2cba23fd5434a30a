// One real step of a control run, read off its tape. A pose is [u, v, w]: the phase portrait's two numbers, and one more.
import { range } from "../numbers.js";
import { rowOf } from "../packet.js";

export const poseAt = (table, row) => [table.u[row], table.v[row], table.w[row]];
const pathAt = (table, number, steps) => range(steps).map((step) => poseAt(table, number * steps + step));

/** The search that this step takes its action from, if any. */
export function searchOf({ facts }, step) {
  const number = facts.searches.findLastIndex((search) => search.step <= step);
  return number < 0 ? null : { number, ...facts.searches[number] };
}

/** A step's parts are its search's rounds, if it made one, and then the action. */
export function roundsIn(tape, step) {
  const search = searchOf(tape, step);
  return search?.step === step ? search.scores.length : 0;
}

export class ControlMoment {
  constructor(tape, { step, part }) {
    const { facts, tables } = tape;
    const row = Math.max(step - 1, 0);
    Object.assign(this, { tape, facts, tables, step, search: step ? searchOf(tape, step) : null });
    this.round = part !== null && part < roundsIn(tape, step) ? part : null;
    this.hasActed = step > 0 && this.round === null;
    this.taken = rowOf(tables.steps, row);
    this.isTest = step > facts.realSteps;
    this.behind = facts.fits.findLast((time) => time < step) ?? null;
    this.pose = poseAt(this.hasActed ? tables.after : tables.before, row);
    const past = range(row - this.taken.start + 2).map((at) => poseAt(tables.before, this.taken.start - 1 + at));
    this.trail = this.hasActed ? [...past, this.pose] : past;
  }

  /** Those so far, the one under way included. */
  get episodes() {
    const { start, total } = this.tables.steps;
    const done = this.hasActed ? this.step : this.step - 1;
    const ends = range(Math.max(done, 0)).filter((row) => row === done - 1 || start[row + 1] !== start[row]);
    return ends.map((row) => ({ start: start[row], last: row + 1, total: total[row] }));
  }

  /** Each particle's future under the chosen plan, from where that plan was made. */
  get futures() {
    if (!this.search || this.round !== null) return [];
    const { particles, planning } = this.facts;
    const origin = poseAt(this.tables.before, this.search.step - 1);
    return range(particles).map((at) => [
      origin,
      ...pathAt(this.tables.chosen, this.search.number * particles + at, planning.horizon),
    ]);
  }

  /** The plans on show in this round, those that were kept first. */
  get candidates() {
    if (this.round === null) return [];
    const { shownPlans, planning } = this.facts;
    const first = (this.search.number * this.search.scores.length + this.round) * shownPlans;
    return range(shownPlans).map((at) => [this.pose, ...pathAt(this.tables.tried, first + at, planning.horizon)]);
  }

  whatIf(choice) {
    const { whatIfs, whatIfSteps, particles, knowsTruth } = this.facts;
    if (!this.hasActed || !whatIfs[choice]) return null;
    const number = (this.step - Math.max(this.tape.first, 1)) * whatIfs.length + choice;
    const from = (table, at) => [this.pose, ...pathAt(table, at, whatIfSteps)];
    return {
      name: whatIfs[choice],
      guessed:
        this.behind === null ? [] : range(particles).map((at) => from(this.tables.guessed, number * particles + at)),
      truth: knowsTruth ? from(this.tables.true, number) : null,
    };
  }
}
