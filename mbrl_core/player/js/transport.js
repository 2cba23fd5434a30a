// The one transport bar.
import { fillTrack, menu } from "./controls.js";
import { element, fill, icon, whenChanged } from "./dom.js";

const ICONS = {
  Play: "M8 5v14l11-7z",
  Pause: "M6 5h4v14H6zm8 0h4v14h-4z",
  "Step back": "M6 6h2v12H6zm12 0v12l-8.5-6z",
  "Step forward": "M16 6h2v12h-2zM6 6v12l8.5-6z",
};

function label(button, name) {
  button.setAttribute("aria-label", name);
  button.title = name;
  return fill(button, icon(ICONS[name]));
}

/** Space, Home, End and the arrow keys, for whichever of the player's own controls has the focus. */
export function transportKeys(player) {
  const actions = {
    " ": () => player.toggle(),
    ArrowLeft: () => player.step(-1),
    ArrowRight: () => player.step(1),
    Home: () => player.seek(0),
    End: () => player.seek(player.length),
  };
  return (event) => {
    const { tagName } = event.target;
    const isTheirs = tagName === "SELECT" || (tagName === "BUTTON" && event.key === " ");
    if (isTheirs || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey || !actions[event.key]) return;
    event.preventDefault();
    actions[event.key]();
  };
}

export function transportBar(player) {
  const toggle = element("button.round.main", { onclick: () => player.toggle() });
  const stepper = (name, direction) => label(element("button.round", { onclick: () => player.step(direction) }), name);
  const timeline = element("input", { type: "range", "aria-label": "Timeline", min: 0, step: 1 });
  timeline.oninput = () => {
    player.seek(Number(timeline.value));
    timeline.value = player.head.step; // an exercise may have held it back
  };
  const readout = element("span.readout");
  const node = element(
    "div.transport",
    { onkeydown: transportKeys(player) },
    [stepper("Step back", -1), toggle, stepper("Step forward", 1)],
    element("div.timeline", {}, readout, timeline),
    !player.scene.hasOneUnit && menu(player.channel, "by", () => player.unitChanged()),
    menu(player.channel, "speed"),
  );
  const showPlaying = whenChanged((plays) => label(toggle, plays ? "Pause" : "Play"));
  const showPlace = whenChanged((step, last, words) => {
    Object.assign(timeline, { min: player.first, max: last, value: step });
    timeline.setAttribute("aria-valuetext", words);
    readout.textContent = words;
    fillTrack(timeline);
  });
  const refresh = (words = readout.textContent) => {
    showPlaying(player.plays);
    showPlace(player.head.step, player.last, words);
  };
  return { node, refresh };
}
