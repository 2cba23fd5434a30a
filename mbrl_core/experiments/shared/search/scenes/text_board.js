// A position that is its game's own text. It is painted as characters, so it can never be markup.
const CHARACTER = { wide: 0.6, tall: 1.2 }; // of a monospaced font, in ems
const MONOSPACE = 'ui-monospace, "DejaVu Sans Mono", Menlo, Consolas, monospace';
const [LARGEST_FONT, SMALLEST_FONT, EXCERPT_FONT] = [26, 6, 8];
const SMALLEST_EXCERPT = { rows: 3, columns: 5 };

/** The strings in a table that Python's `text_table` has made. */
export const textsIn = (table) => (table.texts ??= new TextDecoder().decode(table.byte).split("\0"));

const linesOf = (text) => text.split("\n").map((line) => [...line]);

/** The font size at which a text fills a box, and the number of its columns. */
function textFit(text, width, height) {
  const lines = linesOf(text);
  const columns = Math.max(...lines.map((line) => line.length), 1);
  const room = [(0.92 * width) / (columns * CHARACTER.wide), (0.92 * height) / (lines.length * CHARACTER.tall)];
  return { lines, columns, size: Math.max(Math.min(...room, LARGEST_FONT), 0) };
}

/** The cell round which a move shows best. Lines on whose turn it is change too, but they lie at the top or the bottom. */
function middleOfChange(lines, old, columns) {
  const changes = lines.flatMap((line, row) =>
    line.flatMap((character, column) => (old[row] && old[row][column] !== character ? [{ row, column }] : [])),
  );
  const middle = { row: (lines.length - 1) / 2, column: (columns - 1) / 2 };
  const offCentre = ({ row }) => Math.abs(row - middle.row);
  return changes.toSorted((a, b) => offCentre(a) - offCentre(b))[0] ?? middle;
}

/** A text and the one `before` it, whole if they can be read in a square of this size, or else cut to round the move. */
export function legiblePart(text, before, size) {
  const { lines, columns, size: font } = textFit(text, size, size);
  const most = (character, least) => Math.max(Math.floor(size / (EXCERPT_FONT * character)), least);
  const [tall, wide] = [most(CHARACTER.tall, SMALLEST_EXCERPT.rows), most(CHARACTER.wide, SMALLEST_EXCERPT.columns)];
  if (font >= SMALLEST_FONT || (lines.length <= tall && columns <= wide)) return { text, before, isCut: false };
  const old = linesOf(before);
  const { row, column } = middleOfChange(lines, old, columns);
  const first = (middle, length, whole) => Math.max(Math.min(Math.round(middle - (length - 1) / 2), whole - length), 0);
  const [top, left] = [first(row, tall, lines.length), first(column, wide, columns)];
  const cut = (all) =>
    all
      .slice(top, top + tall)
      .map((line) => line.slice(left, left + wide).join(""))
      .join("\n");
  const isAligned = (line, at) => old.length === lines.length && old[at].length === line.length;
  return {
    text: cut(lines),
    before: cut(lines.map((line, at) => (isAligned(line, at) ? old[at] : line))),
    isCut: true,
  };
}

/** Where `before` is another text, the characters that differ from it are marked. */
export function drawTextBoard(pen, text, { x, y, width, height }, before) {
  const { context, palette } = pen;
  const { lines, columns, size } = textFit(text, width, height);
  const [wide, tall] = [size * CHARACTER.wide, size * CHARACTER.tall];
  const [left, top] = [x + (width - columns * wide) / 2, y + (height - lines.length * tall) / 2];
  const old = typeof before === "string" ? linesOf(before) : [];
  pen.box(x, y, width, height, { fill: palette.cell, radius: Math.min(width / 12, 6) });
  lines.forEach((line, row) => {
    // In a line that has grown or shrunk, everything has shifted, and marks would mean nothing.
    if (old.length === lines.length && old[row].length === line.length)
      line.forEach((character, column) => {
        if (character !== old[row][column])
          pen.box(left + column * wide, top + row * tall, wide, tall, { fill: palette.gold, alpha: 0.45 });
      });
    const font = `${size}px ${MONOSPACE}`;
    Object.assign(context, { font, textAlign: "left", textBaseline: "middle", fillStyle: palette.ink });
    context.fillText(line.join(""), left, top + (row + 0.5) * tall, columns * wide + 1);
  });
}

/** Its start and its end, if the whole would be longer. Names of moves often differ only in the end. */
export function shortened(name, most) {
  const [letters, half] = [[...name], Math.max(Math.floor(most - 1), 2) / 2];
  if (letters.length <= most) return name;
  return `${letters.slice(0, Math.floor(half)).join("")}…${letters.slice(-Math.ceil(half)).join("")}`;
}
