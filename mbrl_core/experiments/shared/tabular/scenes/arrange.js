// Sets several views of one world side by side or one above another, whichever shows them larger.
import { figures } from "../../../../player/js/numbers.js";
import { levelOf } from "./cells.js";

export const NARROW = 620;
const [TITLE, GAP, LARGEST_CELL] = [26, 18, 190];
const keyHeight = (width) => (width < NARROW ? 76 : 42);

/** Sets each line of [grid, cell size] across the canvas, and the lines one under another, all centred. */
function setLines(lines, world, width, height) {
  const [rows, columns] = world.shape;
  const heights = lines.map((line) => Math.max(...line.map(([, cell]) => cell * rows)));
  let top = (height - keyHeight(width) - heights.reduce((total, each) => total + each + TITLE + 6, -6)) / 2 + TITLE;
  lines.forEach((line, at) => {
    let left = (width - line.reduce((total, [, cell]) => total + cell * columns + GAP, -GAP)) / 2;
    for (const [grid, cell] of line) {
      grid.place(world, left, top + (heights[at] - cell * rows) / 2, cell);
      left += cell * columns + GAP;
    }
    top += heights[at] + TITLE + 6;
  });
}

/** The first view may be as small as `leastFirst` of the others, to leave them the room. */
export function arrange(grids, world, width, height, leastFirst = 1) {
  const [[rows, columns], [first, ...others]] = [world.shape, grids];
  const across = (count) => (width - 4 - (count - 1) * GAP) / columns;
  const down = (count) => (height - keyHeight(width) + 6 - count * (TITLE + 6)) / rows;
  const sized = (views, cell) => views.map((grid) => [grid, cell]);
  const inRow = Math.min(across(grids.length) / (others.length + leastFirst), down(1), LARGEST_CELL);
  const inColumn = Math.min(across(1), down(grids.length) / grids.length, LARGEST_CELL);
  const underFirst = Math.min(across(others.length) / others.length, down(2) / (1 + leastFirst), LARGEST_CELL);
  let lines = [[[first, Math.min(inRow, across(grids.length) - others.length * inRow)], ...sized(others, inRow)]];
  if (width < NARROW || inColumn > Math.max(1.05 * inRow, 0.9 * underFirst))
    lines = grids.map((grid) => [[grid, inColumn]]);
  else if (underFirst > 1.15 * inRow)
    lines = [[[first, Math.min(underFirst, down(2) - underFirst)]], sized(others, underFirst)];
  setLines(lines, world, width, height);
}

/** The canvas's height when the page is too narrow to fix it. */
export function arrangedHeight(count, { shape: [rows, columns] }, width) {
  const stacked = width < NARROW ? count : 1;
  const each = Math.min(((width * stacked) / count / columns) * rows, LARGEST_CELL * rows, 480);
  return Math.round(stacked * (each + TITLE + 6) + keyHeight(width));
}

/** Under the views: what the marks mean on the left, and the colour scale on the right. */
export function drawKey(pen, grids, canvasWidth, marks, scale) {
  const y = Math.max(...grids.map((grid) => grid.y + grid.height)) + 12;
  let [left, right] = [Math.min(...grids.map((grid) => grid.x)), grids.at(-1).x + grids.at(-1).width];
  if (right - left < 640)
    [left, right] = [Math.max((canvasWidth - 640) / 2, 2), Math.min((canvasWidth + 640) / 2, canvasWidth - 2)];
  const barWidth = scale ? Math.min(0.38 * (right - left), 240) : 0;
  let [x, line] = [left, y + 4];
  for (const [words, drawMark] of marks) {
    const width = 38 + 5.4 * words.length;
    if (x + width > right - barWidth - 60 && x > left) [x, line] = [left, line + 16];
    drawMark(x, line);
    pen.text(words, x + 27, line, { size: 12, align: "left", colour: pen.palette.soft });
    x += width;
  }
  if (!scale) return;
  const { title, size, isSigned } = scale;
  const shares = isSigned ? [-1, -0.1, 0, 0.1, 1] : [0, 0.01, 0.1, 0.5, 1];
  const ticks = shares.map((share) => [levelOf(share, 1), figures(share * size)]);
  pen.legend(title, right - barWidth - 8, y, barWidth, isSigned ? -1 : 0, 1, ticks);
}

export const arrowMark = (pen, style) => (x, y) => pen.arrow([x, y], [x + 22, y], style);
export const untriedMark = (pen) => (x, y) =>
  pen.box(x + 10, y - 6, 12, 12, { fill: pen.palette.fog, stroke: pen.palette.soft, width: 0.6 });
