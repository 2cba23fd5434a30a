// Every choice of one descent: each candidate's score as its Q with the exploration bonus stacked on top.
// Above them, the moves of the node that the viewer has selected, and the root's exact values.
import { element, fill, tinted } from "../dom.js";
import { explained } from "../glossary.js";
import { fixed, percent, whole } from "../numbers.js";
import { CHANCE } from "./moment.js";
import { moveName, playerName, valueText } from "./words.js";

const MOST_ROWS = 12; // of one choice; in Go the rest are left out

const tableRow = (marks, node, cells, bar) =>
  element(
    `div.row${marks}`,
    { "data-node": node },
    cells.map((text) => element("span", {}, text)),
    bar,
  );
const section = (title, rows) => element("div", {}, element("h3", {}, title), rows);

/** The best few, in the order of their moves. */
function leading(moment, items, nodeOf, rank) {
  const kept = items.toSorted((a, b) => rank(b) - rank(a) || 0).slice(0, MOST_ROWS);
  return kept.sort((a, b) => moment.nodes.move[nodeOf(a)] - moment.nodes.move[nodeOf(b)]);
}

export class CandidateTable {
  /** `point(node)` tells the scene which row the viewer is on. */
  constructor(point, isGuided) {
    const nodeAt = (event) => Number(event.target.closest("[data-node]")?.dataset.node) || null;
    this.rows = element("div.scroller", {
      tabindex: 0,
      role: "group",
      "aria-label": "Candidates",
      onpointermove: (event) => point(nodeAt(event)),
      onpointerdown: (event) => point(nodeAt(event)),
      onpointerleave: (event) => event.pointerType === "mouse" && point(null),
    });
    const [q, bonus] = [tinted("accent", explained("Q")), tinted("reward", explained(isGuided ? "+ U" : "+ bonus"))];
    const heads = isGuided
      ? ["move", "N", tinted("imagined", explained("P")), q, bonus, ""]
      : ["move", "N", q, bonus, "score", ""];
    const head = element(
      "div.row.head",
      {},
      heads.map((name) => element("span", {}, explained(name))),
    );
    this.node = element(
      "section.card.grows.candidates",
      {},
      element("h2", {}, isGuided ? "PUCT scores" : "UCB scores", element("span.aside", {}, "| marks 0")),
      head,
      this.rows,
    );
  }

  /** Scrolls to the choice at `depth`, unless the viewer is reading the table. */
  show(moment, depth, focus, selected) {
    const { truth, lacksTruth } = moment.facts;
    const groups = moment.choices.map((candidates, at) => this.#choice(moment, candidates, at, focus));
    fill(
      this.rows,
      selected !== null && this.#standing(moment, selected, "Below the selected node, now", focus),
      truth && this.#standing(moment, 0, "At the root now, against exact values", focus, truth),
      lacksTruth && element("p.empty", {}, "Too many positions lie ahead for exact values. Try nearer the end."),
      groups.length
        ? groups
        : element(
            "p.empty",
            {},
            moment.facts.guided
              ? "No choice has been made."
              : "No choice was made: every move gets one try before scores count.",
          ),
    );
    if (depth !== this.depth && !this.rows.matches(":hover"))
      this.rows.scrollTop = depth ? (groups[depth]?.offsetTop ?? 0) : 0;
    this.depth = depth;
  }

  #standing(moment, parent, title, focus, truth) {
    const children = leading(
      moment,
      moment.children[parent].filter((node) => moment.visits[node]),
      (node) => node,
      (node) => moment.visits[node],
    );
    const aside = (node) => {
      const exact = truth?.[moment.nodes.move[node]];
      if (truth)
        return `exact: ${moment.facts.world ? valueText(moment.facts, exact, 3) : ["loses", "draws", "wins"][exact + 1]}`;
      return moment.moverOf(node) === CHANCE
        ? `odds ${Math.round(100 * moment.nodes.prior[node])}%`
        : `for ${moment.viewpointOf(node)}`;
    };
    const cells = (node) => [
      moveName(moment, node),
      whole(moment.visits[node]),
      ...(moment.facts.guided ? [percent(moment.nodes.prior[node])] : []),
      valueText(moment.facts, moment.value[node]),
    ];
    const rows = children.map((node) =>
      tableRow(node === focus ? ".focus" : "", node, cells(node), element("span.wide", {}, aside(node))),
    );
    return section(title, rows.length ? rows : element("p.empty", {}, "Nothing has been tried here."));
  }

  #choice(moment, all, depth, focus) {
    const candidates = leading(
      moment,
      all,
      ({ node }) => node,
      ({ node, score }) => (moment.path.includes(node) ? 2e30 : Math.min(score, 1e30)),
    );
    const finite = candidates.filter(({ score }) => score < Infinity);
    const floor = moment.facts.world ? Math.min(0, ...finite.map(({ value }) => value)) : -1;
    const top = Math.max(...finite.map(({ score }) => score), moment.facts.world ? floor + 1e-30 : 1);
    const share = (length) => `${(100 * length) / (top - floor)}%`;
    const place = (from, to) => ({ style: { left: share(from - floor), width: share(Math.min(to, top) - from) } });
    const rows = candidates.map(({ node, visits, value, bonus, score }) => {
      const bar = element(
        "span.bar",
        {},
        element("span.value", place(floor, value)),
        element("span.bonus", place(value, score)),
        floor < 0 && element("span.tick", { style: { left: share(-floor) } }),
      );
      const numbers = moment.facts.guided
        ? [percent(moment.nodes.prior[node]), fixed(value), fixed(bonus)]
        : visits
          ? [valueText(moment.facts, value), valueText(moment.facts, bonus), valueText(moment.facts, score, 3)]
          : ["", "∞", "∞"];
      const marks = (moment.path.includes(node) ? ".chosen" : "") + (node === focus ? ".focus" : "");
      return tableRow(marks, node, [moveName(moment, node), whole(visits), ...numbers], bar);
    });
    const isArrival = depth && moment.moverOf(moment.path[depth]) === CHANCE;
    const where = depth ? `${isArrival ? "At" : "After"} ${moveName(moment, moment.path[depth])}` : "At the root";
    const among = all.length > candidates.length ? ` (the best ${candidates.length} of ${all.length})` : "";
    return section(`${where}, ${playerName(moment, moment.nodes.player[moment.path[depth]])} chooses${among}`, rows);
  }
}
