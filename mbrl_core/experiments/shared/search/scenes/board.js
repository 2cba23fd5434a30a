// Game boards and single-agent worlds, at any size.
import { clamp, range, rowsWith } from "../../../../player/js/numbers.js";
import { drawTextBoard, textsIn } from "./text_board.js";

export const PLAYER_NAMES = {
  "tic-tac-toe": ["X", "O"],
  "connect-four": ["Red", "Yellow"],
  go: ["Black", "White"],
  table: ["Agent", "", "Chance"],
};

/** A user's game brings its own names. */
export const playerNames = (facts) => facts.playerNames ?? PLAYER_NAMES[facts.game];

/** Whether values may be of any size. A game's otherwise run from −1 to 1. */
export const hasOwnScale = (facts) => Boolean(facts.world || facts.hasOwnScale);

const DISCS = {
  "connect-four": [
    { fill: "#d8392b", stroke: "#7e1d14", text: "#ffffff" },
    { fill: "#ffd93d", stroke: "#8f7100", text: "#1b2130" },
  ],
  go: [
    { fill: "#15181f", stroke: "#15181f", text: "#ffffff" },
    { fill: "#ffffff", stroke: "#4a4433", text: "#1b2130" },
  ],
};
const WOOD = "#e3c48b";

// A large board has strips for the coordinates that its moves are named by. The sizes are in pixels.
const STRIPS = { "connect-four": { above: 15, beside: 0 }, go: { above: 13, beside: 12 } };
const NO_STRIPS = { above: 0, beside: 0 };
const [SMALLEST_LABELLED_BOARD, SMALLEST_LABELLED_CELL] = [76, 12.5];

/** A single-agent world's "board" is the two bytes of its state's number. */
export const stateOf = (stones) => stones[0] + 256 * stones[1];

/** The part of a world that fits a square of this size: all of it, or the cells round the agent. */
function viewOf(world, stones, size) {
  const [rows, columns] = world.shape;
  const slot = world.slots?.[stateOf(stones)] ?? stateOf(stones);
  const [row, column] = [Math.floor(slot / columns), slot % columns];
  if (world.slots) return { top: row - (row % 6) + 1, left: column - (column % 6), rows: 5, columns: 5 };
  const most = size < 90 ? 5 : 64;
  const [tall, wide] = [Math.min(rows, most), Math.min(columns, most)];
  return {
    top: clamp(row - (tall >> 1), 0, rows - tall),
    left: clamp(column - (wide >> 1), 0, columns - wide),
    rows: tall,
    columns: wide,
  };
}

/** Where a board and its cells lie in a square. */
export function boardFrame({ game, shape, world }, stones, x, y, size, tallest = size) {
  const {
    rows,
    columns,
    top = 0,
    left = 0,
  } = world ? viewOf(world, stones, size) : { rows: shape[0], columns: shape[1] };
  const margin = world && size >= 90 ? 24 : 0; // for the marks of moves that leave the world's edge
  // A canvas that is still being laid out may leave less than no room.
  const cellWithin = ({ above, beside }) =>
    Math.max(Math.min((size - margin - beside) / columns, (tallest - margin - above) / rows), 0);
  const isLabelled =
    STRIPS[game] &&
    Math.min(size, tallest) >= SMALLEST_LABELLED_BOARD &&
    cellWithin(STRIPS[game]) >= SMALLEST_LABELLED_CELL;
  const strips = isLabelled ? STRIPS[game] : NO_STRIPS;
  const cell = cellWithin(strips);
  const stride = (world?.shape ?? shape)[1];
  const [width, height] = [cell * columns + strips.beside, cell * rows + strips.above];
  const frame = { x: x + (size - width) / 2, y: y + (tallest - height) / 2, width, height, cell, rows, columns };
  const corner = (frame.corner = { x: frame.x + strips.beside, y: frame.y + strips.above }); // of the first cell
  frame.cellIn = (row, column) => (top + row) * stride + left + column;
  frame.centre = (at) => {
    const slot = world?.slots
      ? frame.cellIn((Math.floor(world.slots[at] / stride) % 6) - 1, (world.slots[at] % stride) % 6)
      : at;
    return [
      corner.x + ((slot % stride) - left + 0.5) * cell,
      corner.y + (Math.floor(slot / stride) - top + 0.5) * cell,
    ];
  };
  frame.cellAt = (point) => {
    const along = (axis) => Math.max(Math.floor((point[axis] - corner[axis]) / cell), 0);
    const slot = frame.cellIn(along("y"), along("x"));
    return world?.slots ? world.slots.indexOf(slot) : slot;
  };
  return frame;
}

/** A cell's letter is left out where one of the `labels` will stand over it. */
function drawWorld(pen, world, stones, frame, labels) {
  const { palette } = pen;
  const fills = { "#": palette.wall, G: palette.gold, H: palette.hole, C: palette.danger };
  pen.box(frame.x, frame.y, frame.width, frame.height, { fill: palette.cell });
  for (let row = 0; row < frame.rows; row++) {
    for (let column = 0; column < frame.columns; column++) {
      const symbol = world.slots ? "." : world.cells[frame.cellIn(row, column)];
      const [x, y, { cell }] = [frame.x + column * frame.cell, frame.y + row * frame.cell, frame];
      if (fills[symbol] || cell > 9)
        pen.box(x, y, cell, cell, { fill: fills[symbol], stroke: cell > 9 && palette.rule });
      const isCovered = labels.some(([across, down]) => Math.hypot(across - x - cell / 2, down - y - cell / 2) < 17);
      if (cell > 16 && "GHC".includes(symbol) && !isCovered)
        pen.text(symbol, x + cell / 2, y + cell / 2, {
          size: Math.min(cell * 0.5, 18),
          weight: 700,
          colour: symbol === "G" ? "#1b2130" : "#ffffff",
        });
    }
  }
  pen.disc(...frame.centre(stateOf(stones)), clamp(frame.cell * 0.32, 2.5, 14), {
    fill: palette.real,
    stroke: palette.page,
    width: 1,
  });
  if (world.slots && frame.cell > 16) {
    pen.text(world.names[stateOf(stones)].split(" ")[1], frame.x + frame.width / 2, frame.y + frame.height - 10, {
      weight: 650,
      halo: palette.page,
    });
  }
}

function drawMark(pen, stone, x, y, size, style) {
  const reach = size * 0.26;
  const line = { width: Math.max(size / 9, 1.3), ...style };
  if (stone === 2) return pen.disc(x, y, reach * 1.1, line);
  pen.path(
    [
      [x - reach, y - reach],
      [x + reach, y + reach],
    ],
    line,
  );
  pen.path(
    [
      [x + reach, y - reach],
      [x - reach, y + reach],
    ],
    line,
  );
}

export const drawCross = (pen, [x, y], size, stroke) => drawMark(pen, 1, x, y, size, { stroke });

/** Connect Four's column numbers, or Go's letters and numbers, as the moves' names have them. */
function drawCoordinates(pen, { game, moveNames }, { x, y, corner, cell, rows, columns }) {
  if (corner.y === y) return;
  const style = { size: 10, weight: 650, colour: game === "go" ? "#4a3a17" : pen.palette.soft };
  for (const column of range(columns))
    pen.text(game === "go" ? moveNames[column][0] : column, corner.x + (column + 0.5) * cell, y + 9.5, style);
  if (game === "go") for (const row of range(rows)) pen.text(rows - row, x + 8, corner.y + (row + 0.5) * cell, style);
}

function drawGround(pen, game, frame) {
  const [{ palette }, { x, y }, { cell, rows, columns }] = [pen, frame.corner, frame];
  const [width, height] = [cell * columns, cell * rows];
  const fill = game === "go" ? WOOD : game === "connect-four" && cell > 9 ? palette.fog : palette.cell;
  pen.box(frame.x, frame.y, frame.width, frame.height, { fill, radius: Math.min(cell / 4, 6) });
  if (game === "connect-four") return;
  const [inset, style] =
    game === "go"
      ? [cell / 2, { stroke: "#6b5526", width: cell > 9 ? 1 : 0.4 }]
      : [2, { stroke: palette.rule, width: cell > 25 ? 2 : 1 }];
  for (let line = game === "go" ? 0.5 : 1; line < rows; line++) {
    pen.path(
      [
        [x + line * cell, y + inset],
        [x + line * cell, y + height - inset],
      ],
      style,
    );
    pen.path(
      [
        [x + inset, y + line * cell],
        [x + width - inset, y + line * cell],
      ],
      style,
    );
  }
}

/** `before` is the previous board, to pick out the last move. `order` numbers stones, imagined unless `isReal`; `path` is imagined states. */
export function drawBoard(pen, facts, stones, frame, { before, order = [], path = [], isReal, labels = [] } = {}) {
  const [{ palette }, { game, world }, { cell }] = [pen, facts, frame];
  if (game === "text") return drawTextBoard(pen, stones, frame, before);
  if (world) {
    drawWorld(pen, world, stones, frame, labels);
    return pen.path(path.map(frame.centre), { stroke: palette.imagined, width: 1.5, dashed: true });
  }
  drawGround(pen, game, frame);
  drawCoordinates(pen, facts, frame);
  stones.forEach((stone, at) => {
    const [x, y] = frame.centre(at);
    const isNew = before && stone !== before[at];
    if (stone && DISCS[game]) {
      const { fill, stroke, text } = DISCS[game][stone - 1];
      const rim = isNew
        ? { stroke: game === "go" ? "#d11a6f" : palette.ink, width: Math.max(cell / 12, 1.3) }
        : { stroke, width: cell / 24 };
      pen.disc(x, y, cell * (game === "go" ? 0.46 : 0.42), { fill, ...rim });
      if (order[at] && cell > 14)
        pen.text(order[at], x, y + 0.5, { size: Math.min(cell * 0.5, 18), weight: 600, colour: text, fit: cell * 0.8 });
    } else if (stone) {
      if (isNew) pen.box(x - cell / 2, y - cell / 2, cell, cell, { fill: palette.gold, alpha: 0.35, radius: 2 });
      drawMark(pen, stone, x, y, cell, {
        stroke: order[at] && !isReal ? palette.imagined : stone === 1 ? palette.first : palette.second,
      });
      if (order[at] && cell > 30)
        pen.text(order[at], x + cell * 0.38, y - cell * 0.36, {
          size: 11,
          weight: 600,
          colour: isReal ? palette.soft : palette.imagined,
        });
    } else if (game === "connect-four") {
      if (cell > 9) pen.disc(x, y, cell * 0.4, { fill: palette.cell });
      else pen.speck(x, y, 1.2, palette.rule);
    }
  });
}

/** A board after some rows of a table of rollout moves: its stones, who came when, and the states passed. */
export function rolledOut(stones, changes, moves) {
  if (typeof stones === "string") return { board: moves.length ? textsIn(changes)[moves.at(-1)] : stones };
  const [board, order, path] = [[...stones], [], [stateOf(stones)]];
  moves.forEach((move, index) => {
    for (const row of rowsWith(changes.rollout, move)) {
      board[changes.cell[row]] = changes.stone[row];
      order[changes.cell[row]] = index + 1;
    }
    path.push(stateOf(board));
  });
  return { board, order, path };
}
