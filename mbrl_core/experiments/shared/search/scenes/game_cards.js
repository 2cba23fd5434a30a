// The cards beside a game: the search's last decision, the moves so far, and Go's count.
import { element } from "../../../../player/js/dom.js";
import { counted, figures, percent, whole } from "../../../../player/js/numbers.js";
import { formula } from "../../../../player/js/drawing/panels.js";
import { playerNames } from "./board.js";
import { valueText } from "./position.js";

const gameCard = (kind, title, ...body) => element(`section.card.${kind}`, {}, element("h2", {}, title), body);
const gameRow = (kind, texts, bar) =>
  element(
    `div.row${kind}`,
    {},
    texts.map((text) => element("span", {}, text)),
    bar,
  );

export function goCountCard({ count: { black, white, komi, whiteTotal }, legal }) {
  const [, sum] = formula("", [
    ["Black's area", whole(black), "ink"],
    ["\u00a0", "against"],
    ["White's area", whole(white)],
    ["+"],
    ["komi", figures(komi)],
    ["="],
    ["total", whole(whiteTotal), "ink"],
  ]);
  const rule =
    "Area is stones and surrounded points. Every stone counts as alive, so capture dead ones before passing.";
  const title = legal.length ? "The count, if two passes ended the game now" : "The final count";
  return gameCard("go-count", title, sum, element("p.note", {}, rule));
}

/** A row for each leading move, one for all the others, and their total. */
function visitRows(facts, names, { visits, values, priors, move, leaders, others, total }) {
  const row = (kind, texts, bar) => gameRow(kind, texts.slice(0, facts.puct ? 4 : 3), bar);
  const bar = (count, colour) => {
    const width = `${(100 * count) / Math.max(...visits, others.visits)}%`;
    return element("span.bar", {}, element("span.solid", { style: { left: "0", width, color: `var(--${colour})` } }));
  };
  const ofMove = (each) => {
    const value = visits[each] ? valueText(facts, values[each]) : "untried";
    const texts = [names[each], whole(visits[each]), value, percent(priors[each])];
    return row(
      each === move ? ".move.chosen" : ".move",
      texts,
      bar(visits[each], each === move ? "selection" : "soft"),
    );
  };
  const ofOthers = [counted(others.count, "other"), whole(others.visits), "", percent(others.prior)];
  return [
    row(".head", ["move", "visits", "Q", "prior"]),
    leaders.map(ofMove),
    others.count > 0 && row(".move", ofOthers, bar(others.visits, "soft")),
    row(".total", ["in all", whole(total)]),
  ];
}

export function searchCard(facts, { searchStep, whyNoSearch }) {
  if (searchStep === null) return gameCard("thought", "The search's last move", element("p.empty", {}, whyNoSearch));
  const { result, player, moveNames = facts.moveNames } = facts.frames[searchStep];
  const reused = result.reused ? `, and ${counted(result.reused, "visit")} kept from the last turn's tree` : "";
  const whose = facts.world
    ? "the discounted return"
    : `for ${playerNames(facts)[player]}${facts.hasOwnScale ? "" : ", from −1 to +1"}`;
  return gameCard(
    facts.puct ? "thought.has-priors" : "thought",
    `The search for move ${searchStep + 1}`,
    element("p.note", {}, result.description),
    visitRows(facts, moveNames, result),
    element("p.note", {}, `From ${counted(result.simulations, "simulation")}${reused}. Q is ${whose}.`),
  );
}

export function movesCard(facts, step) {
  const { frames } = facts;
  const rows = frames.slice(1, step + 1).map(({ last }, at) => {
    const effort = frames[at].result ? `, ${counted(frames[at].result.simulations, "simulation")}` : "";
    const texts = [
      at + 1,
      playerNames(facts)[last.player],
      last.name + (last.isSlip ? ", slips" : ""),
      (last.by ?? "Set up") + effort,
    ];
    return gameRow(at + 1 === step ? ".focus" : "", texts);
  });
  const list = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "Moves" }, rows);
  return {
    node: gameCard("fits.game-moves", "The moves so far", rows.length ? list : element("p.empty", {}, "None yet.")),
    scrollToStep: () => (list.scrollTop = list.scrollHeight),
  };
}
