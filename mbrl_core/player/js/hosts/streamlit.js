// All that ties the player to Streamlit: the component's life cycle, the address bar and the page's own buttons.
// The scene that is bundled with this file defines `mount`, and the server adds the style sheet.
/* global mount, STYLE */
import { Channel } from "../channel.js";
import { allowCopying } from "./clipboard.js";
import { element } from "../dom.js";
import { useGlossary, watchTerms } from "../glossary.js";
import { keepAddress } from "./address.js";
import { Line } from "./line.js";
import { useMathFont } from "../formulas.js";

const mounted = new WeakMap();

/**
 * Another server knows nothing of this visit. Left alone, Streamlit would give it the address that was first opened.
 * One watcher serves every player in turn, since the connection may also break between two of them.
 */
function outlastServer() {
  const app = document.querySelector("[data-test-connection-state]");
  let wasConnected = true;
  const watcher = new MutationObserver(() => {
    const isConnected = app.dataset.testConnectionState === "CONNECTED";
    if (wasConnected !== isConnected) dispatchEvent(new Event(isConnected ? "mbrl-back" : "mbrl-lost"));
    if (wasConnected && !isConnected) dispatchEvent(new PopStateEvent("popstate")); // makes Streamlit read the address
    wasConnected = isConnected;
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return watcher;
}

/** Loading Plotly would hold up the picture for most of a second, so charts wait until they come into view. */
function askForCharts(channel, root, signal) {
  const check = () => {
    if (channel.wantsCharts || !root.querySelector(".transport")) return;
    if (innerHeight - root.getBoundingClientRect().bottom < 60) return;
    channel.wantsCharts = true;
    channel.rest();
  };
  channel.listeners.push(() => requestAnimationFrame(check));
  for (const type of ["scroll", "resize"]) addEventListener(type, check, { capture: true, signal });
}

function hearButtons(channel, view, signal) {
  const name = location.pathname.split("/").at(-1) || "dyna";
  const actions = {
    share: () => (view.pause?.(), channel.rest()),
    "save-picture": async () => element("a", { href: await view.picture(), download: `${name}.png` }).click(),
  };
  const hear = ({ target }) => {
    for (const [key, act] of Object.entries(actions)) if (target.closest(`.st-key-${key} button`)) act();
    const file = target
      .closest("button")
      ?.closest("[class*=st-key-download-]")
      ?.className.match(/download-(\w+)-(\w+)/);
    if (file) channel.download(`${file[1]}.${file[2]}`);
  };
  document.addEventListener("click", hear, { capture: true, signal });
}

function open(shadow, facts, base) {
  const [channel, root, listening] = [new Channel(), element("div.root"), new AbortController()];
  const style = element("style", {}, STYLE);
  useGlossary(...facts.glossary);
  useMathFont(new URL(facts.font, base));
  allowCopying();
  shadow.append(style, root);
  const [writeAddress, line] = [keepAddress(channel), new Line(channel, root)];
  channel.placesChart = facts.isGuided;
  const view = mount(root, channel, writeAddress, new URL(facts.plotly, base));
  globalThis.mbrlConnectionWatcher ??= outlastServer();
  addEventListener("mbrl-lost", () => (view.pause?.(), writeAddress(true)), { signal: listening.signal });
  // The press may be on a link, and Back must then find the last value of a drag.
  addEventListener("pointerdown", () => writeAddress(true), { capture: true, signal: listening.signal });
  addEventListener("mbrl-back", () => line.outdated("page"), { signal: listening.signal });
  // Panels open outside the app's own element, where nothing else says whether the theme is dark.
  channel.listeners.push(writeAddress, () => (document.body.style.colorScheme = root.style.colorScheme));
  hearButtons(channel, view, listening.signal);
  askForCharts(channel, root, listening.signal);
  watchTerms(root, STYLE, listening.signal);
  const close = () => {
    writeAddress(true);
    for (const part of [view, channel, line]) part.close();
    for (const node of [style, root]) node.remove();
    listening.abort();
    mounted.delete(shadow);
  };
  return { channel, line, close };
}

/** Streamlit calls this again for a new visit, and for a new theme. */
export default function render({ parentElement, setTriggerValue }, facts, base) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, open(parentElement, facts, base));
  const { channel, line, close } = mounted.get(parentElement);
  const address = new URL(`player/line?${new URLSearchParams({ token: facts.token, scene: facts.scene })}`, base);
  const drawPage = () => setTriggerValue("outdated", true);
  line.outdated = (part) => ((part === "chart" && globalThis.mbrlDrawChart) || drawPage)();
  if (!line.connect(address.href.replace(/^http/, "ws"))) channel.fetch();
  return close;
}
