// The viewer's torques go to the real pendulum and to a dream that never looks at it.
import { menu } from "../controls.js";
import { element, fill, tinted } from "../dom.js";
import { SIDE, drawFrame, dreamRim, realRim } from "../latent/film.js";
import { counted, fixed } from "../numbers.js";
import { formula, storyPanel } from "../panels.js";
import { Player } from "../player.js";

const PUSHES = [
  ["ArrowLeft", 2, "↺ Push left"],
  ["ArrowDown", 0, "Coast"],
  ["ArrowRight", -2, "Push right ↻"],
];
const MOST_PUSHES = 400;

class SteerScene {
  constructor(player) {
    const { channel } = (this.player = player);
    this.story = storyPanel(player);
    const steer = (event) => {
      const push = PUSHES.find(([key]) => key === event.key);
      if (!push) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.#push(push[1]);
    };
    const buttons = PUSHES.map(([, torque, words]) => element("button", { onclick: () => this.#push(torque) }, words));
    const restart = element("button", { onclick: () => (channel.set("steer", ""), player.seek(0)) }, "Start again");
    fill(player.tools, element("div.segments", { onkeydown: steer }, buttons, restart), menu(channel, "frames"));
    player.canvas.addEventListener("keydown", steer, { capture: true });
    // Unless the viewer is on the way through the tabs by keyboard.
    if (!document.activeElement.matches(":focus-visible")) player.canvas.focus({ preventScroll: true });
    player.body.classList.add("is-wide");
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 0.08;
  narrowHeight = (width) => (width < 620 ? 1.15 * width + 100 : 420);

  /** A push after stepping back goes on from there. */
  #push(torque) {
    const { player } = this;
    const pushes = player.channel.value("steer").split("_").filter(Boolean);
    const kept = player.channel.isChanging ? pushes : pushes.slice(0, player.head.step);
    if (kept.length < MOST_PUSHES) player.channel.set("steer", [...kept, torque].join("_"));
    player.seek(MOST_PUSHES);
  }

  show(tape, { step }) {
    Object.assign(this, { tape, step });
    const { torque, reward, dreamt } = tape.tables.steps;
    this.story.say(
      step
        ? [`After ${counted(step, "step")} of yours, the dream has still not seen a frame. `]
        : "The model has watched so far, and now closes its eyes. ",
      tinted("ink", "Hold ← or → to push, and ↓ to coast."),
    );
    const terms = step && [
      ["torque", fixed(torque[step - 1], 0, "+"), "ink"],
      ["", "·"],
      ["real reward", fixed(reward[step - 1]), "real"],
      ["", "·"],
      ["dreamt reward", fixed(dreamt[step - 1]), "imagined"],
    ];
    this.story.work(
      formula(step ? "The last step" : "Try to swing it up. The motor is too weak to lift it straight.", terms || []),
    );
    return `Step ${step} of ${this.player.length}`;
  }

  draw(pen, width, height) {
    const { palette } = pen;
    const { real, dream } = this.tape.tables;
    const [number, isStacked] = [this.step - this.tape.first, width < 620];
    const size = isStacked ? width / 2 - 10 : Math.min(height - 36, (width - 68) / 3);
    const left = isStacked ? 3 : (width - 3 * size - 60) / 2;
    const places = isStacked
      ? [
          [3, 26],
          [width - size - 3, 26],
          [(width - 1.25 * size) / 2, size + 66],
        ]
      : [0, 1, 2].map((at) => [left + at * (size + 30), 28]);
    [
      ["The real system", "real"],
      ["The dream", "imagined"],
      ["Both, one over the other", "ink"],
    ].forEach(([words, colour], at) =>
      pen.text(words, places[at][0], places[at][1] - 15, {
        size: 15,
        weight: 650,
        align: "left",
        colour: palette[colour],
      }),
    );
    drawFrame(pen, real, number, ...places[0], size, realRim(pen));
    drawFrame(pen, dream, number, ...places[1], size, dreamRim(pen));
    const both = new ImageData(SIDE, SIDE);
    for (let at = 0; at < SIDE ** 2; at++) {
      const [seen, imagined] = [real, dream].map((film) => film.pixel[number * SIDE ** 2 + at]);
      both.data.set(
        [0.8 * imagined + 0.2 * seen, 0.85 * seen + 0.3 * imagined, 0.9 * imagined + 0.4 * seen, 255],
        4 * at,
      );
    }
    const sheet = new OffscreenCanvas(SIDE, SIDE);
    sheet.getContext("2d").putImageData(both, 0, 0);
    drawFrame(pen, { sheet }, 0, ...places[2], isStacked ? 1.25 * size : size, { stroke: palette.rule });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, SteerScene);
