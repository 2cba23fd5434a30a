import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Channel } from "../../mbrl_core/player/js/channel.js";

globalThis.reportError = (error) => assert.fail(error);

/** A channel that has had its first answer, with the requests that it sends and a way to answer the latest. */
async function connected(context) {
  const [channel, sent] = [new Channel(), []];
  channel.send = (request) => sent.push(request);
  context.after(() => channel.close());
  const answer = async (link, more = {}) => {
    channel.accept({ visit: "first", answered: sent.at(-1)?.id ?? "", link, controls: {}, ...more }, new Uint8Array());
    await setImmediate();
  };
  await answer({ n: "5", seed: "0" });
  return { channel, sent, answer };
}

test("changes made while a request is under way are merged into one", async (context) => {
  const { channel, sent, answer } = await connected(context);
  for (const n of [6, 7, 8]) channel.set("n", n);
  channel.set("seed", 3);
  assert.equal(sent.length, 1);
  assert.equal(channel.value("n"), "8");
  await answer({ n: "6", seed: "0" });
  assert.deepEqual(
    sent.map((request) => request.changes),
    [{ n: "6" }, { n: "8", seed: "3" }],
  );
  assert.equal(channel.value("n"), "8");
  await answer({ n: "8", seed: "3" });
  assert.equal(channel.isBusy, false);
});

test("actions keep their order, and none is dropped", async (context) => {
  const { channel, sent, answer } = await connected(context);
  for (const cell of [1, 2, 2]) channel.act("paint", cell);
  await answer({});
  assert.deepEqual(
    sent.flatMap((request) => request.actions.map(([, cell]) => cell)),
    [1, 2, 2],
  );
});

test("a refused value gives way to the one that Python kept", async (context) => {
  const { channel, answer } = await connected(context);
  channel.set("n", 9000);
  await answer({ n: "5" });
  assert.equal(channel.value("n"), "5");
});

test("an answer to something else does not end the wait", async (context) => {
  const { channel, sent, answer } = await connected(context);
  channel.set("n", 6);
  channel.set("n", 7);
  await answer({ n: "5" }, { answered: "an earlier request" });
  assert.deepEqual([sent.length, channel.isChanging], [1, true]);
});

test("what a lost server never answered is asked of the next, with later changes on top", async (context) => {
  const { channel, sent, answer } = await connected(context);
  channel.act("paint", 1);
  channel.act("paint", 2);
  channel.set("n", 7);
  await answer({ n: "5" }, { visit: "second", answered: "" });
  const { visit, changes, actions } = sent.at(-1);
  assert.deepEqual([visit, changes, actions.flat()], ["second", { n: "7" }, ["paint", 1, "paint", 2]]);
});

test("a repeated request keeps its id, so that Python acts on it once", async (context) => {
  const { channel, sent } = await connected(context);
  channel.act("undo");
  channel.repeat();
  assert.deepEqual([sent.length, sent[1].id], [2, sent[0].id]);
});

test("it reports a rest once, after the last change", async (context) => {
  const { channel, sent, answer } = await connected(context);
  context.mock.timers.enable({ apis: ["setTimeout"] });
  for (const n of ["6", "7"]) {
    channel.set("n", n);
    await answer({ n });
    context.mock.timers.tick(200);
  }
  context.mock.timers.tick(5000);
  assert.deepEqual(
    sent.map((request) => request.resting),
    [false, false, true],
  );
});

test("a recording refuses what would need another run, but can end an exercise", async (context) => {
  const { channel, sent } = await connected(context);
  channel.canChange = (key) => key === "speed";
  channel.refuse = context.mock.fn();
  channel.set("n", 6);
  channel.act("undo");
  channel.endQuiz();
  assert.equal(channel.refuse.mock.callCount(), 2);
  assert.deepEqual(
    sent.map((request) => [request.changes, request.actions]),
    [[{}, [["end-quiz"]]]],
  );
});

test("in a drag the next value leaves before the last answer is read, but never two ahead", async (context) => {
  const { channel, sent } = await connected(context);
  const arrive = (n) => channel.accept({ visit: "first", answered: sent.at(-1).id, link: { n } }, new Uint8Array());
  for (const n of [6, 7]) channel.set("n", n);
  arrive("6");
  assert.deepEqual([sent.length, channel.link.n, channel.value("n")], [2, "5", "7"]);
  channel.set("n", 8);
  arrive("7");
  assert.equal(sent.length, 2);
  await setImmediate();
  assert.deepEqual([sent.map((request) => request.changes.n), channel.link.n], [["6", "7", "8"], "7"]);
});

test("another setting waits until the answer is read, so that no value goes back meanwhile", async (context) => {
  const { channel, sent, answer } = await connected(context);
  channel.set("n", 6);
  channel.set("seed", 1);
  const read = answer({ n: "6", seed: "0" });
  assert.deepEqual([sent.length, channel.value("n")], [1, "6"]);
  await read;
  assert.equal(sent.length, 2);
});
