import assert from "node:assert/strict";
import { test } from "node:test";
import { atReadingPace } from "../../mbrl_core/player/js/dom.js";

test("a hurried panel skips what nobody could read, and always ends on the last", (context) => {
  let now = 0;
  context.mock.method(performance, "now", () => now);
  const built = [];
  const show = atReadingPace((value) => built.push(value));
  for (now = 0; now <= 200; now += 50) show(true, now);
  show(false, 200);
  show(false, 200);
  assert.deepEqual(built, [0, 150, 200]);
});
