// Draws one pass through the network: the position, its input planes, the trunk's units and the two heads.
import { drawPart } from "../../../player/js/drawing/diagram.js";
import { fixed, percent } from "../../../player/js/numbers.js";
import { PLAYER_NAMES, boardFrame, drawBoard, drawCross } from "../../shared/search/scenes/board.js";
import { drawShares, passWords } from "../../shared/networks/scenes/shares.js";

export const PART_COLOURS = ["real", "real", "accent", "imagined", "accent"];
export const [NARROW_BELOW, NARROW_PASS_HEIGHT] = [616, 520];
const LINKS = [
  [0, 1],
  [1, 2],
  [2, 3],
  [2, 4],
];
// Each box's left, top, width and height, as shares of the room.
const LAYOUTS = {
  wide: [
    [0, 0.25, 0.21, 0.5],
    [0.245, 0, 0.2, 1],
    [0.48, 0, 0.22, 1],
    [0.735, 0, 0.265, 0.68],
    [0.735, 0.72, 0.265, 0.28],
  ],
  low: [
    [0, 0, 0.21, 1],
    [0.24, 0, 0.33, 1],
    [0.6, 0, 0.15, 1],
    [0.78, 0, 0.22, 0.79],
    [0.78, 0.81, 0.22, 0.19],
  ],
  narrow: [
    [0, 0, 0.38, 0.34],
    [0.43, 0, 0.57, 0.34],
    [0, 0.38, 1, 0.21],
    [0, 0.63, 0.55, 0.37],
    [0.6, 0.63, 0.4, 0.37],
  ],
};

/** What is left of a box under its title, and over so many lines of words. */
const insideOf = ({ x, y, width, height }, lines = 0) => ({
  x: x + 8,
  y: y + 29,
  width: width - 16,
  height: height - 36 - 15 * lines,
});

function writeUnder(pen, box, lines) {
  lines.forEach((words, at) => {
    const y = box.y + box.height - 15 * (lines.length - at) + 3;
    pen.text(words, box.x + box.width / 2, y, { size: 12, colour: pen.palette.soft, fit: box.width - 10 });
  });
}

/** Equal parts of a room, along its longer side. */
function slicesOf(room, count, gap) {
  const [start, length] = room.width > room.height ? ["x", "width"] : ["y", "height"];
  const pitch = (room[length] + gap) / count;
  return Array.from({ length: count }, (_, at) => ({
    ...room,
    [start]: room[start] + at * pitch,
    [length]: pitch - gap,
  }));
}

/** A straight arrow between the sides that face each other. */
function drawLink(pen, from, to, style) {
  const middle = (start, length) =>
    (Math.max(from[start], to[start]) + Math.min(from[start] + from[length], to[start] + to[length])) / 2;
  const [x, y] = [middle("x", "width"), middle("y", "height")];
  if (to.y > from.y + from.height) pen.arrow([x, from.y + from.height], [x, to.y - 1], style);
  else pen.arrow([from.x + from.width, y], [to.x - 1, y], style);
}

function frameIn(facts, room) {
  return boardFrame(facts, facts.stones, room.x, room.y, room.width, room.height);
}

function drawStones(pen, facts, pass, box) {
  const frame = frameIn(facts, insideOf(box, 1));
  drawBoard(pen, facts, pass.stones, frame, { order: facts.passes.length > 1 ? pass.order : [], isReal: true });
  for (const move of pass.repeats) drawCross(pen, frame.centre(move), frame.cell, "#c2372b");
  writeUnder(pen, box, [`${PLAYER_NAMES[facts.game][pass.player]} to move`]);
  return frame;
}

function drawPlanes(pen, facts, { planes, flags }, box) {
  const { palette } = pen;
  slicesOf(insideOf(box, flags.length), planes.length, 6).forEach((room, at) => {
    const [name, cells] = planes[at];
    // Without its game, a board has no strips for coordinates.
    const frame = frameIn({ shape: facts.shape }, { ...room, y: room.y + 15, height: room.height - 15 });
    const square = (cell, style) =>
      pen.box(...frame.centre(cell).map((middle) => middle - frame.cell / 2), frame.cell, frame.cell, style);
    pen.text(name, room.x + room.width / 2, frame.y - 8, { size: 12, fit: room.width });
    cells.forEach((isOne, cell) => square(cell, { fill: isOne ? palette.real : palette.cell, stroke: palette.rule }));
    // The cells in which the two histories' inputs differ.
    cells.forEach((isOne, cell) => {
      if (facts.passes.some((other) => other.planes[at][1][cell] !== isOne))
        square(cell, { stroke: palette.selection, width: 3 });
    });
  });
  writeUnder(
    pen,
    box,
    flags.map(([name, value]) => `${name}: ${value}`),
  );
}

function drawTrunk(pen, { layers }, box) {
  const units = layers[0].length;
  for (const [at, room] of slicesOf(insideOf(box, 1), layers.length, 8).entries()) {
    const columns = Math.max(Math.round(Math.sqrt((units * room.width) / room.height)), 1);
    const [wide, tall] = [room.width / columns, room.height / Math.ceil(units / columns)];
    layers[at].forEach((level, unit) => {
      const [x, y] = [room.x + (unit % columns) * wide, room.y + Math.floor(unit / columns) * tall];
      pen.box(x, y, wide * 0.9, tall * 0.9, { fill: pen.palette.shade(level).fill });
    });
    pen.box(room.x - 1, room.y - 1, room.width + 1, room.height + 1, { stroke: pen.palette.soft, radius: 2 });
  }
  writeUnder(pen, box, [`${layers.length} layers of ${units} units`]);
}

function drawPolicy(pen, facts, pass, box) {
  const [best] = pass.ranking;
  const hasWords = facts.passes.length === 1;
  const frame = frameIn(facts, insideOf(box, Number(hasWords)));
  drawShares(pen, facts, pass, frame, pass.priors, best);
  const words = [`${facts.moveNames[best]}: ${percent(pass.priors[best])}`];
  if (best < facts.cellMoves.length) words.push(passWords(facts, pass.priors));
  if (hasWords) writeUnder(pen, box, [words.filter(Boolean).join(", ")]);
  return frame;
}

function drawValue(pen, facts, { value, player }, box) {
  const { palette } = pen;
  const { x, y, width, height } = insideOf(box);
  const [middle, top] = [x + width / 2, y + height / 2 - 20];
  pen.text(`${fixed(value, 2, "+")} for ${PLAYER_NAMES[facts.game][player]}`, middle, top, { size: 15, fit: width });
  pen.box(x, top + 16, width, 10, { fill: palette.cell, stroke: palette.rule, radius: 3 });
  pen.box(middle, top + 16, (value * width) / 2, 10, { fill: palette.shade(0.8 * Math.sign(value)).fill });
  pen.box(middle - 0.5, top + 13, 1, 16, { fill: palette.ink });
  pen.text("−1: loss", x, top + 39, { size: 12, colour: palette.soft, align: "left" });
  pen.text("+1: win", x + width, top + 39, { size: 12, colour: palette.soft, align: "right" });
}

/** Pass number `at`, with the box of this `stage` lit. Returns the frames of its two boards. */
export function drawPass(pen, facts, at, room, stage) {
  const [pass, isAlone] = [facts.passes[at], facts.passes.length === 1];
  const layout = room.width + 4 < NARROW_BELOW ? "narrow" : isAlone ? "wide" : "low";
  const boxes = LAYOUTS[layout].map(([left, top, width, height]) => ({
    x: room.x + left * room.width,
    y: room.y + top * room.height,
    width: width * room.width,
    height: height * room.height,
  }));
  const hasGauge = boxes[4].height > 86;
  const valueTitle = hasGauge ? "Value head" : `Value head: ${fixed(pass.value, 2, "+")}`;
  const titles = [isAlone ? "Position" : `History ${at + 1}`, "Input", "Shared trunk", "Policy head, %", valueTitle];
  boxes.forEach((box, part) => drawPart(pen, box, titles[part], [], part === stage ? PART_COLOURS[part] : null));
  for (const [from, to] of LINKS) {
    const style = to === stage ? { stroke: pen.palette[PART_COLOURS[to]], width: 2.5 } : { stroke: pen.palette.soft };
    drawLink(pen, boxes[from], boxes[to], { width: 1.2, ...style });
  }
  drawPlanes(pen, facts, pass, boxes[1]);
  drawTrunk(pen, pass, boxes[2]);
  if (hasGauge) drawValue(pen, facts, pass, boxes[4]);
  return [drawStones(pen, facts, pass, boxes[0]), drawPolicy(pen, facts, pass, boxes[3])];
}
