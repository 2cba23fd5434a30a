// Imagined branches sprout from real states, over the critic's values and the actor's actions as those form.
import { PolicyMoment, phasesOf } from "./imagining.js";
import { loopLines, policyArithmetic, policySentence } from "./policy_words.js";
import { PromisePanel } from "./promise.js";
import { drawFrame, imaginedRim, realRim } from "../../shared/control/scenes/frames.js";
import { Portrait, byteShare, returnText, tracePath } from "../../shared/control/scenes/portrait.js";
import { STACKED_WIDTH, clipped, drawKey, inset } from "../../shared/control/scenes/rooms.js";
import { SYSTEMS } from "../../shared/control/scenes/systems.js";
import { flagButton, menu } from "../../../player/js/controls.js";
import { fill, whenChanged } from "../../../player/js/dom.js";
import { whole } from "../../../player/js/numbers.js";
import { algorithmBox, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";

const [BATCH_SECONDS, PHASE_SECONDS, GROWING_SHARE] = [0.4, 1.2, 0.7];
const [ROOMY_HEIGHT, REACH, HINT_WIDTH] = [350, 24, 220];
const NO_BATCH = "Not trained yet";

/** Rooms for the critic's portrait, the actor's and the system, with margins for titles, axes and the key. */
function policyRooms(width, height) {
  if (width < STACKED_WIDTH) {
    const [upper, lower, wide] = [0.57 * (height - 34), 0.43 * (height - 34), 0.6 * width];
    return [
      inset(0, 0, width, upper, 32),
      inset(0, upper, wide, lower, 32),
      inset(wide, upper, width - wide, lower, 12),
    ];
  }
  const tall = height - 16;
  if (height < ROOMY_HEIGHT) {
    const columns = [
      [0, 0.47, 32],
      [0.47, 0.32, 42],
      [0.79, 0.21, 14],
    ];
    return columns.map(([from, share, left]) => inset(from * width, 0, share * width, tall, left));
  }
  const [x, wide] = [0.62 * width, 0.38 * width];
  return [inset(0, 0, x, tall, 32), inset(x, 0, wide, 0.54 * tall, 42), inset(x, 0.54 * tall, wide, 0.46 * tall, 42)];
}

function criticMap({ facts, tables, criticNumber }) {
  const map = { title: facts.method === "mbpo" ? "Critic Q(s, π(s))" : "Critic V(s)", dataColour: "real" };
  if (criticNumber < 0) return { ...map, words: [NO_BATCH] };
  const { low, high } = facts.snapshots[criticNumber].valueRange;
  const scale = { shade: 0.62, share: byteShare, ends: [low, high].map(returnText) };
  return { ...map, ...scale, column: tables.values.level, number: criticNumber };
}

function actorMap({ facts, tables, actorNumber }) {
  const map = { title: "Actor π(s)" };
  if (actorNumber < 0) return { ...map, words: [NO_BATCH] };
  const scale = { shade: 0.66, isSigned: true, share: (level) => 2 * byteShare(level) - 1, ends: facts.actionEnds };
  return { ...map, ...scale, column: tables.policy.level, number: actorNumber };
}

/** So much of a path, with its last stretch cut short. An angle that wraps round is not blended. */
function grownPath(path, share) {
  const reached = share * (path.length - 1);
  const count = Math.floor(reached);
  const [from, to] = [path[count], path[count + 1]];
  const tip = to && Math.abs(to[0] - from[0]) < Math.PI;
  return [
    ...path.slice(0, count + 1),
    ...(tip ? [from.map((at, axis) => at + (to[axis] - at) * (reached - count))] : []),
  ];
}

class ImaginationScene {
  portraits = [new Portrait(), new Portrait()];
  isMoving = false;
  #roots = []; // where each branch begins on the screen

  constructor(player) {
    const { channel } = (this.player = player);
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.promise = new PromisePanel(player);
    this.truthButton = flagButton(channel, "truth", undefined, () => player.redraw());
    fill(player.side, this.box.node, this.promise.node);
    fill(player.tools, menu(channel, "task"), menu(channel, "method"), this.truthButton);
    player.body.classList.add("has-toolbar");
    this.explain = whenChanged((tape, step, part, branch, showsTruth) => {
      Object.assign(this, { moment: new PolicyMoment(tape, { step, part }, branch), showsTruth });
      this.#explain();
    });
  }

  partsIn(tape, step) {
    return phasesOf(tape, step).length;
  }

  seconds(tape, { step }, unit) {
    if (unit === "part") return PHASE_SECONDS;
    return phasesOf(tape, step).length > 1 ? BATCH_SECONDS : tape.facts.seconds;
  }

  narrowHeight(width) {
    return width < STACKED_WIDTH ? Math.min(1.45 * width, 700) : 500;
  }

  show(tape, { step, part }, progress) {
    const { channel } = this.player;
    this.explain(tape, step, part, Number(channel.value("branch")), channel.value("truth") === "1");
    const { isNew, phase, stretch, facts } = this.moment;
    this.growth = isNew && (phase ?? "imagine") === "imagine" ? Math.min(progress / GROWING_SHARE, 1) : 1;
    this.isMoving = this.growth < 1;
    const round = step - facts.realSteps;
    return {
      acting: `Real step ${whole(step)} of ${whole(facts.realSteps)}`,
      imagining: `Imagining only, round ${round} of ${facts.lastRounds}`,
      testing: `Test episode, step ${round - facts.lastRounds}`,
    }[stretch];
  }

  /** A click makes the nearest branch the bold one. */
  pointer({ type }, { x, y }) {
    const gaps = this.#roots.map(([across, down]) => Math.hypot(across - x, down - y));
    const nearest = Math.min(...gaps);
    this.player.canvas.style.cursor = nearest < REACH ? "pointer" : "";
    if (type !== "pointerdown" || nearest >= REACH) return;
    this.player.pause();
    this.player.channel.set("branch", gaps.indexOf(nearest));
    this.player.redraw();
  }

  #explain() {
    const { moment, showsTruth } = this;
    const { facts, phase, step, stretch, isNew } = moment;
    this.box.write(
      facts.method === "mbpo" ? "Off-policy learning on branches (MBPO)" : "Gradients through the model (Dreamer)",
      loopLines(facts).map(([id, words], at) => [id, at + 1, words]),
    );
    const isRunning = (id) => isNew && (phase ?? id) === id;
    const isActing = moment.hasActed && stretch === "acting" && (phase ?? "act") === "act";
    this.box.light({
      act: isActing && "real",
      fit: isActing && (facts.seesFrames || moment.behind === step) && "real",
      imagine: isRunning("imagine") && "imagined",
      critic: isRunning("critic") && "accent",
      actor: isRunning("actor") && "reward",
    });
    this.story.say(policySentence(moment, showsTruth));
    this.story.work(policyArithmetic(moment, showsTruth));
    this.story.warn(stretch === "testing" ? facts.warning : "");
    this.truthButton.hidden = facts.task === "own";
    this.promise.describe(moment);
  }

  draw(pen, width, height) {
    const [{ moment }, { palette }] = [this, pen];
    const [criticRoom, actorRoom, systemRoom] = policyRooms(width, height);
    const panels = [
      [criticRoom, criticMap(moment), Math.min(moment.rows, moment.facts.realSteps), moment.branches],
      [actorRoom, actorMap(moment), 0, []],
    ];
    panels.forEach(([room, map, dataSteps, branches], at) => {
      const place = this.portraits[at].draw(pen, room, moment, map, dataSteps);
      const picture = { place, wraps: moment.facts.wraps };
      if (!at) this.#roots = branches.map(({ path }) => place(path[0]));
      clipped(pen, room, () => {
        this.#drawBranches(pen, picture, branches);
        if (moment.stretch !== "imagining") {
          const trail = moment.trail.slice(moment.stretch === "testing" ? 0 : -12);
          tracePath(pen, trail, picture, { stroke: palette.real, width: 2.4 });
          pen.disc(...place(moment.pose), 6, { fill: palette.real, stroke: palette.page, width: 1.5 });
        }
        this.#drawBoldBranch(pen, picture);
      });
    });
    this.#roots.forEach(([x, y], at) => pen.targets?.push({ x, y, name: `Branch ${at}` }));
    if (moment.facts.seesFrames) this.#drawFrames(pen, systemRoom);
    else this.#drawSystem(pen, systemRoom);
    this.#drawKey(pen, width, height);
    this.promise.draw(pen, moment);
  }

  #drawBranches(pen, picture, branches) {
    const alpha = this.showsTruth ? 0.45 : 0.8;
    for (const { path, truth } of branches) {
      if (this.showsTruth && truth)
        tracePath(pen, grownPath(truth, this.growth), picture, { stroke: pen.palette.ink, width: 1, alpha });
      tracePath(pen, grownPath(path, this.growth), picture, {
        stroke: pen.palette.imagined,
        width: 1.4,
        dashed: true,
        alpha,
      });
      pen.disc(...picture.place(path[0]), 3, { fill: pen.palette.real, stroke: pen.palette.page });
    }
  }

  #drawBoldBranch(pen, picture) {
    const [{ branch }, { palette }] = [this.moment, pen];
    if (!branch) return;
    const path = grownPath(branch.path, this.growth);
    tracePath(pen, path, picture, { stroke: palette.page, width: 5.5, alpha: 0.75 });
    if (this.showsTruth && branch.truth)
      tracePath(pen, grownPath(branch.truth, this.growth), picture, { stroke: palette.ink, width: 2 });
    tracePath(pen, path, picture, { stroke: palette.imagined, width: 3, dashed: true });
    pen.disc(...picture.place(path[0], 0), 4.5, { fill: palette.real, stroke: palette.page, width: 1.5 });
  }

  #drawSystem(pen, room) {
    pen.text("The system", room.x, room.y - 11, { size: 14, weight: 650, align: "left" });
    clipped(pen, room, () => {
      const picture = SYSTEMS[this.moment.facts.task](pen, room, this.moment);
      this.#drawBoldBranch(pen, picture);
      if (!picture.hint || !this.moment.branch) return;
      const style = { size: 11, colour: pen.palette.soft, halo: pen.palette.page, fit: room.width - 8 };
      if (room.width > HINT_WIDTH) pen.text(picture.hint, room.x + room.width / 2, room.y + room.height - 8, style);
    });
  }

  /** The real frame, and beside or under it the bold branch as the decoder draws it. */
  #drawFrames(pen, room) {
    const { tables, facts, rowInWindow, branch, step } = this.moment;
    const [count, small] = [facts.filmedSteps.length, { size: 11, colour: pen.palette.soft }];
    const isWide = room.width > 1.3 * room.height;
    const large = isWide ? Math.min(room.height - 4, 0.27 * room.width) : Math.min(room.width - 4, 0.62 * room.height);
    const strip = isWide ? { x: room.x + large + 14, y: room.y + 22 } : { x: room.x + 2, y: room.y + large + 30 };
    const stride = (isWide ? room.width - large - 10 : large + 7) / count;
    pen.text("What the agent sees", room.x, room.y - 11, { size: 14, weight: 650, align: "left", fit: room.width });
    pen.context.save();
    if (step) drawFrame(pen, tables.frames, rowInWindow, room.x + 2, room.y + 2, large, realRim(pen));
    if (branch)
      pen.text("The bold branch, decoded", strip.x, strip.y - 13, {
        ...small,
        size: 12,
        align: "left",
        fit: count * stride,
      });
    for (const [at, ahead] of branch ? facts.filmedSteps.entries() : []) {
      const [x, size] = [strip.x + at * stride, stride - 7];
      drawFrame(pen, tables.film, branch.row * count + at, x, strip.y, size, imaginedRim(pen));
      pen.text(`step ${ahead}`, x + size / 2, strip.y + size + 11, small);
    }
    pen.context.restore();
  }

  #drawKey(pen, width, height) {
    const { branch, facts, tables, rows } = this.moment;
    const entries = [
      ["• real states (○ random)", "real"],
      [tables.steps.terminated.subarray(0, Math.min(rows, facts.realSteps)).includes(1) && "◆ an ending", "reward"],
      ["- - imagined branches", "imagined"],
      [this.showsTruth && branch?.truth && "— the same actions in the real world", "ink"],
      [facts.seesFrames && "a probe places the latent states", "soft"],
      [branch && !this.showsTruth && "click a branch's start", "soft"],
    ];
    drawKey(pen, entries, width, height);
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, ImaginationScene);
