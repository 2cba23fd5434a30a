// The rooms into which a control scene's canvas is divided, and the key under them.

export const STACKED_WIDTH = 620; // under which rooms stand one above another, and the key has two lines

/** A room within these bounds, with margins for its title and its axes. */
export const inset = (x, y, wide, tall, left) => ({
  x: x + left,
  y: y + 22,
  width: wide - left - 2,
  height: tall - 42,
});

/** Draws within a room, and frames it. Returns what `draw` does. */
export function clipped(pen, room, draw) {
  pen.context.save();
  pen.context.beginPath();
  pen.context.rect(room.x, room.y, room.width, room.height);
  pen.context.clip();
  const drawn = draw();
  pen.context.restore();
  pen.box(room.x, room.y, room.width, room.height, { stroke: pen.palette.rule });
  return drawn;
}

/** Entries are [words, colour]. One with no words is left out. */
export function drawKey(pen, entries, width, height) {
  let [x, y] = [2, height - (width < STACKED_WIDTH ? 24 : 7)];
  for (const [words, colour] of entries.filter(([words]) => words)) {
    if (x + 5.6 * words.length > width) [x, y] = [2, y + 16];
    pen.text(words, x, y, { size: 12, colour: pen.palette[colour], align: "left" });
    x += pen.context.measureText(words).width + 14;
  }
}
