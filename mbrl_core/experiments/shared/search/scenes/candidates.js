// Every choice of one descent: each candidate's score as its Q with the exploration bonus stacked on top.
// Above them, the moves of the node that the viewer has selected, and the root's exact values.
// The N in each section's title is the sum of the N in its rows.
import { element, fill, tinted, whenDifferent } from "../../../../player/js/dom.js";
import { explained } from "../../../../player/js/glossary.js";
import { percent, whole } from "../../../../player/js/numbers.js";
import { hasOwnScale } from "./board.js";
import { valueText } from "./position.js";
import { lineWords, moveName, playerName, scoreText } from "./words.js";

const MOST_ROWS = 12; // of one choice; in Go the rest share a row

const tableRow = (marks, node, cells, bar) =>
  element(
    `div.row${marks}`,
    { "data-node": node },
    cells.map((text, at) => element("span", { title: at === 0 && text.length > 12 && text }, text)),
    bar,
  );
const section = (title, visits, ...rows) =>
  element("div.group", {}, element("h3", {}, `${title}: N = ${whole(visits)}`), rows);
const restRow = (name, count, why) => tableRow(".rest", undefined, [name, count], element("span.wide", {}, why));

/** [name, count, why] for those of a node's visits that went to none of the `listed` children. */
export function otherVisits(moment, node, listed, visitsOf) {
  const unlisted = moment.children[node].filter((child) => visitsOf(child) && !listed.includes(child));
  const firstVisit = moment.nodes.inherited[node]
    ? "its first visit, in the last turn"
    : "its first visit, as a new leaf";
  return [
    [`${unlisted.length} more`, unlisted.reduce((sum, child) => sum + visitsOf(child), 0), "left out of this list"],
    ["not drawn", moment.nodes.undrawn[node], "too few visits to keep for drawing"],
    ["itself", moment.ownVisits(node, visitsOf(node)), moment.endingOf(node) || firstVisit],
  ].filter(([, count]) => count);
}

function otherRows(moment, node, listed, visitsOf) {
  const rows = otherVisits(moment, node, listed, visitsOf).map(([name, count, why]) =>
    restRow(name, whole(count), why),
  );
  const unlisted = 1 - listed.reduce((sum, child) => sum + moment.nodes.prior[child], 0);
  if (moment.nodes.isChance[node] && listed.length && unlisted >= 0.005)
    rows.push(restRow("", "", `other outcomes have probability ${percent(unlisted)}`));
  return rows;
}

function placeWords(moment, node) {
  if (node === 0) return "At the root";
  return `${moment.isOutcome(node) && moment.facts.world ? "At" : "After"} ${moveName(moment, node)}`;
}

function asideWords(moment, node) {
  if (!moment.isOutcome(node)) return `for ${moment.viewpointOf(node)}`;
  return `${moment.nodes.isSlip[node] ? "slip, " : ""}probability ${percent(moment.nodes.prior[node])}`;
}

/** The best few, in the order of their moves. */
function leading(moment, items, nodeOf, rank) {
  const kept = items.toSorted((a, b) => rank(b) - rank(a) || 0).slice(0, MOST_ROWS);
  return kept.sort((a, b) => moment.nodes.move[nodeOf(a)] - moment.nodes.move[nodeOf(b)]);
}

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
    this.node = element("section.card.fits.candidates");
    this.head = whenDifferent((isPuct, isOwn) => this.#head(isPuct, isOwn));
  }

  /** Of a user's own score, the bonus is whatever it adds to Q. */
  #head(isPuct, isOwn) {
    const [q, bonus] = [tinted("accent", explained("Q")), tinted("reward", explained(isPuct ? "+ U" : "+ bonus"))];
    const heads = isPuct
      ? ["move", "N", tinted("imagined", explained("P")), q, bonus, ""]
      : ["move", "N", q, bonus, "score", ""];
    const head = element(
      "div.row.head",
      {},
      heads.map((name) => element("span", {}, explained(name))),
    );
    fill(
      this.node,
      element(
        "h2",
        {},
        isOwn ? "Your scores" : isPuct ? "PUCT scores" : "UCB scores",
        element("span.aside", {}, "a tick marks 0"),
      ),
      head,
      this.rows,
    );
  }

  /** Scrolls to the choice at `depth`, unless the viewer is reading the table. `moves` lead to the selected node. */
  show(moment, depth, focus, moves) {
    const { truth, lacksTruth, puct } = moment.facts;
    this.head(Boolean(puct), Boolean(moment.own.score));
    this.node.classList.toggle("has-names", Boolean(moment.names));
    const groups = moment.path.slice(0, -1).map((node, at) => {
      if (moment.nodes.isChance[node]) return this.#draw(moment, at, focus);
      return moment.choices[at] && this.#choice(moment, moment.choices[at], at, focus);
    });
    const isUntried = !puct && moment.path.length > 0;
    fill(
      this.rows,
      moves && this.#selected(moment, moment.nodeAt(moves), focus),
      truth && this.#exact(moment, focus),
      lacksTruth && element("p.empty", {}, "Too many positions lie ahead for exact values. Try nearer the end."),
      groups.some(Boolean)
        ? groups
        : element(
            "p.empty",
            {},
            isUntried ? "No choice was made: every move gets one try before scores count." : "No choice has been made.",
          ),
    );
    // A node that has just been selected is at the top.
    const wanted = moves ? String(moves) : depth;
    if (wanted !== this.scrolledTo && !this.rows.matches(":hover"))
      this.rows.scrollTop = depth && !moves ? (groups[depth]?.offsetTop ?? 0) : 0;
    this.scrolledTo = wanted;
  }

  /** Rows of N and Q for the most visited of `children`, and then rows for the rest of the parent's N. */
  #standing(moment, parent, children, { focus, aside, chosen = null, before = false }) {
    const visitsOf = (node) => (before ? moment.visitsBefore(node) : moment.visits[node]);
    const valueOf = (node) => (before ? moment.valueBefore(node) : moment.value[node]);
    const listed = leading(
      moment,
      children,
      (node) => node,
      (node) => (node === chosen ? Infinity : visitsOf(node)),
    );
    const rows = listed.map((node) => {
      const cells = [
        moveName(moment, node),
        whole(visitsOf(node)),
        ...(moment.facts.puct ? [percent(moment.nodes.prior[node])] : []),
        visitsOf(node) ? valueText(moment.facts, valueOf(node)) : "",
      ];
      const marks = (node === chosen ? ".chosen" : "") + (node === focus ? ".focus" : "");
      return tableRow(marks, node, cells, element("span.wide", {}, aside(node)));
    });
    return [rows, otherRows(moment, parent, listed, visitsOf)];
  }

  #selected(moment, node, focus) {
    if (node === null)
      return element("p.empty", {}, "The selected node has no visits yet, or too few to be kept for drawing.");
    if (!moment.visits[node]) return element("p.empty", {}, "The selected node has no visits yet.");
    const children = moment.children[node].filter((child) => moment.visits[child]);
    const [line, inherited] = [moment.bestLineFrom(node), moment.nodes.inherited[node]];
    const notes = [
      inherited && `The last turn's search gave it ${whole(inherited)} of these visits.`,
      line.length > 2 && `The most visited line from here is ${lineWords(moment, line.slice(0, 4))}.`,
    ].filter(Boolean);
    return section(
      "The selected node, now",
      moment.visits[node],
      this.#standing(moment, node, children, { focus, aside: (child) => asideWords(moment, child) }),
      notes.length > 0 && element("p.note", {}, notes.join(" ")),
    );
  }

  #exact(moment, focus) {
    const aside = (node) => `exact: ${moment.facts.truth[moment.nodes.move[node]]}`;
    const rows = this.#standing(moment, 0, moment.childrenOf(0), { focus, aside });
    return section("The root now, against exact values", moment.visits[0], rows);
  }

  #draw(moment, depth, focus) {
    const [node, chosen] = moment.path.slice(depth);
    const outcomes = moment.children[node].filter((child) => moment.visitsBefore(child) || child === chosen);
    const aside = (child) => asideWords(moment, child);
    const rows = this.#standing(moment, node, outcomes, { focus, aside, chosen, before: true });
    const whose = moment.facts.world ? "" : ` (Q for ${moment.viewpointOf(chosen)})`;
    return section(`${placeWords(moment, node)}, chance draws${whose}`, moment.visitsBefore(node), rows);
  }

  #choice(moment, all, depth, focus) {
    const candidates = leading(
      moment,
      all,
      ({ node }) => node,
      ({ node, score }) => (moment.path.includes(node) ? 2e30 : Math.min(score, 1e30)),
    );
    const finite = candidates.filter(({ score }) => Number.isFinite(score));
    const isScaled = hasOwnScale(moment.facts);
    const floor = Math.min(isScaled ? 0 : -1, ...finite.map(({ value, score }) => Math.min(value, score)));
    const top = Math.max(...finite.map(({ score }) => score), isScaled ? floor + 1e-30 : 1);
    const share = (length) => `${(100 * length) / (top - floor)}%`;
    const place = (from, to) => ({ style: { left: share(from - floor), width: share(Math.min(to, top) - from) } });
    // With two figures, a world's large Q and bonus would not seem to add up to their score.
    const places = isScaled && finite.some(({ score }) => Math.abs(score) >= 1) ? 3 : 2;
    const rows = candidates.map(({ node, visits, value, bonus, score }) => {
      const bar = element(
        "span.bar",
        {},
        element("span.value", place(floor, Math.max(Math.min(value, score), floor))),
        score > value && element("span.bonus", place(value, score)),
        floor < 0 && element("span.tick", { style: { left: share(-floor) } }),
      );
      const numbers = moment.facts.puct
        ? [percent(moment.nodes.prior[node]), valueText(moment.facts, value), scoreText(moment.facts, bonus)]
        : visits
          ? [
              valueText(moment.facts, value, places),
              scoreText(moment.facts, bonus, places),
              scoreText(moment.facts, score, 3),
            ]
          : ["", "∞", "∞"];
      const marks = (moment.path.includes(node) ? ".chosen" : "") + (node === focus ? ".focus" : "");
      return tableRow(marks, node, [moveName(moment, node), whole(visits), ...numbers], bar);
    });
    const parent = moment.path[depth];
    const listed = candidates.map(({ node }) => node);
    const among = all.length > listed.length ? ` (the best ${listed.length} of ${all.length})` : "";
    return section(
      `${placeWords(moment, parent)}, ${playerName(moment, moment.nodes.player[parent])} chooses${among}`,
      moment.visitsBefore(parent),
      rows,
      otherRows(moment, parent, listed, (node) => moment.visitsBefore(node)),
    );
  }
}
