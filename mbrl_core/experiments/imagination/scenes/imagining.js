// One step of a policy's learning, read off its tape: the real step, if it has one, and the latest batch of rollouts.
import { range } from "../../../player/js/numbers.js";
import { rowOf } from "../../../player/js/packet.js";
import { pathAt, poseAt } from "../../shared/control/scenes/portrait.js";

/** "acting" while real steps are learned from, "imagining" in the last model, and then "testing". */
export function stretchOf({ realSteps, lastRounds }, step) {
  return step <= realSteps ? "acting" : step <= realSteps + lastRounds ? "imagining" : "testing";
}

/** The phases of a step, in order. */
export function phasesOf(tape, step) {
  const hasBatch = tape.tables.timeline.isNew[step - tape.first];
  const real = stretchOf(tape.facts, step) === "imagining" ? [] : ["act"];
  return hasBatch ? [...real, "imagine", "critic", "actor"] : [real[0] ?? "rest"];
}

export class PolicyMoment {
  constructor(tape, { step, part }, chosenBranch) {
    const { tables } = tape;
    const now = rowOf(tables.timeline, step - tape.first);
    Object.assign(this, { tape, tables, step, rows: now.rows, stretch: stretchOf(tape.facts, step) });
    this.phase = part === null ? null : phasesOf(tape, step)[part];
    this.isNew = Boolean(now.isNew) && this.phase !== "act";

    // A new batch is imagined over the old maps, and then the critic's changes, and then the actor's.
    const latest = (...earlyPhases) => now.snapshot - Number(now.isNew && earlyPhases.includes(this.phase));
    this.snapshotNumber = latest("act");
    this.criticNumber = latest("act", "imagine");
    this.actorNumber = latest("act", "imagine", "critic");
    this.snapshot = tape.facts.snapshots[this.snapshotNumber] ?? null;
    this.batches = this.snapshot?.number ?? 0;
    this.facts = { ...tape.facts, limits: this.snapshot?.limits ?? tape.facts.limits };

    const row = Math.max(now.rows - 1, 0);
    this.hasActed = step > 0 && this.stretch !== "imagining";
    this.taken = rowOf(tables.steps, row);
    this.rowInWindow = row - tape.facts.firstRow;
    this.pose = poseAt(step ? tables.after : tables.before, row);
    const past = range(row - this.taken.start + 2).map((at) => poseAt(tables.before, this.taken.start - 1 + at));
    this.trail = [...past, this.pose];

    this.branches = this.snapshot && this.stretch !== "testing" ? this.#branches() : [];
    this.branch = this.branches[chosenBranch % this.branches.length] ?? null;
  }

  /** Each has its numbers, its imagined path, and the true one if that is known. A path stops where its episode ends. */
  #branches() {
    const { facts, tables, snapshot } = this;
    const first = facts.snapshots.slice(0, this.snapshotNumber).reduce((sum, { shown }) => sum + shown, 0);
    return range(snapshot.shown).map((number) => {
      const numbers = rowOf(tables.branches, first + number);
      const path = (table) => table && pathAt(table, first + number, facts.horizon + 1).slice(0, numbers.steps + 1);
      return { ...numbers, number, path: path(tables.imagined), truth: path(tables.true) };
    });
  }

  get evaluations() {
    return this.facts.evaluations.filter(({ step }) => step <= this.step);
  }

  /** The real steps behind the model in use, or 0 if there is none yet. */
  get behind() {
    return this.facts.fits.findLast((time) => time <= this.step) ?? 0;
  }
}
