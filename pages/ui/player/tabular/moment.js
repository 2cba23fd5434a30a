// What an agent had done and knew at one moment, read off its tape. Nothing is computed here, only looked up.
import { firstAtLeast, rowsWith } from "../numbers.js";
import { rowOf } from "../packet.js";

/** Keyframe rows come first and are in no order of time; the window's own rows follow in order. */
function keyframeLength(table, tape) {
  return (table.keyframeLength ??= firstAtLeast(table.step, tape.first + 1));
}

function rowsOfStep(table, tape, step, part) {
  const rows = rowsWith(table.step, step, keyframeLength(table, tape));
  return part === null ? rows : rows.filter((row) => table.part[row] <= part);
}

/** How many of a table's rows had been written by this moment. */
function writtenBy(table, tape, step, part) {
  return firstAtLeast(table.step, step, keyframeLength(table, tape)) + rowsOfStep(table, tape, step, part).length;
}

export function partsOfStep(tape, step) {
  return Object.values(tape.tables).reduce((count, table) => count + rowsOfStep(table, tape, step, null).length, 0);
}

export class AgentMoment {
  constructor(tape, { step, part }, nStates, nActions) {
    Object.assign(this, tape.tables, { step, part, nActions });
    const { steps, entries, updates } = this;

    this.lastUpdate = new Int32Array(nStates * nActions).fill(-1); // by pair
    this.newestUpdate = new Int32Array(nStates).fill(-1); // by state
    for (let row = 0, end = writtenBy(updates, tape, step, part); row < end; row++) {
      const state = updates.state[row];
      const rival = this.newestUpdate[state];
      this.lastUpdate[state * nActions + updates.action[row]] = row;
      const lead = rival < 0 ? 1 : updates.step[row] - updates.step[rival] || updates.part[row] - updates.part[rival];
      if (lead > 0) this.newestUpdate[state] = row;
    }

    this.entry = new Int32Array(nStates * nActions).fill(-1); // by pair
    this.isKnown = new Uint8Array(nStates);
    this.endsIn = new Int32Array(nStates).fill(-1); // an entry that ends the episode in this state
    for (let row = 0, end = writtenBy(entries, tape, step, part); row < end; row++) {
      this.entry[entries.state[row] * nActions + entries.action[row]] = row;
      this.isKnown[entries.state[row]] = this.isKnown[entries.next_state[row]] = 1;
      if (entries.terminated[row]) this.endsIn[entries.next_state[row]] = row;
    }

    const read = (table) => rowsOfStep(table, tape, step, part).map((row) => rowOf(table, row));
    [this.real] = read(steps);
    [this.written] = read(entries);
    this.stepUpdates = read(updates);
    this.current = [this.written, ...this.stepUpdates].find((row) => row?.part === part);
    if (this.real) this.isKnown[this.real.state] = 1;
  }

  q(pair) {
    return this.lastUpdate[pair] < 0 ? 0 : this.updates.new[this.lastUpdate[pair]];
  }

  /** A bit for each best action. Before any update they all tie. */
  greedy(state) {
    return this.newestUpdate[state] < 0 ? 2 ** this.nActions - 1 : this.updates.greedy[this.newestUpdate[state]];
  }

  v(state) {
    return this.q(state * this.nActions + 31 - Math.clz32(this.greedy(state)));
  }

  lastUpdateOf(pair) {
    return this.lastUpdate[pair] < 0 ? null : rowOf(this.updates, this.lastUpdate[pair]);
  }

  pairOf(row) {
    return row.state * this.nActions + row.action;
  }

  /** The update to explain: the one under way, or the one that changed most when a step is shown whole. */
  get featured() {
    if (this.part !== null) return this.current?.new === undefined ? undefined : this.current;
    const size = (update) => Math.abs(update.new - update.old);
    return this.stepUpdates.reduce((best, update) => (size(update) > size(best) ? update : best), this.stepUpdates[0]);
  }

  /** The imagined updates to mark. */
  get replayed() {
    return (this.part === null ? this.stepUpdates : [this.current]).filter((update) => update?.imagined);
  }

  /** The last few states of this episode, oldest first. */
  trail(length) {
    if (!this.real) return [];
    const first = Math.max(this.real.row - Math.min(length, this.real.episode_step - 1), 0);
    return [...this.steps.state.subarray(first, this.real.row + 1)];
  }
}
