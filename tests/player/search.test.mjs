// The readers of a search's tape, on a tape small enough to follow by hand.
import assert from "node:assert/strict";
import { test } from "node:test";
import { otherVisits } from "../../mbrl_core/experiments/shared/search/scenes/candidates.js";
import {
  BACKUP,
  EXPANSION,
  SELECTION,
  SIMULATION,
  SearchMoment,
} from "../../mbrl_core/experiments/shared/search/scenes/moment.js";
import { readSelection, writeSelection } from "../../mbrl_core/experiments/shared/search/scenes/selection.js";
import { boardCaptions, searchSentence, whyNotWords } from "../../mbrl_core/experiments/shared/search/scenes/words.js";

// Just enough of a document to read a sentence's text.
globalThis.document = {
  createElement: () => ({
    style: { setProperty() {} },
    replaceChildren(...children) {
      this.toString = () => children.join("");
    },
  }),
};
const textOf = (words) => [words].flat().filter(Boolean).join("");

function tableOf(names, ...rows) {
  const columns = names.split(" ").map((name, at) => [name, Float64Array.from(rows, (row) => row[at])]);
  return { length: rows.length, ...Object.fromEntries(columns) };
}

const [UP, RIGHT, DOWN] = [0, 1, 2];
const [TRUNCATED, NO_OUTCOME] = [2, 3];

/** Iterations 8 and 9 of a search from state 4 of a 3x3 world, in a tree that began with 3 visits. */
function worldTape(facts = {}) {
  const tables = {
    nodes0: tableOf(
      "id parent move player prior visits value inherited isChance isSlip ending own undrawn",
      [0, 0, 0, 0, 1, 10, 0, 3, 0, 0, 0, 1, 0],
      [1, 0, RIGHT, 2, 0.5, 5, 0.5, 2, 1, 0, 0, 1, 1],
      [2, 0, UP, 3, 0.5, 4, 0, 0, 0, 0, NO_OUTCOME, 1, 0],
      [5, 1, 0, 3, 0.7, 3, 0.6, 1, 0, 0, TRUNCATED, 1, 0],
      [6, 1, 1, 0, 0.15, 0, 0, 0, 0, 1, 0, 1, 0],
    ),
    boards0: { stone: Uint8Array.of(4, 0, 4, 0, 4, 0, 5, 0, 1, 0) },
    iterations0: tableOf("iteration isNew selected ending", [8, 0, 2, NO_OUTCOME], [9, 1, 2, TRUNCATED]),
    candidates0: tableOf("iteration depth node score", [8, 0, 1, 1], [8, 0, 2, 2], [9, 0, 1, 2], [9, 0, 2, 1]),
    rollouts0: tableOf("iteration move", [9, DOWN]),
    backups0: tableOf(
      "iteration node gain visits value",
      [8, 2, 0, 5, 0],
      [8, 0, 0, 11, 0],
      [9, 4, 0.2, 1, 0.2],
      [9, 1, 0.2, 6, 0.45],
      [9, 0, 0, 12, 0],
    ),
    evaluations0: tableOf("iteration"),
  };
  const answers = { [UP]: ["This is the search's choice: up.", "It was drawn."], [RIGHT]: ["Why not right?", "No."] };
  return {
    tables,
    facts: {
      game: "table",
      world: { shape: [3, 3] },
      shape: [1, 2],
      moveNames: ["up", "right", "down"],
      legal: [UP, RIGHT],
      offBoard: [],
      simulations: 9,
      positionTag: "0123abcd",
      endings: { 0: "", [TRUNCATED]: "the horizon is reached", [NO_OUTCOME]: "the model has no data" },
      lanes: [{ c: 1 }],
      results: [{ move: UP, answers }],
      ...facts,
    },
  };
}

const momentAt = (step, part, tape = worldTape()) => new SearchMoment(tape, 0, { step, part });

test("N and Q change at the backup, and not before", () => {
  assert.deepEqual([...momentAt(9, SIMULATION).visits], [11, 5, 5, 3, 0]);
  for (const moment of [momentAt(9, BACKUP), momentAt(9, null)]) {
    assert.deepEqual([...moment.visits], [12, 6, 5, 3, 1]);
    assert.deepEqual([moment.value[1], moment.valueBefore(1), moment.visitsBefore(1)], [0.45, 0.5, 5]);
  }
});

test("reading a later moment leaves the tape as it was", () => {
  const tape = worldTape();
  momentAt(9, null, tape);
  assert.deepEqual([...momentAt(8, SELECTION, tape).visits], [10, 5, 4, 3, 0]);
});

test("selection stops short of a new leaf, which joins the tree at expansion", () => {
  assert.deepEqual([momentAt(9, SELECTION).reached, momentAt(9, SELECTION).childrenOf(1)], [[0, 1], [3]]);
  assert.deepEqual(momentAt(9, EXPANSION).reached, [0, 1, 4]);
  assert.deepEqual(momentAt(9, EXPANSION).childrenOf(1), [3, 4]);
  assert.deepEqual(momentAt(8, SELECTION).reached, [0, 2]);
});

test("candidates have the numbers that they were weighed with", () => {
  const weighed = momentAt(9, null).choices[0].map(({ visits }) => visits);
  assert.deepEqual(weighed, [5, 5]);
});

test("the rows under any node add up to its N, whichever children are listed", () => {
  for (const moment of [momentAt(8, SELECTION), momentAt(8, null), momentAt(9, EXPANSION), momentAt(9, null)]) {
    const visitsOf = (node) => moment.visits[node];
    moment.children.forEach((children, node) => {
      for (const listed of [children, children.slice(1), []]) {
        const counts = [...listed.map(visitsOf), ...otherVisits(moment, node, listed, visitsOf).map((row) => row[1])];
        assert.equal(
          counts.reduce((sum, count) => sum + count, 0),
          visitsOf(node),
        );
      }
    });
  }
});

test("a node where the model has no data says so", () => {
  const moment = momentAt(8, null);
  assert.deepEqual(
    otherVisits(moment, 2, [], (node) => moment.visits[node]),
    [["itself", 5, "the model has no data"]],
  );
  for (const phase of [SELECTION, EXPANSION, SIMULATION, null])
    assert.match(textOf(searchSentence(momentAt(8, phase))), /the model has no data/);
});

test("a slip is called a slip, and a rollout says what stopped it", () => {
  assert.match(textOf(searchSentence(momentAt(9, EXPANSION))), /chance draws a slip to \(0,1\), .* probability 15%/);
  assert.match(textOf(searchSentence(momentAt(9, SIMULATION))), /until the horizon is reached/);
  assert.match(textOf(searchSentence(momentAt(9, null))), /right → a slip to \(0,1\)/);
});

test("the move played is Python's, even when another has more visits", () => {
  const moment = momentAt(9, null);
  assert.deepEqual([moment.bestLine[1], moment.playedNode], [1, 2]);
  assert.equal(textOf(whyNotWords(moment, UP)), "This is the search's choice: up. It was drawn.");
  assert.deepEqual(boardCaptions(moment), ["plays up at iteration 9", "2 visits reused"]);
});

test("a tie in N and Q goes to the move that is played", () => {
  for (const move of [UP, RIGHT]) {
    const tape = worldTape({ results: [{ move }] });
    tape.tables.nodes0.value[1] = 0;
    const moment = momentAt(8, null, tape);
    assert.equal(moment.nodes.move[moment.bestLine[1]], move);
  }
});

test("a node is found by its moves", () => {
  const moment = momentAt(9, null);
  for (const node of [0, 1, 2, 3, 4]) assert.equal(moment.nodeAt(moment.movesTo(node)), node);
  for (const moves of [[DOWN], [UP, 0], [RIGHT, 7, 0]]) assert.equal(moment.nodeAt(moves), null);
});

test("a selection comes back from its text", () => {
  const { facts } = worldTape({ lanes: [{}, {}] });
  const read = (node, why = "") => readSelection(node, why, facts);
  assert.deepEqual(read(writeSelection([RIGHT, 0], facts, 1)), { moves: [RIGHT, 0], asked: null, lane: 1 });
  assert.deepEqual(read(writeSelection([], facts)).moves, []);
  assert.deepEqual(read("", writeSelection([UP], facts)), { moves: [UP], asked: UP, lane: 0 });
  assert.deepEqual(read("1_0", "1"), { moves: [RIGHT, 0], asked: RIGHT, lane: 0 });
});

test("stale or damaged text selects nothing", () => {
  const { facts } = worldTape();
  for (const text of ["1~ffffffff", "2", "-1", "1_", "1.5", "__proto__", "<b>", "1~0123abcd~x", "1e9", "", undefined])
    assert.deepEqual(readSelection(text, text, facts), { moves: null, asked: null, lane: 0 }, text);
  assert.equal(readSelection("", "root", facts).asked, null);
  assert.equal(readSelection("1~0123abcd~second", "", facts).lane, 0);
});
