// Boxes for a diagram of a method, each showing what it holds at the moment.

/** `colour` lights the box; `lines` go under its title. */
export function drawPart(pen, { x, y, width, height }, title, lines, colour) {
  const { palette } = pen;
  pen.box(x, y, width, height, {
    fill: palette.panel,
    stroke: palette[colour ?? "rule"],
    width: colour ? 2.5 : 1,
    radius: 9,
  });
  const [middle, fit] = [x + width / 2, width - 12];
  pen.text(title, middle, y + 16, { size: 14, weight: 650, colour: palette[colour ?? "ink"], fit });
  lines.forEach((words, at) => pen.text(words, middle, y + 35 + 16 * at, { size: 12.5, colour: palette.soft, fit }));
}
