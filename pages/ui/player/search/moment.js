// A search tree at one moment, read off its tape. Nothing is computed here, only looked up.
import { firstAtLeast, rowsWith } from "../numbers.js";
import { rowOf } from "../packet.js";

export const PHASES = ["selection", "expansion", "simulation", "backup"];
export const [SELECTION, EXPANSION, SIMULATION, BACKUP] = [0, 1, 2, 3];
export const GAME_OVER = 3;

function familyOf({ nodes }) {
  const children = Array.from({ length: nodes.length }, () => []);
  const depth = new Int32Array(nodes.length);
  for (let node = 1; node < nodes.length; node++) {
    children[nodes.parent[node]].push(node);
    depth[node] = depth[nodes.parent[node]] + 1;
  }
  for (const siblings of children) siblings.sort((a, b) => nodes.move[a] - nodes.move[b]);
  return { children, depth };
}

export class SearchMoment {
  /** `part` is a phase, or null for a finished iteration. */
  constructor(tape, { step, part }) {
    const { nodes, candidates, rollouts, backups } = tape.tables;
    Object.assign(this, tape.tables, (tape.family ??= familyOf(tape.tables)), { step, phase: part, facts: tape.facts });
    this.visits = nodes.visits.slice();
    this.value = nodes.value.slice();
    for (let row = 0, end = firstAtLeast(backups.iteration, step); row < end; row++) this.#apply(rowOf(backups, row));

    this.gains = rowsWith(backups.iteration, step).map((row) => rowOf(backups, row)).reverse();
    this.path = this.gains.map((gain) => gain.node);
    this.leaf = this.path.at(-1);
    for (const gain of this.gains) gain.before = { visits: this.visits[gain.node], value: this.value[gain.node] };

    this.choices = []; // by depth: the children weighed there, as they stood
    for (const row of rowsWith(candidates.iteration, step)) {
      const candidate = rowOf(candidates, row);
      Object.assign(candidate, { visits: this.visits[candidate.node], value: this.value[candidate.node] });
      (this.choices[candidate.depth] ??= []).push(candidate);
    }
    this.grew = this.path.length - 1 > this.choices.length;
    this.rollout = rowsWith(rollouts.iteration, step);
    if (part === null || part === BACKUP) for (const gain of this.gains) this.#apply(gain);
  }

  #apply({ node, visits, value }) {
    this.visits[node] = visits;
    this.value[node] = value;
  }

  /** The nodes of this iteration's path that have been reached so far. */
  get reached() {
    return this.phase === SELECTION ? this.path.slice(0, this.choices.length + 1) : this.path;
  }

  childrenOf(node) {
    return this.children[node].filter((child) => this.visits[child] > 0 || (child === this.leaf && this.phase !== SELECTION));
  }

  /** From the root down, always the most visited child. */
  get bestLine() {
    const line = [0];
    const isAhead = (a, b) => (this.visits[a] - this.visits[b] || this.value[a] - this.value[b]) > 0;
    for (;;) {
      const children = this.children[line.at(-1)].filter((child) => this.visits[child] > 0);
      if (!children.length) return line;
      line.push(children.reduce((best, child) => (isAhead(child, best) ? child : best)));
    }
  }

  lineTo(node) {
    return node === 0 ? [0] : [...this.lineTo(this.nodes.parent[node]), node];
  }

  /** Who made the move that leads here, and so whose viewpoint this node's Q takes. */
  moverOf(node) {
    return this.nodes.player[this.nodes.parent[node]];
  }

  board(node) {
    const cells = this.facts.shape[0] * this.facts.shape[1];
    return this.boards.stone.subarray(node * cells, (node + 1) * cells);
  }

  /** The leaf's board after some of the rollout's moves, and the move number that filled each cell. */
  rolledOut(count) {
    const [board, order] = [this.board(this.leaf).slice(), []];
    this.rollout.slice(0, count).forEach((move, index) => {
      for (const row of rowsWith(this.changes.rollout, move)) {
        board[this.changes.cell[row]] = this.changes.stone[row];
        order[this.changes.cell[row]] = index + 1;
      }
    });
    return { board, order };
  }
}
