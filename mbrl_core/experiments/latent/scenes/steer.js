// The viewer's torques go to the real pendulum and to a model that predicts in open loop.
import { menu } from "../../../player/js/controls.js";
import { element, fill } from "../../../player/js/dom.js";
import { SIDE, drawFrame, imaginedRim, frameOf, realRim } from "../../shared/control/scenes/frames.js";
import { takeKeys } from "./keys.js";
import { steerArithmetic, steerSentence } from "./words.js";
import { storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";

const PUSHES = [
  ["ArrowLeft", 2, "↺ Turn left"],
  ["ArrowDown", 0, "Coast"],
  ["ArrowRight", -2, "Turn right ↻"],
];

class SteerScene {
  constructor(player) {
    const { channel } = (this.player = player);
    this.story = storyPanel(player);
    const buttons = PUSHES.map(([, torque, words]) => element("button", { onclick: () => this.#push(torque) }, words));
    const restart = element("button", { onclick: () => (channel.set("steer", ""), player.seek(0)) }, "Start again");
    const pad = element("div.segments", {}, buttons, restart);
    fill(player.tools, pad, menu(channel, "frames"));
    const actions = Object.fromEntries(PUSHES.map(([key, torque]) => [key, () => this.#push(torque)]));
    // In an exported run nothing can be steered, so there the arrows step.
    if (channel.canChange("steer")) {
      takeKeys(actions, player.canvas, pad, player.listening.signal);
      fill(player.stage.node.querySelector(".keys"), "← → turn, and ↓ coasts. Space plays.");
    }
    player.body.classList.add("is-wide");
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 0.08;
  narrowHeight = (width) => (width < 620 ? 1.15 * width + 100 : 420);

  /** A push after stepping back goes on from there. */
  #push(torque) {
    const [{ player }, { mostSteps }] = [this, this.tape.facts];
    const pushes = player.channel.value("steer").split("_").filter(Boolean);
    const kept = player.channel.isChanging ? pushes : pushes.slice(0, player.head.step);
    if (kept.length < mostSteps) player.channel.set("steer", [...kept, torque].join("_"));
    player.seek(mostSteps);
  }

  show(tape, { step }) {
    Object.assign(this, { tape, step });
    this.story.say(steerSentence(tape, step));
    this.story.work(steerArithmetic(tape, step));
    return `Step ${step} of ${this.player.length}`;
  }

  draw(pen, width, height) {
    const { palette } = pen;
    const { real, rollout } = this.tape.tables;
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
      ["The prediction", "imagined"],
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
    drawFrame(pen, rollout, number, ...places[1], size, imaginedRim(pen));
    const both = new ImageData(SIDE, SIDE);
    const frames = [real, rollout].map((film) => frameOf(film, number));
    for (let at = 0; at < SIDE ** 2; at++) {
      const [seen, imagined] = frames.map((frame) => frame[at]);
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

class SteerPlayer extends Player {
  listening = new AbortController();

  close() {
    super.close();
    this.listening.abort();
  }
}

export const mount = (root, channel, moved) => new SteerPlayer(root, channel, moved, SteerScene);
