// The reader of the Imagination page's tape. Each pose's first number says which row it is.
import assert from "node:assert/strict";
import { test } from "node:test";
import { PolicyMoment, phasesOf } from "../../mbrl_core/experiments/imagination/scenes/imagining.js";
import { range } from "../../mbrl_core/player/js/numbers.js";

const poses = (count) => ({ u: range(count), v: range(count), w: range(count) });

/** Two real steps, of which the second has a batch; a round with a batch and one with none; and a test step. */
const TAPE = {
  first: 0,
  facts: {
    realSteps: 2,
    lastRounds: 2,
    horizon: 2,
    firstRow: 0,
    snapshots: [
      { number: 1, shown: 1 },
      { number: 4, shown: 2 },
    ],
  },
  tables: {
    timeline: {
      rows: [0, 1, 2, 2, 2, 3],
      snapshot: [-1, -1, 0, 1, 1, 1],
      isNew: [0, 0, 1, 1, 0, 0],
    },
    steps: { start: [1, 1, 3] },
    before: poses(3),
    after: poses(3),
    branches: { steps: [2, 2, 1] },
    imagined: poses(9),
  },
};

test("a step has a real action, a batch's three phases, both or neither", () => {
  const phases = [1, 2, 3, 4, 5].map((step) => phasesOf(TAPE, step).join(" "));
  assert.deepEqual(phases, ["act", "act imagine critic actor", "imagine critic actor", "rest", "act"]);
});

test("the branches change first, then the critic's map, and then the actor's", () => {
  const numbers = range(4).map((part) => {
    const { snapshotNumber, criticNumber, actorNumber } = new PolicyMoment(TAPE, { step: 2, part }, 0);
    return [snapshotNumber, criticNumber, actorNumber].join(" ");
  });
  assert.deepEqual(numbers, ["-1 -1 -1", "0 -1 -1", "0 0 -1", "0 0 0"]);
});

test("a branch is found after those of earlier batches, and stops where its episode ends", () => {
  const { branches, branch } = new PolicyMoment(TAPE, { step: 4, part: null }, 3);
  assert.deepEqual(
    branches.map(({ path }) => path.map(([u]) => u).join(" ")),
    ["3 4 5", "6 7"],
  );
  assert.equal(branch, branches[1]);
  assert.equal(new PolicyMoment(TAPE, { step: 5, part: null }, 0).branch, null);
});
