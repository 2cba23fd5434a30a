// The table of one choice: each candidate's score as its Q with the exploration bonus stacked on top.
import { segments } from "../controls.js";
import { element, fill, tinted } from "../dom.js";
import { fixed, whole } from "../numbers.js";
import { moveName, playerName } from "./words.js";

export class CandidateTable {
  /** `point(node)` and `pick(depth)` tell the scene which row and which choice the viewer wants. */
  constructor(point, pick) {
    this.pick = pick;
    this.title = element("h2");
    const nodeAt = (event) => Number(event.target.closest("[data-node]")?.dataset.node) || null;
    this.rows = element("div.scroller", {
      tabindex: 0,
      role: "group",
      "aria-label": "Candidates",
      onpointermove: (event) => point(nodeAt(event)),
      onpointerdown: (event) => point(nodeAt(event)),
      onpointerleave: (event) => event.pointerType === "mouse" && point(null),
    });
    this.depths = element("div.depths");
    const heads = ["move", "N", tinted("accent", "Q"), tinted("reward", "+ bonus"), "score", ""].map((name) => element("span", {}, name));
    this.node = element("section.card.grows.candidates", {}, this.title, this.depths, element("div.row.head", {}, heads), this.rows);
  }

  showDepths(moment, depth) {
    const options = moment.choices.map((_, at) => [at, at ? String(at) : "root"]);
    fill(this.depths, options.length > 0 && ["Choice at depth", segments("Depth", options, () => depth, this.pick).node]);
  }

  show(moment, depth, focus) {
    const candidates = moment.choices[depth];
    const whose = candidates && element("span.aside", {}, `as ${playerName(moment, moment.nodes.player[moment.path[depth]])} saw them`);
    fill(this.title, "UCB scores", whose);
    if (!candidates) return fill(this.rows, element("p.empty", {}, "No choice was made: every move gets one try before scores count."));
    const top = Math.max(...candidates.map((candidate) => candidate.score), 1);
    const place = (from, to) => ({ style: { left: `${(100 * (from + 1)) / (top + 1)}%`, width: `${(100 * (to - from)) / (top + 1)}%` } });
    const inOrder = candidates.toSorted((a, b) => moment.nodes.move[a.node] - moment.nodes.move[b.node]);
    const rows = inOrder.map(({ node, visits, value, bonus, score }) => {
      const bar = element("span.bar", {}, element("span.value", place(-1, value)), element("span.bonus", place(value, score)));
      const cells = [moveName(moment, node), whole(visits), fixed(value), fixed(bonus), fixed(score, 3)];
      const marks = (moment.path.includes(node) ? ".chosen" : "") + (node === focus ? ".focus" : "");
      return element(`div.row${marks}`, { "data-node": node }, cells.map((text) => element("span", {}, text)), bar);
    });
    fill(this.rows, rows);
  }
}
