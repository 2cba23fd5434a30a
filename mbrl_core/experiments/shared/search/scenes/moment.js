// A search tree at one moment, read off its tape. Nothing is computed here, only looked up.
import { firstAtLeast, rowsWith } from "../../../../player/js/numbers.js";
import { rowOf } from "../../../../player/js/packet.js";
import { stateName } from "../../tabular/scenes/names.js";
import { hasOwnScale, playerNames, stateOf } from "./board.js";
import { textsIn } from "./text_board.js";

export const PHASES = ["selection", "expansion", "simulation", "backup"];
export const [SELECTION, EXPANSION, SIMULATION, BACKUP] = [0, 1, 2, 3];
const TABLES = [
  "nodes",
  "boards",
  "names",
  "iterations",
  "candidates",
  "rollouts",
  "changes",
  "backups",
  "evaluations",
  "depths",
];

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
  constructor(tape, lane, { step, part }) {
    const tables = Object.fromEntries(TABLES.map((name) => [name, tape.tables[name + lane]]));
    const { nodes, candidates, rollouts, backups } = tables;
    Object.assign(this, tables, (nodes.family ??= familyOf(tables)), { step, phase: part, facts: tape.facts });
    this.result = tape.facts.results[lane]; // of the finished search; there is none where the game is over
    this.own = tape.facts.own ?? {}; // the names of the user's `score`, `policy` and `evaluator`, where there are any
    this.c = tape.facts.lanes[lane].c;
    this.visits = nodes.visits.slice();
    this.value = nodes.value.slice();
    for (let row = 0, end = firstAtLeast(backups.iteration, step); row < end; row++) this.#apply(rowOf(backups, row));

    this.gains = rowsWith(backups.iteration, step)
      .map((row) => rowOf(backups, row))
      .reverse();
    this.path = this.gains.map((gain) => gain.node);
    this.leaf = this.path.at(-1);
    for (const gain of this.gains) gain.before = { visits: this.visits[gain.node], value: this.value[gain.node] };

    this.choices = []; // by depth: the children weighed there, as they stood
    for (const row of rowsWith(candidates.iteration, step)) {
      const candidate = rowOf(candidates, row);
      Object.assign(candidate, { visits: this.visits[candidate.node], value: this.value[candidate.node] });
      (this.choices[candidate.depth] ??= []).push(candidate);
    }
    [this.outline] = rowsWith(this.iterations.iteration, step).map((row) => rowOf(this.iterations, row));
    this.grew = Boolean(this.outline?.isNew);
    this.rollout = rowsWith(rollouts.iteration, step);
    [this.evaluation] = rowsWith(this.evaluations.iteration, step).map((row) => rowOf(this.evaluations, row));
    if (part === null || part === BACKUP) for (const gain of this.gains) this.#apply(gain);
    this.scale = hasOwnScale(this.facts)
      ? this.value.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1
      : 1;
  }

  #apply({ node, visits, value }) {
    this.visits[node] = visits;
    this.value[node] = value;
  }

  /** The nodes of this iteration's path that have been reached so far. */
  get reached() {
    return this.phase === SELECTION ? this.path.slice(0, this.outline?.selected) : this.path;
  }

  /** Whether expansion stepped to the leaf. Otherwise selection reached it. */
  get expandsToLeaf() {
    return this.outline.selected < this.path.length;
  }

  /** The root's child for the move that the finished search plays, once it is among the nodes. */
  get playedNode() {
    return this.result ? this.nodeAt([this.result.move]) : null;
  }

  get phaseName() {
    return (this.facts.puct || this.own.evaluator) && this.phase === SIMULATION ? "evaluation" : PHASES[this.phase];
  }

  childrenOf(node) {
    if (this.facts.puct) {
      // Every evaluated node has all its edges. Unvisited ones are shown where they are news.
      const isNews = node === 0 || (node === this.leaf && this.phase > SELECTION);
      return this.children[node].filter((child) => isNews || this.visits[child] > 0 || child === this.leaf);
    }
    const joined = this.children[node].filter(
      (child) => this.visits[child] > 0 || (child === this.leaf && this.phase !== SELECTION),
    );
    return this.facts.expandsAll && joined.length && !this.nodes.isChance[node] ? this.children[node] : joined;
  }

  /** Always the most visited child. */
  bestLineFrom(node) {
    const [line, played] = [[node], this.playedNode];
    const isAhead = (a, b) => (this.visits[a] - this.visits[b] || this.value[a] - this.value[b] || +(a === played)) > 0;
    for (;;) {
      const children = this.children[line.at(-1)].filter((child) => this.visits[child] > 0);
      if (!children.length) return line;
      line.push(children.reduce((best, child) => (isAhead(child, best) ? child : best)));
    }
  }

  get bestLine() {
    return this.bestLineFrom(0);
  }

  /** Only two searches side by side have these figures. */
  get build() {
    const deepest = this.depths.deepest[(this.outline?.row ?? -1) + 1];
    const total = this.children[0].reduce((sum, child) => sum + this.visits[child], 0);
    return { deepest, topShare: total && this.visits[this.bestLine[1]] / total };
  }

  /** As N stood when this iteration began. */
  visitsBefore(node) {
    return this.gains.find((gain) => gain.node === node)?.before.visits ?? this.visits[node];
  }

  valueBefore(node) {
    return this.gains.find((gain) => gain.node === node)?.before.value ?? this.value[node];
  }

  /** Of a node's `visits`, those that went on to no child. */
  ownVisits(node, visits = this.visits[node]) {
    return this.nodes.ending[node] ? visits : Math.min(this.nodes.own[node], visits);
  }

  /** Why nothing follows this node, or "". */
  endingOf(node) {
    return this.facts.endings[this.nodes.ending[node]];
  }

  /** Whether chance drew the move that leads here. */
  isOutcome(node) {
    return node > 0 && Boolean(this.nodes.isChance[this.nodes.parent[node]]);
  }

  /** A value's place on the colour scale. */
  level(value) {
    return hasOwnScale(this.facts) ? Math.sign(value) * Math.sqrt(Math.abs(value) / this.scale) : value;
  }

  /** Below chance, Q is for the first player. */
  viewpointOf(node) {
    return playerNames(this.facts)[this.isOutcome(node) ? 0 : this.moverOf(node)];
  }

  stateName(node) {
    return stateName(this.facts.world, stateOf(this.board(node)));
  }

  lineTo(node) {
    return node === 0 ? [0] : [...this.lineTo(this.nodes.parent[node]), node];
  }

  movesTo(node) {
    return this.lineTo(node)
      .slice(1)
      .map((each) => this.nodes.move[each]);
  }

  /** The node that these moves from the root lead to, or null if this window does not hold it. */
  nodeAt(moves) {
    return (
      moves.reduce((node, move) => this.children[node]?.find((child) => this.nodes.move[child] === move), 0) ?? null
    );
  }

  /** The height and the width that a node takes in the tree, when it is offered a square of this size. */
  shapeOf(node, size) {
    return { size, width: size };
  }

  /** Who made the move that leads here, and so whose viewpoint this node's Q takes. */
  moverOf(node) {
    return this.nodes.player[this.nodes.parent[node]];
  }

  /** Its stones, or in a user's game its text. */
  board(node) {
    if (this.names) return textsIn(this.boards)[node];
    const cells = this.facts.shape[0] * this.facts.shape[1];
    return this.boards.stone.subarray(node * cells, (node + 1) * cells);
  }
}
