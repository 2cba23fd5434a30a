// The panels that every scene puts beside its picture.
import { element, fill, tinted, whenDifferent } from "../dom.js";
import { explained } from "../glossary.js";
import { Pen } from "./pen.js";

/** The algorithm's box. Lines are [id, mark, text, indented]; `light` shows which are running. */
export function algorithmBox(aside) {
  const node = element("section.card.algorithm");
  let items = new Map();
  const write = whenDifferent((title, lines) => {
    items = new Map(
      lines.map(([id, mark, text, indented]) => [
        id,
        element(
          indented ? "li.indented" : "li",
          {},
          element("span.mark", {}, mark),
          element("span", {}, explained(text)),
        ),
      ]),
    );
    fill(node, element("h2", {}, title, aside), element("ol", {}, [...items.values()]));
  });
  const light = (colours) => {
    for (const [id, item] of items) {
      item.style.setProperty("--lit", colours[id] ? `var(--${colours[id]})` : "");
      item.setAttribute("aria-current", colours[id] ? "step" : "false");
    }
  };
  return { node, write, light };
}

/**
 * A card that a chart fills. `draw` takes the picture's pen, and calls `paint` with a pen of the card's own and its
 * size, unless the card is out of sight.
 */
export function chartCard(player, ...title) {
  const canvas = element("canvas", { role: "img" });
  const room = element("div.fills", {}, canvas);
  let size = { width: 0, height: 0 };
  new ResizeObserver(([{ contentRect }]) => {
    size = contentRect;
    player.redraw();
  }).observe(room);
  const draw = ({ palette, font }, paint) => {
    const [across, down] = [size.width, size.height].map((length) => Math.round(length * devicePixelRatio));
    if (!across || !down) return;
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    const pen = new Pen(canvas.getContext("2d"), palette, font);
    pen.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.box(0, 0, size.width + 1, size.height + 1, { fill: palette.page });
    paint(pen, size.width, size.height);
  };
  return { node: element("section.card.grows", {}, element("h2", {}, title), room), canvas, draw };
}

/** One sentence on what just happened, and under it the arithmetic. */
export function storyPanel(player) {
  const sentence = element("p.sentence");
  const working = element("div.working");
  const warning = element("p.warning", { role: "alert" });
  fill(player.story, sentence, working, warning);
  return {
    warn: (words) => warning.textContent !== words && (warning.textContent = words),
    say(...words) {
      fill(sentence, ...words);
      player.canvas.setAttribute("aria-label", sentence.textContent);
    },
    work: (...parts) => fill(working, ...parts),
  };
}

/** Bars that share one scale. Each is [label, value, text, colour, whether it is imagined]. */
export function barList(bars) {
  const values = bars.map(([, value]) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(1e-9, ...values)];
  const percent = (length) => `${(100 * length) / (high - low)}%`;
  return bars.map(([label, value, text, colour, isImagined]) => {
    const style = {
      left: percent(Math.min(value, 0) - low),
      width: percent(Math.abs(value)),
      color: `var(--${colour})`,
    };
    const bar = element("span.bar", {}, element(isImagined ? "span.hatched" : "span.solid", { style }));
    return element("div.row.barred", {}, element("span", {}, label), tinted(colour, text), bar);
  });
}

/** Terms are [symbol, number, colour]: each symbol stands above this moment's number, in its mark's colour. */
export function formula(caption, terms) {
  const columns = terms.map(([symbol, number = symbol, colour]) =>
    element(
      colour ? "span.term.tinted" : "span.term",
      { style: { color: colour ? `var(--${colour})` : "" } },
      element("span", {}, explained(symbol)),
      element("span", {}, number),
    ),
  );
  return [element("div.caption", {}, caption), element("div.formula", {}, columns)];
}
