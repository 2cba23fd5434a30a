// Where a board's cells and a tree's rows go.
import assert from "node:assert/strict";
import { test } from "node:test";
import { boardFrame, drawBoard } from "../../mbrl_core/experiments/shared/search/scenes/board.js";
import { layOutTree, skipRows } from "../../mbrl_core/experiments/shared/search/scenes/tree_layout.js";
import { range } from "../../mbrl_core/player/js/numbers.js";

const CONNECT_FOUR = { game: "connect-four", shape: [6, 7] };

test("Connect Four's numbers stand clear of the rim and the cells, and a click on one means its column", () => {
  const [stones, written] = [new Uint8Array(42), []];
  const pen = { palette: {}, box() {}, disc() {}, text: (words, x, y, { size }) => written.push({ x, y, size }) };
  const frame = boardFrame(CONNECT_FOUR, stones, 10, 20, 140);
  drawBoard(pen, CONNECT_FOUR, stones, frame);
  assert.deepEqual(written.map(frame.cellAt), range(7));
  for (const { y, size } of written) assert.ok(y - size / 2 >= frame.y + 3 && y + size / 2 <= frame.corner.y);
  assert.equal(boardFrame(CONNECT_FOUR, stones, 0, 0, 60).height, (60 * 6) / 7, "a tree's node has no numbers");
});

/** A tree that is one line, this many nodes long. */
function chain(length, height) {
  const moment = {
    visits: range(length).map((node) => length - node),
    nodes: { id: range(length) },
    childrenOf: (node) => (node + 1 < length ? [node + 1] : []),
    ownVisits: () => 1,
    shapeOf: (node, size) => ({ size, width: size }),
  };
  return layOutTree(moment, [range(length)], new Set(), 600, height, 1);
}

test("a deep tree shows its root and the node that the search has reached, at any depth", () => {
  for (const height of [200, 300, 420])
    for (const depth of range(20)) {
      const layout = chain(20, height);
      const { count } = skipRows(layout, height, layout.spots.get(depth), null);
      for (const { isSkipped, y, size, rowBottom } of [0, depth].map((node) => layout.spots.get(node)))
        assert.ok(!isSkipped && y >= size / 2 && rowBottom <= height, `depth ${depth} in ${height}`);
      assert.equal(layout.rows.filter(([spot]) => spot.isSkipped).length, count);
    }
});

test("dragging reaches the last row and goes no further, and a tree that fits skips nothing", () => {
  const [deep, shallow] = [chain(20, 420), chain(3, 420)];
  assert.ok(skipRows(deep, 420, null, 1e4).count < 17 && deep.spots.get(19).rowBottom <= 420);
  assert.equal(skipRows(shallow, 420, null, 1e4).count, 0);
});
