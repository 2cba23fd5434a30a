// A belief as a cloud of samples, beside the frame that it is given and the truth that it is not.
import { flagButton, menu } from "../../../player/js/controls.js";
import { fill, whenChanged } from "../../../player/js/dom.js";
import { drawFrame, realRim } from "../../shared/control/scenes/frames.js";
import { beliefArithmetic, beliefSentence, degrees } from "./words.js";
import { clamp, fixed, range } from "../../../player/js/numbers.js";
import { storyPanel } from "../../../player/js/drawing/panels.js";
import { isInside } from "../../../player/js/drawing/pen.js";
import { Player } from "../../../player/js/player.js";

const FASTEST = 9;

class BeliefScene {
  constructor(player) {
    const { channel } = (this.player = player);
    this.story = storyPanel(player);
    fill(player.tools, menu(channel, "frames"), flagButton(channel, "planned", "Planner drives"));
    player.body.classList.add("is-wide");
    this.explain = whenChanged((tape, step) => this.#explain(tape, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 0.3;
  narrowHeight = (width) => (width < 620 ? width + 330 : 500);

  show(tape, { step }) {
    Object.assign(this, { tape, step });
    this.explain(tape, step);
    return `Step ${step} of ${this.player.length}`;
  }

  #explain(tape, step) {
    this.story.say(beliefSentence(tape, step));
    this.story.work(beliefArithmetic(tape, step));
  }

  pointer(event, point) {
    const isOver = isInside(this.history, point);
    this.player.canvas.style.cursor = isOver ? "pointer" : "";
    if (isOver && event.type === "pointerup")
      this.player.seek(Math.round((this.player.length * (point.x - this.history.x)) / this.history.width));
  }

  draw(pen, width, height) {
    const { palette } = pen;
    const { step, tape } = this;
    const { steps, particles, real } = tape.tables;
    const isStacked = width < 620;
    const size = isStacked ? width / 2 - 12 : Math.min(0.55 * height, width / 4);
    const title = (words, x, y) => pen.text(words, x, y - 14, { size: 14, weight: 650, align: "left" });
    const samples = range(tape.facts.particles).map((at) => step * tape.facts.particles + at);
    title("What it is shown", 3, 24);
    drawFrame(pen, real, step, 3, 24, size, realRim(pen));

    const left = size + (isStacked ? 20 : 36);
    const [x, y] = [left + size / 2, 24 + size / 2];
    const rod = (angle, style) =>
      pen.path(
        [
          [x, y],
          [x - 0.42 * size * Math.sin(angle), y - 0.42 * size * Math.cos(angle)],
        ],
        style,
      );
    title("What it believes", left, 24);
    pen.box(left, 24, size, size, { fill: palette.cell, stroke: palette.rule });
    for (const row of samples) rod(particles.angle[row], { stroke: palette.imagined, width: 3, alpha: 0.22 });
    rod(steps.angle[step], { stroke: palette.real, width: 2 });
    pen.text("— truth", left + 6, 36, { size: 12, colour: palette.real, align: "left" });

    const plane = isStacked
      ? { x: 30, y: size + 62, width: width - 33, height: size }
      : { x: left + size + 62, y: 24, width: width - left - size - 65, height: size };
    const place = (angle, velocity) => [
      plane.x + plane.width * (0.5 + angle / (2 * Math.PI)),
      plane.y + plane.height * (0.5 - clamp(velocity / FASTEST, -1, 1) / 2),
    ];
    title("Velocity against angle", plane.x, plane.y);
    pen.box(plane.x, plane.y, plane.width, plane.height, { fill: palette.cell, stroke: palette.rule });
    for (const velocity of [-8, 0, 8])
      pen.text(fixed(velocity, 0), plane.x - 5, place(0, velocity)[1], {
        size: 11,
        colour: palette.soft,
        align: "right",
      });
    for (const [angle, words, align] of [
      [-Math.PI, "−180°", "left"],
      [0, "upright", "center"],
      [Math.PI, "180°", "right"],
    ])
      pen.text(words, place(angle, 0)[0], plane.y + plane.height + 10, { size: 11, colour: palette.soft, align });
    for (const row of samples)
      pen.disc(...place(particles.angle[row], particles.velocity[row]), 3, { fill: palette.imagined, alpha: 0.5 });
    pen.disc(...place(steps.angle[step], steps.velocity[step]), 7, { stroke: palette.real, width: 2 });

    const top = plane.y + plane.height + 50;
    this.history = { x: 3, y: top, width: width - 6, height: height - top - 4 };
    title("How wide the belief is", 3, top);
    this.#drawHistory(pen, this.history, isStacked);
  }

  #drawHistory(pen, room, isStacked) {
    const { palette } = pen;
    const { steps } = this.tape.tables;
    const stride = room.width / (steps.length - 1);
    pen.box(room.x, room.y, room.width, room.height, { fill: palette.cell, stroke: palette.rule });
    steps.hidden.forEach((isHidden, at) => {
      const [from, to] = [at - 0.5, at + 0.5].map((edge) => clamp(edge * stride, 0, room.width));
      if (isHidden) pen.box(room.x + from, room.y, to - from, room.height, { fill: palette.soft, alpha: 0.22 });
    });
    const lines = [
      [steps.angleStd, "imagined", false, (most) => `— angle, up to ${degrees(most)}`],
      [steps.velocityStd, "accent", true, (most) => `- - velocity, up to ${fixed(most, 1)}`],
    ];
    lines.forEach(([values, colour, dashed, words], at) => {
      const most = Math.max(...values);
      pen.path(
        [...values].map((value, step) => [room.x + step * stride, room.y + room.height * (1 - (0.92 * value) / most)]),
        { stroke: palette[colour], width: 2, dashed },
      );
      const [x, y] = isStacked
        ? [room.x + room.width - 4, room.y + 10 + 15 * at]
        : [room.x + room.width - 150 * (1 - at), room.y - 13];
      pen.text(words(most), x, y, { size: 12.5, colour: palette[colour], align: "right", halo: palette.cell });
    });
    if (this.tape.facts.hasScreen)
      pen.text("grey: behind the screen", room.x + 165, room.y - 13, {
        size: 12.5,
        colour: palette.soft,
        align: "left",
      });
    pen.box(room.x + this.step * stride - 1, room.y, 2, room.height, { fill: palette.selection });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, BeliefScene);
