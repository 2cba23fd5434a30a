// The return that the model promises for the actor, beside the return that the actor really gets.
import { element } from "../../../player/js/dom.js";
import { range, whole } from "../../../player/js/numbers.js";
import { chartCard } from "../../../player/js/drawing/panels.js";
import { returnText } from "../../shared/control/scenes/portrait.js";

const LINES = [
  ["promised", "imagined"],
  ["real", "real"],
];

/** The first of 1, 2, 5, 10, 20 and so on that is no smaller. */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((digit) => digit * power >= least);
}

export class PromisePanel {
  constructor(player) {
    this.aside = element("span.aside");
    this.card = chartCard(player, "Promised and real return", this.aside);
    this.node = this.card.node;
    this.node.classList.add("promise");
  }

  describe({ facts, evaluations }) {
    const latest = evaluations.at(-1);
    const numbers = latest ? LINES.map(([name]) => `${name} ${returnText(latest[name])}`).join(", ") : "none yet";
    this.card.canvas.setAttribute("aria-label", `The actor's latest evaluation: ${numbers}.`);
    const aside = `mean of ${facts.evaluationEpisodes} episodes`;
    if (this.aside.textContent !== aside) this.aside.textContent = aside;
  }

  draw(pen, moment) {
    this.card.draw(pen, (...room) => this.#paint(moment, ...room));
  }

  /** The axis grows with the run, so that the lines always fill the card. */
  #paint({ facts, evaluations, batches, step }, pen, width, height) {
    const { palette } = pen;
    const small = { size: 11, colour: palette.soft };
    const [left, right, top, bottom] = [42, width - 66, 10, height - 20];
    const values = evaluations.flatMap(({ promised, real }) => [promised, real]);
    const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
    const tick = roundStep((most - least) / 4 || 1);
    const [low, high] = [tick * Math.floor(least / tick), tick * Math.ceil(most / tick)];
    const x = (count) => left + ((right - left) * count) / Math.max(batches, 1);
    const y = (value) => top + ((bottom - 6 - top) * (high - value)) / (high - low || 1);
    const rule = (from, to) => pen.path([from, to], { stroke: palette.rule });

    rule([left, bottom], [right, bottom]);
    pen.text("0", left, height - 8, small);
    pen.text(`${whole(batches * facts.batchSteps)} imagined steps`, right + 40, height - 8, {
      ...small,
      align: "right",
    });
    if (!evaluations.length) {
      const [words, style] = [
        ["Each evaluation runs the actor for whole", "episodes, in the model and in the real world."],
        { ...small, size: 13 },
      ];
      return words.forEach((line, at) => pen.text(line, width / 2, bottom / 2 - 9 + 18 * at, style));
    }
    for (const value of range(Math.round((high - low) / tick) + 1).map((at) => low + at * tick)) {
      rule([left, y(value)], [right, y(value)]);
      pen.text(returnText(value), left - 5, y(value), { ...small, align: "right" });
    }
    if (step > facts.realSteps) {
      const across = x(facts.batchesWhileActing);
      pen.path(
        [top, bottom].map((down) => [across, down]),
        { stroke: palette.soft },
      );
      const isLate = across > (left + right) / 2;
      const style = { ...small, align: isLate ? "right" : "left", halo: palette.page };
      pen.text("last real step", across + (isLate ? -4 : 4), top + 8, style);
    }

    const path = (name) => evaluations.map((each) => [x(each.batches), y(each[name])]);
    pen.path([...path("promised"), ...path("real").reverse()], { closed: true, fill: palette.imagined, alpha: 0.1 });
    const latest = evaluations.at(-1);
    const middle = Math.min(Math.max((y(latest.promised) + y(latest.real)) / 2, 30), bottom - 28);
    for (const [name, colour] of LINES) {
      const [points, stroke, isImagined] = [path(name), palette[colour], name === "promised"];
      pen.path(points, { stroke, width: 2.2, dashed: isImagined });
      for (const point of points)
        pen.disc(...point, 3, { stroke, width: 1.5, fill: isImagined ? palette.page : stroke });
      // The two labels keep apart, with the higher return on top.
      const isAbove = isImagined === latest.promised >= latest.real;
      const wanted = Math.min(Math.max(y(latest[name]), 15), bottom - 13);
      const down = isAbove ? Math.min(wanted, middle - 15) : Math.max(wanted, middle + 15);
      pen.text(name, right + 9, down - 7, { size: 12, colour: stroke, align: "left" });
      pen.text(returnText(latest[name]), right + 9, down + 7, { size: 14, weight: 650, colour: stroke, align: "left" });
    }
  }
}
