// How one cell looks, in the real world and in the agent's belief.
import { figures, signed } from "../numbers.js";
import { SHADES } from "../palette.js";
import { triangle } from "./grid.js";

/**
 * Value fades geometrically with distance from a reward, so colour follows its cube root, and the
 * smallest value that is not zero still shows.
 */
export function levelOf(value, scale) {
  return Math.sign(value) * (0.15 + 0.85 * Math.min(Math.cbrt(Math.abs(value) / scale), 1));
}

export const shadeNumber = (value, scale) => SHADES + Math.round(levelOf(value, scale) * SHADES);

export function paintGoal(pen, size, label) {
  pen.box(0, 0, size, size, { fill: pen.palette.gold });
  if (size >= 11) pen.text(label, size / 2, size / 2 + 1, { size: Math.min(size * 0.6, 20), weight: 700, colour: "#1b2130" });
}

export function paintTerrain(pen, symbol, size, name) {
  const { palette } = pen;
  if (symbol === "G") return paintGoal(pen, size, "G");
  pen.box(0, 0, size, size, { fill: symbol === "#" ? palette.wall : palette.cell });
  if (name) pen.text(name, 16, 18, { size: 20, weight: 700, colour: palette.soft });
  else if (symbol === "S" && size >= 11) {
    pen.text("S", size / 2, size / 2 + 1, { size: Math.min(size * 0.6, 20), weight: 700, colour: palette.soft });
  }
}

export function paintUnknown(pen, size) {
  pen.box(0, 0, size, size, { fill: pen.palette.fog });
  if (size >= 18) pen.text("?", size / 2, size / 2 + 1, { size: Math.min(size * 0.4, 18), colour: pen.palette.soft });
}

export function paintEnding(pen, size, reward) {
  paintGoal(pen, size, signed(reward));
}

/** `actions` holds each one's { direction, value, isTried, isBlocked, isGreedy }. */
export function paintValues(pen, size, view, actions, value, scale) {
  const { palette } = pen;
  const shade = (number) => palette.shade(levelOf(number, scale));
  const middle = size / 2;
  pen.box(0, 0, size, size, { fill: view === "q" ? palette.cell : shade(value).fill });
  if (view === "v" && size >= 30) {
    pen.text(figures(value, 2), middle, middle + 1, { size: Math.min(size / 3.8, 22), colour: shade(value).text, fit: size - 6 });
  }
  for (const { direction, value: q, isTried, isGreedy } of actions) {
    const along = (reach) => direction.map((part) => middle + part * size * reach);
    if (view === "q") {
      const fill = isTried || q ? shade(q).fill : palette.fog;
      pen.path(triangle(direction, 0, 0, size), { fill, stroke: fill, width: 0.5 });
      if (size >= 100 && isTried) pen.text(figures(q), ...along(0.32), { size: 14, colour: shade(q).text, fit: size / 3 });
      else if (size >= 100) pen.text("untried", ...along(0.32), { size: 12, colour: palette.soft });
    } else if (view === "policy" && isGreedy) {
      const isTie = actions.every((action) => action.isGreedy);
      const style = { stroke: shade(value).text, width: Math.min(size / (isTie ? 45 : 22), 3), alpha: isTie ? 0.35 : 1 };
      pen.arrow([middle, middle], along(isTie ? 0.22 : 0.4), { ...style, head: size / (isTie ? 10 : 5) });
    }
  }
  if (view === "q" && size >= 18) {
    for (const top of [0, size]) pen.path([[0, top], [size, size - top]], { stroke: palette.rule, width: 0.6, alpha: 0.7 });
  }
  for (const { direction } of actions.filter((action) => action.isBlocked)) {
    pen.path(triangle(direction, 0, 0, size).slice(1), { stroke: palette.wall, width: Math.max(size / 9, 1.5) });
  }
}
