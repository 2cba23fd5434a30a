// How planning converges: the largest change that each sweep makes to any value, on a logarithmic scale.
import { element, tinted } from "../../../player/js/dom.js";
import { figures, range, whole } from "../../../player/js/numbers.js";
import { chartCard } from "../../../player/js/drawing/panels.js";

const SIDE_STYLES = [
  { name: "real world", colour: "real", width: 3 },
  { name: "model", colour: "imagined", width: 2, dashed: true },
];
const DECADES_SHOWN = 5; // a smaller change is drawn on the line marked 0
const AXIS_LEFT = 40;

export class ConvergencePanel {
  constructor(player) {
    const key = SIDE_STYLES.map(({ name, colour, dashed }) => tinted(colour, dashed ? " - - " : "— ", name));
    this.card = chartCard(player, "Largest change in a value", element("span.aside", {}, key));
    this.node = this.card.node;
    this.node.classList.add("convergence");
  }

  show({ changes0, changes1 }, step) {
    Object.assign(this, { step, sides: [changes0.largest, changes1.largest] });
    const now = this.sides.map(
      (changes, side) => `${figures(changes[step - 1] ?? 0)} on the ${SIDE_STYLES[side].name}`,
    );
    this.card.canvas.setAttribute("aria-label", `The largest change in this sweep is ${now.join(" and ")}.`);
  }

  draw(pen) {
    this.card.draw(pen, (...room) => this.#paint(...room));
  }

  #paint(pen, width, height) {
    const [{ palette }, { sides, step }] = [pen, this];
    const sweeps = Math.max(...sides.map((changes) => changes.length));
    const largest = Math.max(...sides.map((changes) => changes.reduce((most, each) => Math.max(most, each), 0)));
    const [power, top, bottom] = [Math.ceil(Math.log10(largest || 1) - 1e-6), 7, height - 20];
    const x = (sweep) => AXIS_LEFT + 4 + ((width - AXIS_LEFT - 12) * (sweep - 1)) / Math.max(sweeps - 1, 1);
    const y = (change) => top + (bottom - top) * Math.min((power - Math.log10(change)) / DECADES_SHOWN, 1);
    const small = { size: 11, colour: palette.soft };

    const decades = bottom - top < 75 ? [0, 2] : range(DECADES_SHOWN);
    for (const change of [...decades.map((down) => 10 ** (power - down)), 0]) {
      const ends = [AXIS_LEFT, width].map((across) => [across, y(change)]);
      pen.path(ends, { stroke: palette.rule, alpha: change ? 0.5 : 1 });
      pen.text(change ? figures(change, 1) : "≈ 0", AXIS_LEFT - 4, y(change), { ...small, align: "right", fit: 36 });
    }
    pen.text("1", x(1), height - 7, small);
    if (sweeps > 1) pen.text(whole(sweeps), width - 3, height - 7, { ...small, align: "right" });
    pen.text("sweep", (AXIS_LEFT + width) / 2, height - 7, small);

    sides.forEach((changes, side) => {
      const { colour, width: thickness, dashed } = SIDE_STYLES[side];
      const style = { stroke: palette[colour], width: thickness, dashed };
      const points = Array.from(changes, (change, at) => [x(at + 1), y(change)]);
      const past = points.slice(0, step);
      const under = (line) => [[x(1), bottom], ...line, [x(Math.max(line.length, 1)), bottom]];
      for (const line of [points, past]) pen.path(under(line), { fill: palette[colour], alpha: 0.07 });
      pen.path(points, { ...style, alpha: 0.3 });
      pen.path(past, style);
      if (past.length) pen.disc(...past.at(-1), 2 + thickness, { fill: palette[colour] });
    });
  }
}
