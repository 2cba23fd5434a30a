// The readers of the Control and Latent pages' tapes. Each pose's first number says which row it is.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ControlMoment, beforeAction } from "../../mbrl_core/experiments/control/scenes/moment.js";
import { planWords, splitTerms } from "../../mbrl_core/experiments/control/scenes/words.js";
import { framesAt } from "../../mbrl_core/experiments/latent/scenes/film.js";
import { SIDE, drawFrame, frameOf } from "../../mbrl_core/experiments/shared/control/scenes/frames.js";
import { range } from "../../mbrl_core/player/js/numbers.js";

function poses(count, first) {
  const u = range(count).map((row) => first + row);
  return { u, v: u, w: u };
}
const rows = (path) => path.map(([u]) => u);

/**
 * Steps 2 to 7 of an open-loop run. Two steps are random, the plan of step 3 lasts until learning stops at step 5
 * although a new model comes after step 4, and the test episode begins at step 6 with another plan.
 */
function controlTape() {
  const scores = [
    [-2, -5],
    [-1, null],
  ];
  return {
    first: 2,
    last: 7,
    facts: {
      realSteps: 5,
      aimless: 3,
      horizon: 3,
      particles: 2,
      shownPlans: 2,
      whatIfs: ["left", "right"],
      whatIfSteps: 2,
      knowsTruth: true,
      actions: range(6).map((at) => `action at ${at + 2}`),
      searches: [
        { step: 3, behind: 2, scores, sweeps: [] },
        { step: 6, behind: 5, scores, sweeps: [] },
      ],
      episodes: [
        { start: 1, last: 5, isTest: false },
        { start: 6, last: null, isTest: true },
      ],
    },
    tables: {
      before: poses(7, 101),
      after: poses(7, 201),
      steps: { start: [1, 1, 1, 1, 1, 6, 6], total: [1, 2, 3, 4, 5, 10, 20] },
      inForce: { search: [-1, 0, 0, 0, 1, 1], model: [-1, 2, 2, 4, 5, 5], novelty: [-1, 0, 1, 2, 3, 3] },
      chosen: poses(2 * 2 * 3, 300),
      tried: poses(2 * 2 * 2 * 3, 400),
      guessed: poses(6 * 2 * 2 * 2, 500),
      true: poses(6 * 2 * 2, 600),
    },
  };
}
const momentAt = (step, part = null, tape = controlTape()) => new ControlMoment(tape, { step, part });

test("a plan keeps the model that made it when a newer one is fitted", () => {
  const { search, behind, actionWords } = momentAt(5);
  assert.deepEqual([search.step, search.behind, behind, actionWords], [3, 2, 4, "action at 5"]);
});

test("a random step has no search, model or imagined trajectory", () => {
  const moment = momentAt(2);
  assert.deepEqual([moment.search, moment.behind, moment.trajectories, moment.candidates], [null, null, [], []]);
  assert.deepEqual(moment.whatIf(0).guessed, []);
});

test("before the first step nothing has happened", () => {
  const moment = momentAt(0, null, { ...controlTape(), first: 0 });
  assert.deepEqual([moment.search, moment.behind, moment.hasActed, moment.episodes], [null, null, false, []]);
  assert.deepEqual(rows(moment.trail), [101]);
  assert.equal(moment.whatIf(0), null);
});

test("a window that begins at step 0 has its first row for step 1", () => {
  assert.equal(momentAt(2, null, { ...controlTape(), first: 0 }).behind, 2);
});

test("only a step that searches has rounds, and it acts after them", () => {
  assert.deepEqual(
    [2, 3, 4, 6].map((step) => beforeAction(controlTape(), step).rounds),
    [0, 2, 0, 2],
  );
  const [searching, acting] = [momentAt(6, 1), momentAt(6, 2)];
  assert.deepEqual([searching.round, searching.hasActed, searching.pose[0]], [1, false, 106]);
  assert.deepEqual([acting.round, acting.hasActed, acting.pose[0]], [null, true, 206]);
});

test("a new value's sweeps come before the rounds of the first search that uses it", () => {
  const tape = controlTape();
  tape.facts.searches[1].sweeps = [{ count: 1 }, { count: 4 }];
  const parts = [0, 1, 2, 3, 4, null].map((part) => momentAt(6, part, tape));
  assert.deepEqual(
    parts.map(({ sweep, round, done }) => [sweep?.count, round, done]),
    [
      [1, null, 5],
      [4, null, 5],
      [undefined, 0, 5],
      [undefined, 1, 5],
      [undefined, null, 6],
      [undefined, null, 6],
    ],
  );
  assert.deepEqual([parts[0].trajectories, parts[0].candidates], [[], []]);
  assert.deepEqual(beforeAction(tape, 7), { sweeps: 0, rounds: 0 });
});

test("each step has its own novelty, and has no aim until one has been seen", () => {
  const moments = [2, 3, 4, 7].map((step) => momentAt(step));
  assert.deepEqual(
    moments.map(({ noveltyNumber }) => noveltyNumber),
    [-1, 0, 1, 3],
  );
  assert.deepEqual(
    moments.map(({ isAimless }) => isAimless),
    [true, true, false, false],
  );
});

test("a round shows its own candidates, from where the step begins", () => {
  assert.deepEqual(momentAt(6, 1).candidates.map(rows), [
    [106, 418, 419, 420],
    [106, 421, 422, 423],
  ]);
  assert.deepEqual(momentAt(6, 1).trajectories, []);
});

test("each particle's trajectory starts where the plan was made", () => {
  assert.deepEqual(momentAt(7).trajectories.map(rows), [
    [106, 306, 307, 308],
    [106, 309, 310, 311],
  ]);
});

test("the trail stays within its episode", () => {
  assert.deepEqual(rows(momentAt(7).trail), [106, 107, 207]);
});

test("an episode is under way until its last step has been taken", () => {
  const listed = (...head) =>
    momentAt(...head).episodes.map(({ last, total, isUnderWay }) => [last, total, isUnderWay]);
  assert.deepEqual(listed(4), [[4, 4, true]]);
  assert.deepEqual(listed(5), [[5, 5, false]]);
  assert.deepEqual(listed(6, 0), [[5, 5, false]]);
  assert.deepEqual(listed(7), [
    [5, 5, false],
    [7, 20, true],
  ]);
});

test("the rest of a plan is planned again, except at an episode's last step", () => {
  const tape = controlTape();
  tape.facts.replans = true;
  assert.match(planWords(momentAt(4, null, tape)), /action at 4\. The rest is planned again\.$/);
  assert.match(planWords(momentAt(5, null, tape)), /action at 5\.$/);
});

test("what-if reads the chosen action's rows, from where the step ended", () => {
  const { name, guessed, truth } = momentAt(4).whatIf(1);
  assert.equal(name, "right");
  assert.deepEqual(guessed.map(rows), [
    [204, 520, 521],
    [204, 522, 523],
  ]);
  assert.deepEqual(rows(truth), [204, 610, 611]);
  assert.equal(momentAt(4).whatIf(-1), null);
});

test("a score is written as the sum of the parts that it has, unless it has diverged", () => {
  const split = { horizon: -2, terminal: -5, risk: -1, score: -8 };
  const written = (facts, search) =>
    splitTerms(facts, search)
      .map(([, number]) => number)
      .join(" ");
  assert.equal(written({ hasValue: true, riskTerm: "− 1 σ" }, { split }), "−2 + −5 − 1 = −8");
  assert.equal(written({ riskTerm: "+ 1 σ" }, { split: { horizon: -2, risk: 1, score: -1 } }), "−2 + 1 = −1");
  assert.equal(written({ hasValue: false, riskTerm: "" }, { split }), "−8");
  assert.equal(written({ hasValue: true, riskTerm: "" }, { split: null }), "diverged");
});

const film = (...greys) => ({ pixel: Uint8Array.from(greys.flatMap((grey) => Array(SIDE ** 2).fill(grey))) });

test("a frame is its own pixels and no neighbour's", () => {
  assert.deepEqual(frameOf(film(10, 20, 30), 1), film(20).pixel);
});

test("rollouts join the film strip after the last frame seen", () => {
  const tape = { facts: { close: 4, rollouts: 2 }, tables: { real: "real", redrawn: "redrawn", rollouts: "rollouts" } };
  assert.deepEqual(framesAt(tape, 4).map(String), ["real,4", "redrawn,4"]);
  assert.deepEqual(framesAt(tape, 6).map(String), ["real,6", "redrawn,6", "rollouts,4", "rollouts,5"]);
});

test("a film is painted once, in opaque grey, and a frame is cut from its place in it", () => {
  const [painted, cuts] = [[], []];
  globalThis.ImageData = class {
    constructor(width, height) {
      Object.assign(this, { width, height, data: new Uint8ClampedArray(4 * width * height) });
    }
  };
  globalThis.OffscreenCanvas = class {
    getContext = () => ({ putImageData: (image) => painted.push(image) });
  };
  const [table, pen] = [film(10, 20), { context: { drawImage: (sheet, ...place) => cuts.push(place) } }];
  for (const number of [0, 1]) drawFrame(pen, table, number, 5, 6, 64);
  assert.equal(painted.length, 1);
  assert.deepEqual(
    [...painted[0].data.subarray(4 * SIDE ** 2 - 4, 4 * SIDE ** 2 + 4)],
    [10, 10, 10, 255, 20, 20, 20, 255],
  );
  assert.deepEqual(cuts[1], [0, SIDE, SIDE, SIDE, 5, 6, 64, 64]);
});
