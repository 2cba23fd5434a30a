// Every choice of one descent: each candidate's score as its Q with the exploration bonus stacked on top.
import { element, fill, tinted } from "../dom.js";
import { fixed, whole } from "../numbers.js";
import { moveName, playerName } from "./words.js";

export class CandidateTable {
  /** `point(node)` tells the scene which row the viewer is on. */
  constructor(point) {
    const nodeAt = (event) => Number(event.target.closest("[data-node]")?.dataset.node) || null;
    this.rows = element("div.scroller", {
      tabindex: 0,
      role: "group",
      "aria-label": "Candidates",
      onpointermove: (event) => point(nodeAt(event)),
      onpointerdown: (event) => point(nodeAt(event)),
      onpointerleave: (event) => event.pointerType === "mouse" && point(null),
    });
    const heads = ["move", "N", tinted("accent", "Q"), tinted("reward", "+ bonus"), "score", ""];
    const head = element("div.row.head", {}, heads.map((name) => element("span", {}, name)));
    this.node = element("section.card.grows.candidates", {}, element("h2", {}, "UCB scores"), head, this.rows);
  }

  /** Scrolls to the choice at `depth`, unless the viewer is reading the table. */
  show(moment, depth, focus) {
    const groups = moment.choices.map((candidates, at) => this.#choice(moment, candidates, at, focus));
    const none = "No choice was made: every move gets one try before scores count.";
    fill(this.rows, groups.length ? groups : element("p.empty", {}, none));
    if (depth !== this.depth && !this.rows.matches(":hover")) this.rows.scrollTop = groups[depth]?.offsetTop ?? 0;
    this.depth = depth;
  }

  #choice(moment, candidates, depth, focus) {
    const top = Math.max(...candidates.map((candidate) => candidate.score), 1);
    const percent = (length) => `${(100 * length) / (top + 1)}%`;
    const place = (from, to) => ({ style: { left: percent(from + 1), width: percent(to - from) } });
    const inOrder = candidates.toSorted((a, b) => moment.nodes.move[a.node] - moment.nodes.move[b.node]);
    const rows = inOrder.map(({ node, visits, value, bonus, score }) => {
      const bar = element("span.bar", {}, element("span.value", place(-1, value)), element("span.bonus", place(value, score)));
      const cells = [moveName(moment, node), whole(visits), fixed(value), fixed(bonus), fixed(score, 3)];
      const marks = (moment.path.includes(node) ? ".chosen" : "") + (node === focus ? ".focus" : "");
      return element(`div.row${marks}`, { "data-node": node }, cells.map((text) => element("span", {}, text)), bar);
    });
    const where = depth ? `After ${moveName(moment, moment.path[depth])}` : "At the root";
    return element("div", {}, element("h3", {}, `${where}, ${playerName(moment, moment.nodes.player[moment.path[depth]])} chooses`), rows);
  }
}
