// A picture that is a Plotly chart: its main sliders, the chart, and clicks on it.
// Plotly reports clicks only on its points, and here the empty space counts too.
import { chartHolder, offerChart, offerPlace } from "./chart_holder.js";
import { Markup } from "./formulas.js";
import { applyLook, mainSliders } from "./controls.js";
import { element, fill } from "./dom.js";
import { Chart } from "./drawing/chart.js";
import { applyPalette } from "./drawing/palette.js";
import { PICTURE_PIXELS, isInside } from "./drawing/pen.js";

const REACH_PIXELS = 9;

function dataAddress(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(blob);
  });
}

/** The page's @font-face rules that a drawing names, each with its file written into it. */
async function embeddedFonts(svg) {
  const isOurs = (sheet) => !sheet.href || new URL(sheet.href).origin === location.origin; // others cannot be read
  const family = (rule) => rule.style.getPropertyValue("font-family").replaceAll('"', "");
  const rules = [...document.styleSheets].filter(isOurs).flatMap((sheet) => [...sheet.cssRules]);
  const embedded = async ({ cssText, parentStyleSheet }) => {
    const [, file] = cssText.match(/url\("(.+?)"\)/);
    const response = await fetch(new URL(file, parentStyleSheet.href ?? location.href));
    return cssText.replace(file, await dataAddress(await response.blob()));
  };
  const faces = rules.filter((rule) => rule instanceof CSSFontFaceRule && svg.includes(family(rule)));
  return (await Promise.all(faces.map(embedded))).join("\n");
}

/**
 * As a PNG's address. Plotly lays its text out in the page's font, which an image cannot reach. Drawn in a wider one,
 * the words would overlap and be cut short, so the font goes into the image.
 */
async function chartPicture(plotly, chart) {
  const { width, height } = chart.getBoundingClientRect();
  const svg = await plotly.toImage(chart, { format: "svg", width, height, imageDataOnly: true });
  const whole = svg.replace(/<\/svg>$/, `<style>${await embeddedFonts(svg)}</style></svg>`);
  const image = element("img", { src: await dataAddress(new Blob([whole], { type: "image/svg+xml" })) });
  await image.decode();
  const canvas = element("canvas", { width: PICTURE_PIXELS, height: Math.round((PICTURE_PIXELS * height) / width) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

/** A host that shows several players at once gives each a `holder` of its own. */
export function mountChart(root, channel, moved, plotlyAddress, holder = chartHolder) {
  const caption = element("div.chart-caption");
  fill(root, mainSliders(channel), element("slot"), caption);
  const drawing = new Chart(holder, plotlyAddress, (key, point) => channel.set(key, point));
  const isShared = holder === chartHolder;
  if (!isShared) holder.append(drawing.node);
  const withdrawals = [isShared ? offerChart(drawing.node) : () => drawing.node.remove()];
  // Plotly styles the whole document, so the chart stays outside the shadow root and shows through the slot.
  if (isShared && channel.placesChart) withdrawals.push(offerPlace(root.getRootNode().host));
  channel.listeners.push((answer, tape) => {
    applyLook(root, channel);
    if (tape) holder.dataset.key = tape.facts.key;
    if (tape && channel.placesChart) {
      const { figure, height } = tape.facts;
      holder.style.height = figure ? `clamp(${height}px, 100vh - 270px, ${1.5 * height}px)` : "0";
      fill(caption, new Markup(tape.facts.caption));
    }
    drawing.show(tape?.facts.figure, applyPalette(root), getComputedStyle(root).fontFamily);
  });
  let pressed = null;
  let area = null; // within its chart, as last seen: while Plotly redraws it is missing, and a click must still count
  const press = (event) => {
    const chart = event.button === 0 && event.target.closest?.(".chart-holder[data-key=clickable]");
    pressed = null;
    if (chart !== holder) return;
    const frame = chart.getBoundingClientRect();
    const drawn = chart.querySelector(".xy .nsewdrag")?.getBoundingClientRect();
    if (drawn?.width) area = new DOMRect(drawn.x - frame.x, drawn.y - frame.y, drawn.width, drawn.height);
    if (!area) return;
    const box = new DOMRect(frame.x + area.x, frame.y + area.y, area.width, area.height);
    pressed = { box, x: event.clientX, y: event.clientY };
  };
  const release = ({ clientX: x, clientY: y, shiftKey }) => {
    if (!pressed || Math.hypot(x - pressed.x, y - pressed.y) > REACH_PIXELS || !isInside(pressed.box, { x, y })) return;
    const { left, bottom, width, height } = pressed.box;
    pressed = null;
    const place = [(x - left) / width, (bottom - y) / height];
    channel.act("click", ...place, REACH_PIXELS / width, REACH_PIXELS / height, shiftKey);
  };
  const listening = new AbortController();
  document.addEventListener("pointerdown", press, { capture: true, signal: listening.signal });
  document.addEventListener("pointerup", release, { capture: true, signal: listening.signal });
  // A chart of the visitor's own table is the page's, and not ours.
  const picture = () =>
    drawing.node.isConnected && drawing.node.data
      ? chartPicture(drawing.plotly, drawing.node)
      : chartPicture(globalThis.Plotly, document.querySelector(".js-plotly-plot"));
  return { picture, close: () => (listening.abort(), drawing.close(), withdrawals.forEach((each) => each())) };
}
