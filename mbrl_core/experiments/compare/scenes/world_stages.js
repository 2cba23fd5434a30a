// A still picture of a world at each of its stages.
import { element, fill } from "../../../player/js/dom.js";
import { applyPalette } from "../../../player/js/drawing/palette.js";
import { Pen, density } from "../../../player/js/drawing/pen.js";
import { paintTerrain, terrainLook } from "../../shared/tabular/scenes/cells.js";
import { Grid } from "../../shared/tabular/scenes/grid.js";

const LARGEST_CELL = 56;
const BORDER = 3;

function paintStage(canvas, { world, changed }, palette, font, room) {
  const [rows, columns] = world.shape;
  const grid = new Grid();
  grid.place(world, BORDER, BORDER, Math.min((room - 2 * BORDER) / Math.max(columns, rows), LARGEST_CELL));
  const [width, height] = [grid.width, grid.height].map((size) => Math.ceil(size) + 2 * BORDER);
  Object.assign(canvas, { width: width * density.pixels, height: height * density.pixels });
  canvas.style.width = `${width}px`;
  const pen = new Pen(canvas.getContext("2d"), palette, font);
  pen.context.scale(density.pixels, density.pixels);
  grid.draw(
    pen,
    "",
    (state) => terrainLook(world, state),
    (cellPen, state, size) => paintTerrain(cellPen, size, world, state),
  );
  for (const state of changed) grid.outline(pen, state, undefined, { stroke: palette.selection, width: 2 });
}

function stageFigure({ title, aside, warning }, name, canvas) {
  canvas.setAttribute("aria-label", [name, title].filter(Boolean).join(". "));
  const caption = element("figcaption", {}, title && element("b", {}, title), aside && element("span", {}, aside));
  return element("figure", {}, caption, canvas, warning && element("p.trouble", {}, warning));
}

/** Fills `root`, and returns the function that stops following its size. */
export function showWorld(root, { name, stages, note }) {
  const canvases = stages.map(() => element("canvas", { role: "img" }));
  const list = element(
    "div.stages",
    { tabindex: 0, role: "group", "aria-label": "The world" },
    stages.map((stage, at) => stageFigure(stage, name, canvases[at])),
  );
  const hint = element("b", {}, `Scroll for all ${stages.length} stages. `);
  fill(root, element("h2", {}, name), list, element("p.caption", {}, hint, note));
  const paint = () => {
    const [palette, font, room] = [applyPalette(root), getComputedStyle(root).fontFamily, list.firstChild.clientWidth];
    density.pixels = devicePixelRatio;
    if (room) stages.forEach((stage, at) => paintStage(canvases[at], stage, palette, font, room));
    hint.hidden = stages.length === 1 || list.scrollHeight <= list.clientHeight + BORDER;
  };
  const resizing = new ResizeObserver(() => requestAnimationFrame(paint));
  resizing.observe(root);
  paint();
  document.fonts.ready.then(paint);
  return () => resizing.disconnect();
}
