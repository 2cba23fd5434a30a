// The whole run so far: each episode's return as it adds up, with where the agent explored and was refitted.
import { element } from "../../../player/js/dom.js";
import { whole } from "../../../player/js/numbers.js";
import { chartCard } from "../../../player/js/drawing/panels.js";
import { drawEnding, returnText } from "../../shared/control/scenes/portrait.js";

const LISTED_EPISODES = 10; // for a screen reader
const [FEWEST_STEPS, ROOM_AHEAD] = [10, 1.25]; // the axis grows with the run, so that its start fills the card too

export class ReturnsPanel {
  constructor(player) {
    this.key = element("span.aside");
    this.card = chartCard(player, "Return so far", this.key);
    this.node = this.card.node;
  }

  describe({ episodes, facts }) {
    const listed = episodes
      .slice(-LISTED_EPISODES)
      .map(({ name, total, isUnderWay }) => `${isUnderWay ? "under way" : name}: ${returnText(total)}`);
    this.card.canvas.setAttribute("aria-label", `Return of each episode. ${listed.join("; ")}`);
    const key = [facts.explores && "shaded: exploring", facts.realSteps && "▲ a fit"].filter(Boolean).join(" · ");
    if (this.key.textContent !== key) this.key.textContent = key;
  }

  draw(pen, moment) {
    this.card.draw(pen, (...room) => this.#paint(moment, ...room));
  }

  #paint({ facts, tables, episodes, done }, pen, width, height) {
    const { palette } = pen;
    const { total, explored, terminated } = tables.steps;
    const [low, high] = [Math.min, Math.max].map((extreme) => extreme(0, ...total.subarray(0, done)));
    const [top, bottom] = [high > 0 ? 16 : 6, height - 21];
    const steps = Math.min(Math.max(ROOM_AHEAD * done, FEWEST_STEPS), Math.max(facts.usualSteps, done));
    const floor = bottom - (low < 0 ? 16 : 0);
    const x = (step) => 12 + ((width - 18) * step) / steps;
    const y = (value) => top + ((floor - top) * (high - value)) / (high - low || 1);
    const line = (from, to, style) => pen.path([from, to], style);
    const small = { size: 11, colour: palette.soft };

    for (let row = 0, from = 0; row < done; row++) {
      if (!explored[row]) from = row + 1;
      else if (row + 1 === done || !explored[row + 1])
        pen.box(x(from), 0, x(row + 1) - x(from), bottom, { fill: palette.shade(-0.22).fill });
    }
    line([x(0), y(0)], [x(steps), y(0)], { stroke: palette.rule });
    line([x(0), bottom], [x(steps), bottom], { stroke: palette.rule });
    pen.text("0", 4, y(0), small);
    if (!done) pen.text("No real step has been taken yet.", width / 2, bottom / 2, { ...small, size: 13 });
    const isTestInView = x(facts.realSteps) + 28 < width;
    if (!isTestInView) {
      const words = `${whole(Math.min(done, facts.realSteps))} of ${whole(facts.realSteps)} real steps`;
      pen.text(words, Math.max(x(done), 120), height - 6, { ...small, align: "right" });
    } else if (facts.realSteps) {
      line([x(facts.realSteps), 0], [x(facts.realSteps), height], { stroke: palette.soft });
      const words = `${whole(facts.realSteps)} real steps`;
      pen.text(words, x(facts.realSteps) - 5, height - 6, { ...small, align: "right", fit: x(facts.realSteps) - 6 });
    }
    if (isTestInView) pen.text("test", x(facts.realSteps) + 5, height - 6, { ...small, align: "left" });
    for (const step of facts.fits.filter((step) => step <= done)) {
      const corners = [-3.5, 0, 3.5].map((aside) => [x(step) + aside, bottom + (aside ? 7 : 1)]);
      pen.path(corners, { closed: true, fill: palette.accent });
    }

    let room = width; // the latest episode is labelled first, and an earlier one only where it fits
    for (const { start, last, total: sum } of episodes.toReversed()) {
      const points = Array.from(total.subarray(start - 1, last), (value, at) => [x(start + at), y(value)]);
      pen.path([[x(start - 1), y(0)], ...points], { stroke: palette.real, width: 2 });
      if (terminated[last - 1]) drawEnding(pen, points.at(-1));
      else pen.disc(...points.at(-1), 2.5, { fill: palette.real });
      const words = returnText(sum);
      const reach = 3.6 * words.length;
      const middle = Math.min(Math.max(x(last), reach + 10), width - reach);
      if (middle + reach > room) continue;
      const isBelow = sum < 0 || high === 0;
      pen.text(words, middle, y(sum) + (isBelow ? 11 : -10), { size: 12, weight: 650, halo: palette.page });
      room = middle - reach - 3;
    }
  }
}
