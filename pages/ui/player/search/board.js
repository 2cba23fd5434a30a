// Game boards, at any size.

export const PLAYER_NAMES = { "tic-tac-toe": ["X", "O"], "connect-four": ["Red", "Yellow"] };

const DISCS = [{ fill: "#d8392b", stroke: "#7e1d14", text: "#ffffff" }, { fill: "#ffd93d", stroke: "#8f7100", text: "#1b2130" }];

function drawMark(pen, stone, x, y, size, style) {
  const reach = size * 0.26;
  const line = { width: Math.max(size / 9, 1.3), ...style };
  if (stone === 2) return pen.disc(x, y, reach * 1.1, line);
  pen.path([[x - reach, y - reach], [x + reach, y + reach]], line);
  pen.path([[x + reach, y - reach], [x - reach, y + reach]], line);
}

/** Where a board's cells lie in a square. */
export function boardFrame([rows, columns], x, y, size) {
  const cell = size / Math.max(rows, columns);
  const [width, height] = [cell * columns, cell * rows];
  const frame = { x: x + (size - width) / 2, y: y + (size - height) / 2, width, height, cell };
  frame.centre = (at) => [frame.x + ((at % columns) + 0.5) * cell, frame.y + (Math.floor(at / columns) + 0.5) * cell];
  frame.cellAt = (point) => Math.floor((point.y - frame.y) / cell) * columns + Math.floor((point.x - frame.x) / cell);
  return frame;
}

/** `before` is the previous board, to pick out the last move; `order` numbers the imagined stones. */
export function drawBoard(pen, facts, stones, frame, { before, order = [] } = {}) {
  const { palette } = pen;
  const { x, y, width, height, cell } = frame;
  const isDiscs = facts.game === "connect-four";
  pen.box(x, y, width, height, { fill: isDiscs && cell > 9 ? palette.fog : palette.cell, radius: Math.min(cell / 4, 6) });
  for (let line = 1; line < 3 && !isDiscs; line++) {
    const style = { stroke: palette.rule, width: cell > 25 ? 2 : 1 };
    pen.path([[x + line * cell, y + 2], [x + line * cell, y + height - 2]], style);
    pen.path([[x + 2, y + line * cell], [x + width - 2, y + line * cell]], style);
  }
  stones.forEach((stone, at) => {
    const [centreX, centreY] = frame.centre(at);
    const isNew = before && stone !== before[at];
    if (isDiscs && stone) {
      const { fill, stroke, text } = DISCS[stone - 1];
      pen.disc(centreX, centreY, cell * 0.42, { fill, stroke: isNew ? palette.ink : stroke, width: isNew ? 1.3 : cell / 24 });
      if (order[at]) pen.text(order[at], centreX, centreY + 0.5, { size: cell * 0.5, weight: 600, colour: text });
    } else if (isDiscs) {
      if (cell > 9) pen.disc(centreX, centreY, cell * 0.4, { fill: palette.cell });
      else pen.box(centreX - 0.6, centreY - 0.6, 1.2, 1.2, { fill: palette.rule });
    } else if (stone) {
      if (isNew) pen.box(centreX - cell / 2, centreY - cell / 2, cell, cell, { fill: palette.gold, alpha: 0.35, radius: 2 });
      drawMark(pen, stone, centreX, centreY, cell, { stroke: order[at] ? palette.imagined : stone === 1 ? palette.first : palette.second });
      if (order[at]) pen.text(order[at], centreX + cell * 0.38, centreY - cell * 0.36, { size: 11, weight: 600, colour: palette.imagined });
    }
  });
}
