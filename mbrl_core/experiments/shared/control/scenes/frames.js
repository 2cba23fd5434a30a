// Frames from a tape, each SIDE pixels square and grey.

export const SIDE = 32;

/** One frame's pixels, row by row. */
export const frameOf = ({ pixel }, number) => pixel.subarray(number * SIDE ** 2, (number + 1) * SIDE ** 2);

function sheetOf({ pixel }) {
  const image = new ImageData(SIDE, pixel.length / SIDE);
  pixel.forEach((grey, at) => image.data.fill(grey, 4 * at, 4 * at + 3).fill(255, 4 * at + 3, 4 * at + 4));
  const sheet = new OffscreenCanvas(image.width, image.height);
  sheet.getContext("2d").putImageData(image, 0, 0);
  return sheet;
}

export function drawFrame(pen, table, number, x, y, size, rim) {
  pen.context.imageSmoothingEnabled = false;
  pen.context.drawImage((table.sheet ??= sheetOf(table)), 0, number * SIDE, SIDE, SIDE, x, y, size, size);
  if (rim) pen.box(x - 1.5, y - 1.5, size + 3, size + 3, { width: 2, radius: 3, ...rim });
}

export const realRim = ({ palette }) => ({ stroke: palette.real });
export const imaginedRim = ({ palette }) => ({ stroke: palette.imagined, dashed: true });
