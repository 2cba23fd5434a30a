// Main sliders for a page whose picture is a Plotly chart, and clicks on that chart.
// Plotly reports clicks only on its points, and here the empty space counts too.
import { applyLook, mainSliders } from "../controls.js";
import { fill } from "../dom.js";
import { applyPalette } from "../palette.js";
import { PICTURE_PIXELS, isInside } from "../pen.js";

const REACH_PIXELS = 9;

export function mount(root, channel) {
  fill(root, mainSliders(channel));
  channel.listeners.push(() => (applyPalette(root), applyLook(root, channel.look)));
  let pressed = null;
  const press = (event) => {
    const area = event.target.closest?.(".st-key-clickable .xy .nsewdrag");
    pressed =
      area && event.button === 0 ? { box: area.getBoundingClientRect(), x: event.clientX, y: event.clientY } : null;
  };
  const release = ({ clientX: x, clientY: y }) => {
    if (!pressed || Math.hypot(x - pressed.x, y - pressed.y) > REACH_PIXELS || !isInside(pressed.box, { x, y })) return;
    const { left, bottom, width, height } = pressed.box;
    pressed = null;
    channel.act("click", (x - left) / width, (bottom - y) / height, REACH_PIXELS / width, REACH_PIXELS / height);
  };
  const listening = new AbortController();
  document.addEventListener("pointerdown", press, { capture: true, signal: listening.signal });
  document.addEventListener("pointerup", release, { capture: true, signal: listening.signal });
  const picture = () => {
    const chart = document.querySelector(".js-plotly-plot");
    const { width, height } = chart.getBoundingClientRect();
    return globalThis.Plotly.toImage(chart, { format: "png", width, height, scale: PICTURE_PIXELS / width });
  };
  return { picture, close: () => listening.abort() };
}
