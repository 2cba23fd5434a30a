// Sliders and menus for settings. Unlike Streamlit's own, a slider here answers while it is dragged.
import { element, fill, whenChanged } from "./dom.js";
import { explained } from "./glossary.js";
import { clamp, firstAtLeast, whole } from "./numbers.js";

const LONGEST_SLIDER = 5000;

const STAGED = ".tools > *, .side > *, .transport > .menu, .story, .working";

/** A guide's step names each panel that it shows, by its class or by its setting's key. */
function stagePanels(root, panels) {
  const isNamed = (node) => panels.some((name) => node.classList.contains(name) || node.dataset.key === name);
  for (const node of root.querySelectorAll(STAGED)) {
    const isShown = !panels || isNamed(node) || (node.matches(".story") && panels.includes("working"));
    node.toggleAttribute("data-unstaged", !isShown);
  }
}

/** Returns how much larger than usual things should be. */
export function applyLook(root, { look, isLarge, panels }) {
  stagePanels(root, look === "guided" ? panels : null);
  root.toggleAttribute("data-beside-guide", Boolean(panels));
  const zoom = isLarge ? clamp(Math.min(innerWidth / 1000, innerHeight / 620), 1, 3) : 1;
  root.dataset.look = look;
  root.style.setProperty("--zoom", zoom);
  return zoom;
}

/** Gives the function that disables these inputs while the host cannot change their setting. */
function owning(channel, key, inputs) {
  const show = whenChanged((isOwned) => inputs.forEach((input) => (input.disabled = !isOwned)));
  return () => show(channel.canChange(key));
}

/** Only Firefox can colour a track up to its thumb by itself. */
export function fillTrack(input) {
  input.style.setProperty("--share", (input.value - input.min) / (input.max - input.min || 1));
}

function slider(channel, key) {
  const { label, symbol, help, low, high, step = 1, stops } = channel.controls[key];
  const limits = stops.length ? { min: 0, max: stops.length - 1, step: 1 } : { min: low, max: high, step };
  const type = limits.max - limits.min > LONGEST_SLIDER ? "number" : "range";
  const input = element("input", {
    type,
    "aria-label": `${label} ${symbol}`.trim(),
    ...limits,
  });
  const shown = element("b");
  const show = whenChanged((value) => {
    input.value = stops.length ? firstAtLeast(stops, value) : value;
    input.setAttribute("aria-valuetext", whole(value));
    shown.textContent = whole(value);
    fillTrack(input);
  });
  const refresh = () => show(Number(channel.value(key)));
  input[type === "range" ? "oninput" : "onchange"] = () => {
    channel.set(key, stops.length ? stops[input.value] : input.value);
    refresh();
  };
  const name = element(
    "span",
    { title: help || undefined },
    label,
    symbol && [" ", element("i", {}, explained(symbol))],
  );
  return {
    node: element("div.slider", { "data-key": key }, name, shown, input),
    refresh,
    own: owning(channel, key, [input]),
  };
}

function choice(channel, key, changed) {
  const { label, options } = channel.controls[key];
  const select = element(
    "select",
    { "aria-label": label },
    options.map(([value, text]) => element("option", { value }, text)),
  );
  select.onchange = () => {
    channel.set(key, select.value);
    changed?.();
  };
  const node = element("label.menu", { "data-key": key }, element("span", {}, label), select);
  return { node, refresh: () => (select.value = channel.value(key)), own: owning(channel, key, [select]) };
}

function flag(channel, key, changed, label = channel.controls[key].label) {
  const isOn = () => channel.value(key) === "1";
  return ownedSegments(
    channel,
    key,
    label,
    [[true, label]],
    isOn,
    () => (channel.set(key, isOn() ? 0 : 1), changed?.()),
  );
}

function ownedSegments(channel, key, ...rest) {
  const made = segments(...rest);
  made.node.dataset.key = key;
  return { ...made, own: owning(channel, key, [...made.node.children]) };
}

function kept(channel, { node, refresh, own }) {
  channel.listeners.push(refresh, own);
  refresh();
  own();
  return node;
}

/** The controls that the page or the lecturer asks for, kept in step with the settings. */
export function mainSliders(channel) {
  const node = element("div.sliders");
  const make = (key) =>
    (channel.controls[key].isFlag ? flag : channel.controls[key].stops ? slider : choice)(channel, key);
  let [keys, controls] = [null, []];
  channel.listeners.push((answer) => {
    const wanted = String(
      answer.sliders.map((key) => [key, channel.controls[key].stops, channel.controls[key].options]),
    );
    if (keys !== wanted) {
      [keys, controls] = [wanted, answer.sliders.map(make)];
      fill(
        node,
        controls.map((each) => each.node),
      );
    }
    for (const { refresh, own } of controls) (refresh(), own());
  });
  return node;
}

export const menu = (channel, key, changed) => kept(channel, choice(channel, key, changed));
export const flagButton = (channel, key, label, changed) => kept(channel, flag(channel, key, changed, label));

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
  const choose = (value) => (channel.set(key, value), changed?.());
  return kept(
    channel,
    ownedSegments(channel, key, label, options, () => channel.value(key), choose),
  );
}
