// The position being decided: its board with a number on each move, and the ways of changing it.
import { element, fill, whenDifferent } from "../../../../player/js/dom.js";
import { figures, fixed, signed } from "../../../../player/js/numbers.js";
import { isInside } from "../../../../player/js/drawing/pen.js";
import { drawBoard, drawCross, hasOwnScale, playerNames, stateOf } from "./board.js";

const STEPS = {
  up: [0, -1],
  right: [1, 0],
  down: [0, 1],
  left: [-1, 0],
  north: [0, -1],
  east: [1, 0],
  south: [0, 1],
  west: [-1, 0],
};

const MOST_BUTTON_LETTERS = 28; // of all a text game's moves together; more go into a menu
const DOUBLE_CLICK_MILLISECONDS = 500;

/** Tells whether a click on a move is a double click's second half. The search has often replied by then. */
export function doubleClickGuard() {
  let last = {};
  return (move, event) => {
    const time = event?.timeStamp ?? performance.now();
    if (move === last.move && time - last.time < DOUBLE_CLICK_MILLISECONDS) return true;
    last = { move, time };
    return false;
  };
}

export const valueText = (facts, value, places = 2) =>
  hasOwnScale(facts) ? figures(value, places) : fixed(value, places);

export function endingWords(facts, { reward, score }) {
  if (facts.hasOwnScale) return `The game is over, with a result of ${signed(reward)} for ${playerNames(facts)[0]}`;
  if (facts.world) return `The episode is over, with total reward ${signed(reward)}`;
  return reward === 0
    ? "The game is drawn"
    : `${playerNames(facts)[reward > 0 ? 0 : 1]} has won${score ? ` by ${Math.abs(score)}` : ""}`;
}

/** Where a move shows on the board, if it has a place there. */
function placeOfMove(facts, stones, frame, move) {
  if (!facts.world) {
    const cell = facts.cellMoves.findLastIndex((each, at) => each === move && !stones[at]);
    return cell < 0 ? null : frame.centre(cell);
  }
  const step = STEPS[facts.moveNames[move]];
  return step && frame.centre(stateOf(stones)).map((value, axis) => value + step[axis] * Math.max(frame.cell / 2, 17));
}

/** The move that a click means. */
export function moveAt(facts, { stones, legal }, frame, point) {
  if (!frame || !isInside(frame, point) || facts.game === "text") return null;
  if (!facts.world) return legal.find((move) => move === facts.cellMoves[frame.cellAt(point)]) ?? null;
  const [x, y] = frame.centre(stateOf(stones));
  const lean = (move) =>
    STEPS[facts.moveNames[move]]
      ? STEPS[facts.moveNames[move]][0] * (point.x - x) + STEPS[facts.moveNames[move]][1] * (point.y - y)
      : -Infinity;
  return legal.length ? legal.reduce((best, move) => (lean(move) > lean(best) ? move : best)) : null;
}

/** `heat(move)` gives { level, text }: the board as a heat map. `chosen` gets a ring. */
export function drawPosition(pen, facts, position, frame, heat, chosen, before) {
  const { palette } = pen;
  const places = (heat ? position.legal : []).map((move) => placeOfMove(facts, position.stones, frame, move));
  drawBoard(pen, facts, position.stones, frame, { before, labels: places.filter(Boolean) });
  pen.box(frame.x, frame.y, frame.width, frame.height, {
    stroke: palette.soft,
    width: 1.5,
    radius: facts.world ? 1 : 6,
  });
  for (const move of pen.targets ? position.legal : []) {
    const [x, y] = placeOfMove(facts, position.stones, frame, move) ?? [];
    if (x !== undefined) pen.targets.push({ x, y, name: `Move: ${facts.moveNames[move]}` });
  }
  for (const move of position.repeats) drawCross(pen, frame.centre(move), frame.cell, "#c2372b");
  const radius = facts.world ? Math.min(Math.max(frame.cell * 0.25, 10.5), 13) : frame.cell * 0.42;
  for (const move of heat ? position.legal : []) {
    const [place, { level, text }] = [placeOfMove(facts, position.stones, frame, move), heat(move)];
    if (!place) continue;
    const shade = palette.shade(level);
    pen.disc(...place, radius, {
      fill: shade.fill,
      alpha: facts.game === "go" && Math.abs(level) < 0.05 ? 0.35 : 0.92,
      ...(move === chosen ? { stroke: palette.selection, width: 2.5 } : { stroke: facts.world && palette.soft }),
    });
    if (!text || (radius < 2.6 * text.length && move !== chosen)) continue;
    pen.text(text, ...place, {
      size: Math.min(radius, 15),
      weight: move === chosen ? 700 : 400,
      colour: shade.text,
      fit: 1.8 * radius,
    });
  }
}

const playMove = (channel, moves, move) => channel.set("moves", [...moves, move].join("_"));

function textMoves(legal, names, choose, isSecondClick) {
  if (legal.reduce((letters, move) => letters + names[move].length + 2, 0) <= MOST_BUTTON_LETTERS)
    return legal.map((move) =>
      element("button", { onclick: (event) => isSecondClick(move, event) || choose(move) }, names[move]),
    );
  return element(
    "select.moves",
    { "aria-label": "Play a move", onchange: ({ target }) => target.value && choose(Number(target.value)) },
    element("option", { value: "" }, "Play a move…"),
    legal.map((move) => element("option", { value: move }, names[move])),
  );
}

/** Buttons for the moves that have no place on the board. In a world, quick clicks are steps in one direction. */
export function moveButtons(facts, { legal, moveNames }, choose, isSecondClick) {
  if (facts.game === "text") return textMoves(legal, moveNames, choose, isSecondClick);
  const unplaced = legal.filter((move) => facts.world || !facts.cellMoves.includes(move));
  return unplaced.map((move) =>
    element(
      "button",
      { onclick: (event) => (facts.world || !isSecondClick(move, event)) && choose(move) },
      facts.moveNames[move].replace(/^./, (first) => first.toUpperCase()),
    ),
  );
}

/** Undo, clear, and whatever else this position offers. Clicks on the board go to `click`. */
export class PositionTools {
  node = element("div.segments");
  #isSecondClick = doubleClickGuard();
  #refill = whenDifferent(() => this.#fill(this.facts));

  constructor(channel) {
    this.channel = channel;
    this.node.hidden = !channel.canChange("moves");
  }

  /** A board's title, with its hint wherever a click can change the position. */
  titled(title, hint) {
    return this.node.hidden || this.facts.game === "text" ? title : title + hint;
  }

  show(facts) {
    const { game, stones, moves, turns, legal, repeats, moveNames } = facts;
    this.facts = facts;
    this.#refill(game, stones, moves, turns, legal, repeats, moveNames);
  }

  #fill(facts) {
    const { channel } = this;
    const button = (text, onclick, isEnabled) => element("button", { onclick, disabled: !isEnabled && "" }, text);
    const clear = () =>
      ["later", "moves", "black", "white"].forEach((key) => key in channel.link && channel.set(key, ""));
    fill(
      this.node,
      button(
        "Undo move",
        () => channel.set("moves", facts.moves.slice(0, facts.turns.at(-1)).join("_")),
        facts.turns.length,
      ),
      facts.world
        ? button("Back to start", () => (clear(), channel.set("state", -1)), true)
        : facts.game === "text"
          ? button("Back to start", clear, facts.turns.length)
          : button("Clear board", clear, facts.stones.some(Boolean) || facts.moves.length),
      !facts.world && moveButtons(facts, facts, (move) => playMove(channel, facts.moves, move), this.#isSecondClick),
      facts.repeats.length > 0 &&
        "black" in channel.link &&
        button("Forget history", () => channel.act("forget"), true),
    );
  }

  /** In a game a click plays a move; in a world it puts the agent there. Returns how to do that, if it can be done. */
  actionAt(frame, point) {
    const { facts, channel } = this;
    if (!frame || !isInside(frame, point)) return null;
    if (facts.world)
      return ".S".includes(facts.world.cells[frame.cellAt(point)])
        ? () => (channel.set("moves", ""), channel.set("state", frame.cellAt(point)))
        : null;
    const move = moveAt(facts, facts, frame, point);
    return move === null ? null : (event) => this.#isSecondClick(move, event) || playMove(channel, facts.moves, move);
  }
}
