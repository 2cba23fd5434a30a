// Sliders and menus for settings. Unlike Streamlit's own, a slider here answers while it is dragged.
import { element, fill } from "./dom.js";
import { firstAtLeast, whole } from "./numbers.js";

function slider(channel, key) {
  const { label, symbol, help, low, high, step = 1, stops } = channel.controls[key];
  const limits = stops.length ? { min: 0, max: stops.length - 1, step: 1 } : { min: low, max: high, step };
  const input = element("input", { type: "range", "aria-label": `${label} ${symbol}`.trim(), ...limits });
  const shown = element("b");
  const refresh = () => {
    const value = Number(channel.value(key));
    input.value = stops.length ? firstAtLeast(stops, value) : value;
    input.setAttribute("aria-valuetext", whole(value));
    shown.textContent = whole(value);
  };
  input.oninput = () => {
    channel.set(key, stops.length ? stops[input.value] : input.value);
    refresh();
  };
  const name = element("span", {}, label, symbol && [" ", element("i", {}, symbol)]);
  return { node: element("div.slider", { title: help || undefined }, name, shown, input), refresh };
}

/** The sliders that the page asks for, kept in step with the settings. */
export function mainSliders(channel) {
  const node = element("div.sliders");
  let [keys, sliders] = ["", []];
  channel.listeners.push((answer) => {
    const wanted = String(answer.sliders.map((key) => [key, channel.controls[key].stops]));
    if (keys !== wanted) {
      [keys, sliders] = [wanted, answer.sliders.map((key) => slider(channel, key))];
      fill(
        node,
        sliders.map((each) => each.node),
      );
    }
    for (const each of sliders) each.refresh();
  });
  return node;
}

export function menu(channel, key, changed = () => {}) {
  const { label, options } = channel.controls[key];
  const select = element(
    "select",
    { "aria-label": label },
    options.map(([value, text]) => element("option", { value }, text)),
  );
  select.onchange = () => {
    channel.set(key, select.value);
    changed();
  };
  const refresh = () => (select.value = channel.value(key));
  channel.listeners.push(refresh);
  refresh();
  return element("label.menu", {}, element("span", {}, label), select);
}

export function flagButton(channel, key, label, changed) {
  const isOn = () => channel.value(key) === "1";
  const { node, refresh } = segments(label, [[true, label]], isOn, () => (channel.set(key, isOn() ? 0 : 1), changed()));
  channel.listeners.push(refresh);
  return node;
}

/** Buttons of which one is pressed. `current` and `choose` read and write which. */
export function segments(label, options, current, choose) {
  const buttons = options.map(([value, text]) =>
    element("button", { value, onclick: () => (choose(value), refresh()) }, text),
  );
  const refresh = () =>
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", options[at][0] === current()));
  refresh();
  return { node: element("div.segments", { role: "group", "aria-label": label }, buttons), refresh };
}

export function settingSegments(channel, key, changed) {
  const { label, options } = channel.controls[key];
  const choose = (value) => (channel.set(key, value), changed());
  const { node, refresh } = segments(label, options, () => channel.value(key), choose);
  channel.listeners.push(refresh);
  return node;
}
