// MuZero's loss on one stretch of a game: the real moves, the hidden states that follow them, and each step's targets.
import { element, fill, tinted, whenChanged } from "../../../player/js/dom.js";
import { algorithmBox, formula, storyPanel } from "../../../player/js/drawing/panels.js";
import { tex } from "../../../player/js/formulas.js";
import { counted, fixed, percent, range } from "../../../player/js/numbers.js";
import { Player } from "../../../player/js/player.js";
import { boardFrame, playerNames } from "../../shared/search/scenes/board.js";
import { networkMenus } from "../../shared/search/scenes/network_menus.js";
import { drawDecodedBoard, drawRealBoard, wrongWords } from "./board_pair.js";

const LOSS_LINES = [
  ["h", "1", ["Representation: ", tex`s^0 = h(o)`, ", from the real position"]],
  ["g", "2", ["Dynamics: ", tex`s^k = g(s^{k-1}, a^k)`, ", by the move that was played"]],
  ["f", "3", ["Prediction: ", tex`(p^k, v^k) = f(s^k)`]],
  ["loss", "4", ["Loss: the mean over ", tex`k`, " of ", tex`(z^k - v^k)^2 - \pi^k \cdot \ln p^k`]],
];
const LANE_NAMES = [
  ["Real game"],
  ["Hidden state,", "decoded"],
  ["Policy p", "and target π", "for each move"],
  ["Value v", "and target z"],
];
const LANE_COLOURS = ["real", "imagined", "ink", "ink"];
const [LOSS_STACKED_BELOW, LOSS_GUTTER, LOSS_ROW] = [620, 88, 112];

/** For each step, the boxes of its real board, its hidden state, its policy and its value. */
function lossBoxes(count, width, height) {
  if (width < LOSS_STACKED_BELOW && height > count * LOSS_ROW) {
    const size = Math.min((width - 66) / 4, LOSS_ROW - 38);
    const lefts = [2, size + 28, 2 * size + 54, 3 * size + 64];
    return (k) => lefts.map((x) => ({ x, y: 54 + k * LOSS_ROW, width: size, height: size }));
  }
  const pitch = Math.min((width - LOSS_GUTTER + 16) / count, 200);
  const size = Math.min(pitch - 20, (height - 176) / 2);
  const spare = Math.min((height - 176 - 2 * size) / 4.5, 22);
  const [heights, gaps] = [
    [size, size, 34 + 2 * spare, 42],
    [36, 26 + spare, 24 + spare, 8 + spare / 2],
  ];
  return (k) => {
    let bottom = 0;
    return heights.map((tall, lane) => {
      bottom += gaps[lane] + tall;
      return { x: LOSS_GUTTER + k * pitch + (pitch - 20 - size) / 2, y: bottom - tall, width: size, height: tall };
    });
  };
}

/** From the near side of one box to the near side of the other. */
function linkBoxes(pen, from, to, name, colour, isDashed) {
  const isAcross = to.x > from.x;
  const [x, y] = [from.x + from.width / 2, from.y + from.height / 2];
  const ends = isAcross
    ? [
        [from.x + from.width + 3, y],
        [to.x - 3, y],
      ]
    : [
        [x, from.y + from.height + 3],
        [x, to.y - 3],
      ];
  pen.arrow(...ends, { stroke: pen.palette[colour], width: 1.6, head: 7, dashed: isDashed });
  const [middleX, middleY] = [0, 1].map((axis) => (ends[0][axis] + ends[1][axis]) / 2);
  const place = isAcross ? [middleX, middleY - 12] : [middleX + 12, middleY - 1];
  if (name) pen.text(name, ...place, { size: 14, weight: "italic 650", colour: pen.palette[colour] });
}

function drawPolicyBars(pen, { x, y, width, height }, { p, pi }) {
  const [{ palette }, pitch] = [pen, width / p.length];
  pen.box(x, y, width, height, { fill: palette.panel, radius: 3 });
  p.forEach((share, move) => {
    const left = x + move * pitch;
    pen.box(left + 0.15 * pitch, y + height * (1 - share), 0.7 * pitch, height * share, { fill: palette.imagined });
    if (pi[move]) pen.box(left, y + (height - 2.5) * (1 - pi[move]), pitch, 2.5, { fill: palette.real });
  });
}

function drawValueGauge(pen, { x, y, width, height }, { v, z }) {
  const [{ palette }, middle, top] = [pen, x + width / 2, y + (height - 42) / 2 + 2];
  pen.box(x, top, width, 9, { fill: palette.panel, stroke: palette.rule, radius: 3 });
  pen.box(middle, top, (v * width) / 2, 9, { fill: palette.imagined });
  pen.box(middle - 0.5, top, 1, 9, { fill: palette.soft });
  pen.box(middle + (z * width) / 2 - 1.5, top - 3, 3, 15, { fill: palette.real });
  pen.text(`v ${fixed(v, 2, "+")}`, middle, top + 21, { size: 12, weight: 650, colour: palette.imagined });
  pen.text(`z ${fixed(z, 2, "+")}`, middle, top + 35, { size: 12, weight: 650, colour: palette.real });
}

class UnrolledLossScene {
  constructor(player) {
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("One example's loss", LOSS_LINES);
    this.menus = networkMenus(player);
    this.steps = element("section.card.generations");
    this.moves = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "The policy loss, by move" });
    this.movesTitle = element("h2");
    const head = element("div.row.head", {}, this.#cells("move", "target π", "policy p", "−π ln p"));
    fill(player.tools, this.menus.node);
    fill(
      player.side,
      this.box.node,
      this.steps,
      element("section.card.grows.policy-terms", {}, this.movesTitle, head, this.moves),
    );
    this.explain = whenChanged((facts, step) => this.#explain(facts, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 1.6;
  narrowHeight = (width) => (width < LOSS_STACKED_BELOW ? 30 + this.facts.steps.length * LOSS_ROW : 440);

  #cells = (...texts) => texts.map((text) => element("span", {}, text));

  show({ facts }, { step }) {
    Object.assign(this, { facts, step });
    this.menus.show(facts);
    this.explain(facts, step);
    return `Step ${step} of ${facts.steps.length - 1}`;
  }

  #explain(facts, step) {
    const { steps, moveNames, recipe } = facts;
    const { move, player, wrong, p, pi, terms, v, z, policyLoss, valueLoss } = steps[step];
    const rowOf = (each, k) => {
      const losses = [each.valueLoss, each.policyLoss, each.valueLoss + each.policyLoss, each.meanLoss].map((loss) =>
        fixed(loss, 3),
      );
      return element(k === step ? "div.row.focus" : "div.row", {}, this.#cells(k, ...losses));
    };
    fill(
      this.steps,
      element("h2", {}, "Each step", element("span.aside", {}, `training unrolls ${counted(recipe.unroll, "step")}`)),
      element("div.row.head", {}, this.#cells("k", "value loss", "policy loss", "sum", "mean so far")),
      steps.slice(0, step + 1).map(rowOf),
    );
    const byTarget = range(p.length).sort((a, b) => pi[b] - pi[a] || p[b] - p[a]);
    const termOf = (each) => this.#cells(moveNames[each], percent(pi[each]), percent(p[each]), fixed(terms[each], 3));
    fill(this.movesTitle, `The policy loss at step ${step}`);
    fill(
      this.moves,
      byTarget.map((each) => element("div.row", {}, termOf(each))),
    );
    this.box.light({ [step ? "g" : "h"]: "imagined", f: "imagined", loss: "reward" });
    const made = !step
      ? "The representation function encodes the real position."
      : steps[step - 1].isOver
        ? `The game is over, so the dynamics get a random move, ${moveNames[move]}. The targets are a uniform π and the result.`
        : `The dynamics get the move that was played, ${moveNames[move]}, and no board.`;
    this.story.say(
      made,
      " The value is ",
      tinted("imagined", fixed(v, 2, "+")),
      ` for ${playerNames(facts)[player]}, against a target of `,
      tinted("real", fixed(z, 2, "+")),
      `. The probe gets ${wrongWords(wrong)}.`,
    );
    this.story.work(
      formula(`The loss at step ${step}. The decoded board is no part of it.`, [
        ["loss", fixed(valueLoss + policyLoss, 3), "ink"],
        ["="],
        ["("],
        [tex`z`, fixed(z, 3), "real"],
        ["−"],
        [tex`v`, fixed(v, 3), "imagined"],
        [")²"],
        ["+"],
        [tex`-\pi \cdot \ln p`, fixed(policyLoss, 3), "reward"],
      ]),
    );
  }

  draw(pen, width, height) {
    const [{ facts, step }, { palette }] = [this, pen];
    const boxesAt = lossBoxes(facts.steps.length, width, height);
    const isStacked = boxesAt(1)[0].y > boxesAt(0)[0].y;
    boxesAt(0).forEach((box, lane) =>
      LANE_NAMES[lane].forEach((words, at, { length }) => {
        const place = isStacked ? [box.x, 8 + 14 * at] : [2, box.y + box.height / 2 + 15 * (at - (length - 1) / 2)];
        const [weight, colour] = at ? [400, palette.soft] : [650, palette[LANE_COLOURS[lane]]];
        pen.text(words, ...place, { size: 12.5, align: "left", weight, colour, fit: isStacked ? box.width + 6 : 82 });
      }),
    );
    facts.steps.forEach((each, k) => {
      const [real, hidden, policy, value] = boxesAt(k);
      const frameIn = ({ x, y, width: size }) => boardFrame(facts, each.stones, x, y, size);
      const before = facts.steps[k - 1];
      this.#drawHeading(pen, real, k, isStacked);
      drawRealBoard(pen, facts, each.stones, frameIn(real), before?.stones, before?.isOver && "over");
      if (k && !isStacked && !before.isOver) linkBoxes(pen, boxesAt(k - 1)[0], real, "", "real");
      if (k > step) {
        const { x, y, width: wide, height: tall } = frameIn(hidden);
        return pen.box(x, y, wide, tall, { stroke: palette.rule, dashed: true, radius: 6 });
      }
      linkBoxes(pen, k ? boxesAt(k - 1)[1] : real, hidden, k ? "g" : "h", "imagined", k > 0);
      drawDecodedBoard(pen, facts, each.decoded, frameIn(hidden), each.stones);
      linkBoxes(pen, hidden, policy, "f", "imagined");
      drawPolicyBars(pen, policy, each);
      drawValueGauge(pen, value, each);
    });
  }

  #drawHeading(pen, { x, y, width }, k, isStacked) {
    const { move } = this.facts.steps[k];
    const [name, colour] = [k ? this.facts.moveNames[move] : "start", pen.palette[k === this.step ? "accent" : "ink"]];
    if (isStacked) return pen.text(`${k}: ${name}`, x, y - 10, { size: 12.5, weight: 650, colour, align: "left" });
    pen.text(`k = ${k}`, x + width / 2, y - 26, { weight: 650, colour });
    pen.text(name, x + width / 2, y - 11, { size: 12, colour: pen.palette.soft, fit: width + 14 });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, UnrolledLossScene);
