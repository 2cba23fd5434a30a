// A latent model at work: its parts, and film strips of the truth, its reconstruction and its dreams.
import { flagButton, menu } from "../controls.js";
import { fill, tinted, whenChanged } from "../dom.js";
import { drawFrame } from "../latent/film.js";
import { drawModel } from "../latent/parts.js";
import { clamp, counted, figures, fixed, range, whole } from "../numbers.js";
import { formula, storyPanel } from "../panels.js";
import { isInside } from "../pen.js";
import { Player } from "../player.js";

class DreamScene {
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

  #explain({ facts: { close, dreams }, tables }, step) {
    const torque = step ? `a torque of ${fixed(tables.steps.torque[step - 1], 1, "+")}` : "";
    this.story.say(
      step > close
        ? [
            tinted("imagined", `Eyes closed for ${counted(step - close, "step")}: `),
            `each dream takes ${torque} through the dynamics, and draws its own noise.`,
          ]
        : [
            tinted("real", "Eyes open: "),
            step
              ? `the dynamics guess where ${torque} leads, and the encoder corrects that with the frame.`
              : "the first frame gives the angle, and nothing yet gives the velocity.",
          ],
    );
    const errors =
      step > close
        ? range(dreams).map((at) => [
            `dream ${at + 1}`,
            figures(tables.dreamErrors.error[(step - close) * dreams + at], 2),
            "imagined",
          ])
        : [];
    const terms = [["with eyes open", figures(tables.errors.redrawn[step], 2), "accent"], ...errors].flatMap(
      (term, at) => (at ? [["", "·"], term] : [term]),
    );
    this.story.work(
      formula(
        "Squared error against the real frame, summed over its pixels. Click a real frame to close the eyes after it.",
        terms,
      ),
    );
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
    const { close, dreams } = tape.facts;
    const isStacked = width < 620;
    const top = drawModel(pen, tape, step, width, isStacked) + 32;
    const [left, stride] = [isStacked ? 52 : 104, Math.min((height - top - 4) / (2 + dreams), 100)];
    const columns = Math.floor((width - left - 3) / stride);
    const first = clamp(step - Math.floor(0.65 * columns), 0, this.player.length + 1 - columns);
    this.strip = { x: left, y: top, width: columns * stride, height: stride, first, stride };
    const names = [
      ["Real", "real"],
      [isStacked ? "Looking" : "With eyes open", "accent"],
      ...range(dreams).map((at) => [`Dream ${at + 1}`, "imagined"]),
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
      const films = [
        [tape.tables.real, shown],
        [tape.tables.redrawn, shown],
        ...(shown > close ? range(dreams).map((at) => [tape.tables.dreams, (shown - close) * dreams + at]) : []),
      ];
      pen.text(shown, x + stride / 2, top - 9, {
        size: 11,
        weight: shown === step ? 700 : 400,
        colour: shown === step ? palette.selection : palette.soft,
      });
      pen.context.globalAlpha = shown > step ? 0.3 : 1;
      films.forEach(([table, number], row) => drawFrame(pen, table, number, x + 2, top + row * stride + 2, stride - 4));
      pen.context.globalAlpha = 1;
    }
    const edge = left + (close + 1 - first) * stride;
    if (edge > left && edge <= left + columns * stride) {
      pen.path(
        [
          [edge, top - 14],
          [edge, top + (2 + dreams) * stride],
        ],
        { stroke: palette.imagined, width: 2, dashed: true },
      );
      if (edge - left > 90)
        pen.text("eyes close →", edge - 8, top + 3.5 * stride, {
          size: 14,
          weight: 650,
          colour: palette.imagined,
          align: "right",
        });
    }
    pen.box(left + (step - first) * stride, top, stride, (2 + dreams) * stride, {
      stroke: palette.selection,
      width: 2.5,
      radius: 4,
    });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, DreamScene);
