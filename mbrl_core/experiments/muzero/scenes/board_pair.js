// A real board, and the board that the probe decodes from a hidden state.
import { counted } from "../../../player/js/numbers.js";
import { drawBoard, drawCross } from "../../shared/search/scenes/board.js";

const rimOf = (pen, { x, y, width, height, cell }, style) =>
  pen.box(x, y, width, height, { radius: Math.min(cell / 4, 6), width: width > 50 ? 1.8 : 1.2, ...style });

const middleOf = ({ x, y, width, height }) => [x + width / 2, y + height / 2];

/** `absence` is why the real game has no position here: "over", "illegal", or none if it has one. */
export function drawRealBoard(pen, facts, stones, frame, before, absence) {
  const { palette } = pen;
  drawBoard(pen, facts, stones, frame, { before });
  if (!absence) return rimOf(pen, frame, { stroke: palette.real });
  rimOf(pen, frame, { fill: palette.page, alpha: absence === "over" ? 0.5 : 0.75 });
  rimOf(pen, frame, { stroke: absence === "over" ? palette.soft : palette.danger });
  if (absence === "illegal") return drawCross(pen, middleOf(frame), frame.height, palette.danger);
  const size = Math.min(frame.width / 3, 16);
  if (size >= 9) pen.text("over", ...middleOf(frame), { size, weight: 700, halo: palette.page });
}

/** A square that differs from the `real` board's is marked, where there is one. */
export function drawDecodedBoard(pen, facts, stones, frame, real) {
  const [{ palette }, { cell }] = [pen, frame];
  drawBoard(pen, facts, stones, frame);
  real?.forEach((stone, at) => {
    if (stone === stones[at]) return;
    const square = [...frame.centre(at).map((middle) => middle - cell / 2 + 0.5), cell - 1, cell - 1];
    drawWrongSquare(pen, ...square);
  });
  rimOf(pen, frame, { stroke: palette.imagined, dashed: true });
}

export function drawWrongSquare(pen, x, y, width, height) {
  const radius = Math.min(width / 6, 3);
  pen.box(x, y, width, height, { fill: pen.palette.imagined, alpha: 0.3, radius });
  pen.box(x, y, width, height, { stroke: pen.palette.imagined, width: width > 12 ? 1.6 : 0.9, radius });
}

export const wrongWords = (count) => (count ? `${counted(count, "square")} wrong` : "every square right");
