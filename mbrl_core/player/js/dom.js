// Building elements. Text only ever enters as text nodes, so nobody's words can become markup.
import { Markup } from "./formulas.js";

export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  if (classes.length) node.className = classes.join(" ");
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) node[key] = value;
    else if (key === "style")
      for (const [rule, setting] of Object.entries(value)) node.style.setProperty(rule, setting);
    else if (value !== undefined && value !== false) node.setAttribute(key, value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  const shown = children.flat(Infinity).filter((child) => child || child === 0);
  node.replaceChildren(...shown.map((child) => (child instanceof Markup ? child.node() : child)));
  return node;
}

/** A word or number in the colour of its mark in the picture. */
export function tinted(colour, ...children) {
  return element("span.tinted", { style: { color: `var(--${colour})` } }, ...children);
}

/** With any other, the browser opens a link elsewhere. */
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

export function icon(path) {
  const make = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const [svg, shape] = [make("svg"), make("path")];
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  shape.setAttribute("d", path);
  svg.append(shape);
  return svg;
}

/** As `whenChanged`, for plain data that each new window brings afresh. */
export function whenDifferent(build) {
  let last = null;
  return (...data) => {
    const text = JSON.stringify(data);
    if (text === last) return;
    last = text;
    build(...data);
  };
}

const READING_MILLISECONDS = 120;

/**
 * As `whenChanged`, for a panel whose layout costs more than the picture. While the first argument says that more is
 * coming, it is built no faster than anyone could read it.
 */
export function atReadingPace(build) {
  let builtAt = -Infinity;
  const rebuild = whenChanged((...key) => ((builtAt = performance.now()), build(...key)));
  return (isHurried, ...key) => (isHurried && performance.now() - builtAt < READING_MILLISECONDS) || rebuild(...key);
}

/** Calls `build` only when its key changes, which spares the page a layout on most frames. */
export function whenChanged(build) {
  let last = [];
  return (...key) => {
    if (key.length === last.length && key.every((part, index) => part === last[index])) return;
    last = key;
    build(...key);
  };
}

// The guide and the player are bundled apart, so the page itself carries this from one to the other.
const ASKED_TO_MOVE = "data-asked-to-move";

/** The viewer has pressed a button that may start the player. */
export const allowMotionOnce = () => document.documentElement.setAttribute(ASKED_TO_MOVE, "");

/** Whether a run may start playing. One who prefers reduced motion has to ask for it each time. */
export function mayMoveNow() {
  const wasAsked = document.documentElement.hasAttribute(ASKED_TO_MOVE);
  document.documentElement.removeAttribute(ASKED_TO_MOVE);
  return wasAsked || !matchMedia("(prefers-reduced-motion: reduce)").matches;
}
