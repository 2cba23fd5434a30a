// A latent model at work: its parts, and film strips of the truth, its reconstruction and its rollouts.
import { flagButton, menu } from "../../../player/js/controls.js";
import { fill, whenChanged } from "../../../player/js/dom.js";
import { framesAt } from "./film.js";
import { drawFrame } from "../../shared/control/scenes/frames.js";
import { drawModel } from "./diagram.js";
import { openLoopArithmetic, openLoopSentence } from "./words.js";
import { clamp, range, whole } from "../../../player/js/numbers.js";
import { storyPanel } from "../../../player/js/drawing/panels.js";
import { isInside } from "../../../player/js/drawing/pen.js";
import { Player } from "../../../player/js/player.js";

class OpenLoopScene {
  constructor(player) {
    const { channel } = (this.player = player);
    this.story = storyPanel(player);
    this.planned = flagButton(channel, "planned", "Planner drives");
    fill(player.tools, menu(channel, "frames"), this.planned);
    player.body.classList.add("is-wide");
    this.explain = whenChanged((tape, step) => this.#explain(tape, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 0.2;
  narrowHeight = (width) => (width < 620 ? 790 : 520);

  show(tape, { step }) {
    Object.assign(this, { tape, step });
    this.explain(tape, step);
    this.planned.hidden = this.player.channel.value("tab") === "train";
    return `Step ${step} of ${this.player.length}, with the model of ${whole(tape.facts.updates)} updates`;
  }

  #explain(tape, step) {
    this.story.say(openLoopSentence(tape, step));
    this.story.work(openLoopArithmetic(tape, step));
  }

  pointer(event, point) {
    const step = isInside(this.strip, point)
      ? this.strip.first + Math.floor((point.x - this.strip.x) / this.strip.stride)
      : null;
    const { channel, canvas } = this.player;
    canvas.style.cursor = step === null ? "" : "pointer";
    if (step !== null && event.type === "pointerup") channel.set("close", Math.min(step, channel.controls.close.high));
  }

  draw(pen, width, height) {
    const { palette } = pen;
    const { tape, step } = this;
    const { close, rollouts } = tape.facts;
    const isStacked = width < 620;
    const top = drawModel(pen, tape, step, width, isStacked) + 32;
    const [left, stride] = [isStacked ? 52 : 72, Math.min((height - top - 4) / (2 + rollouts), 100)];
    const columns = Math.floor((width - left - 3) / stride);
    const first = clamp(step - Math.floor(0.65 * columns), 0, this.player.length + 1 - columns);
    this.strip = { x: left, y: top, width: columns * stride, height: stride, first, stride };
    const names = [
      ["Real", "real"],
      ["Filtered", "accent"],
      ...range(rollouts).map((at) => [`Rollout ${at + 1}`, "imagined"]),
    ];
    names.forEach(([name, colour], row) =>
      pen.text(name, 2, top + (row + 0.5) * stride, {
        weight: 650,
        colour: palette[colour],
        align: "left",
        fit: left - 6,
      }),
    );
    for (let column = 0; column < columns; column++) {
      const [shown, x] = [first + column, left + column * stride];
      pen.text(shown, x + stride / 2, top - 9, {
        size: 11,
        weight: shown === step ? 700 : 400,
        colour: shown === step ? palette.selection : palette.soft,
      });
      pen.context.globalAlpha = shown > step ? 0.3 : 1;
      framesAt(tape, shown).forEach(([table, number], row) =>
        drawFrame(pen, table, number, x + 2, top + row * stride + 2, stride - 4),
      );
      pen.context.globalAlpha = 1;
    }
    const edge = left + (close + 1 - first) * stride;
    if (edge > left && edge <= left + columns * stride) {
      pen.path(
        [
          [edge, top - 14],
          [edge, top + (2 + rollouts) * stride],
        ],
        { stroke: palette.imagined, width: 2, dashed: true },
      );
      if (edge - left > 90)
        pen.text("open loop →", edge - 8, top + 3.5 * stride, {
          size: 14,
          weight: 650,
          colour: palette.imagined,
          align: "right",
        });
    }
    pen.box(left + (step - first) * stride, top, stride, (2 + rollouts) * stride, {
      stroke: palette.selection,
      width: 2.5,
      radius: 4,
    });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, OpenLoopScene);
