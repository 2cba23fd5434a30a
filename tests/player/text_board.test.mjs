import assert from "node:assert/strict";
import { test } from "node:test";
import { drawBoard, rolledOut } from "../../mbrl_core/experiments/shared/search/scenes/board.js";
import { legiblePart, shortened } from "../../mbrl_core/experiments/shared/search/scenes/text_board.js";

test("a rollout in a user's game shows the text after its last move so far", () => {
  const changes = { byte: new TextEncoder().encode("♞ one\0two\nlines") };
  const boards = [[], [0], [0, 1]].map((moves) => rolledOut("start", changes, moves).board);
  assert.deepEqual(boards, ["start", "♞ one", "two\nlines"]);
});

test("a text is painted as it is, with a mark on each character that a move changed", () => {
  const [written, marks] = [[], []];
  const pen = {
    palette: { gold: "gold" },
    context: { fillText: (line) => written.push(line) },
    box: (x, y, width, height, { fill }) => fill === "gold" && marks.push([x, y]),
  };
  drawBoard(pen, { game: "text" }, "<b>x\n10", { x: 0, y: 0, width: 99, height: 99 }, { before: "<b>.\n9" });
  assert.deepEqual(written, ["<b>x", "10"]);
  assert.equal(marks.length, 1);
});

test("a long name keeps its start and its end", () => {
  assert.deepEqual([shortened("a2a3", 7), shortened("648 - 24/23", 7)], ["a2a3", "648…/23"]);
});

test("a board too large to read in a node is cut to the part round the move, and a small one stays whole", () => {
  const board = (turn, row) =>
    [turn, ...Array.from({ length: 9 }, (_, at) => (at === 6 ? row : "............"))].join("\n");
  const { text, before, isCut } = legiblePart(board("White", ".........x.."), board("Black", "............"), 30);
  assert.deepEqual([text, before, isCut], ["......\n...x..\n......", "......\n......\n......", true]);
  assert.equal(legiblePart("x..\n...\n...", "...\n...\n...", 20).isCut, false);
});
