import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { readAnswer, readWindow, rowOf } from "../../mbrl_core/player/js/packet.js";

// The bytes come from the real writer, so the two ends cannot drift apart.
const WRITER = `
import sys
import numpy as np
from mbrl_core.tape import Window, table
from mbrl_core.player.packet import pack_answer, pack_window

rows = table(ended=np.array([True, False, True]), step=np.array([-1, 0, 2**31 - 1]), q=np.array([0.1, np.nan, -np.inf]))
window = Window(3, 9, {"name": "α ≤ 1"}, {"empty": rows[:0], "rows": rows})
sys.stdout.buffer.write(pack_answer({"look": "größer"}, pack_window(window)))
`;
const written = execFileSync(process.env.PYTHON ?? "python", ["-c", WRITER]);

test("what Python packs is read back, wherever it lies in its buffer", async () => {
  const [answer, body] = readAnswer(new Uint8Array([0, ...written]).subarray(1));
  const { first, last, facts, tables } = await readWindow(body);
  assert.deepEqual([answer, first, last, facts], [{ look: "größer" }, 3, 9, { name: "α ≤ 1" }]);
  assert.deepEqual([tables.empty.length, tables.rows.length], [0, 3]);
  assert.deepEqual(
    [0, 1, 2].map((row) => rowOf(tables.rows, row)),
    [
      { row: 0, ended: 1, step: -1, q: Math.fround(0.1) },
      { row: 1, ended: 0, step: 0, q: NaN },
      { row: 2, ended: 1, step: 2 ** 31 - 1, q: -Infinity },
    ],
  );
});

test("a window that is cut short is refused, and not read as zeros", async () => {
  const [, body] = readAnswer(new Uint8Array(written));
  await assert.rejects(readWindow(body.subarray(0, -8)));
});
