// All that ties the player to Streamlit: the component's life cycle and the address bar.
// The scene that is bundled with this file defines `mount`.
/* global mount */
import { Channel } from "./channel.js";
import { element } from "./dom.js";

const mounted = new WeakMap();
const ADDRESS_MILLISECONDS = 350; // Safari refuses more than 100 writes in 30 seconds

function keepAddress(channel) {
  const path = location.pathname;
  let timer = 0;
  let isDue = false;
  const write = () => {
    if (timer) return void (isDue = true);
    if (location.pathname !== path) return;
    const embedding = [...new URLSearchParams(location.search)].filter(([key]) => key.startsWith("embed"));
    const query = new URLSearchParams([...Object.entries(channel.link), ...embedding]);
    const { step, part } = channel.describe();
    if (step !== undefined) query.set("at", part === null ? step : `${step}.${part}`);
    history.replaceState(history.state, "", `${path}?${String(query).replaceAll("%7E", "~")}`);
    isDue = false;
    timer = setTimeout(() => {
      timer = 0;
      if (isDue) write();
    }, ADDRESS_MILLISECONDS);
  };
  return write;
}

export default function render({ parentElement, data, setStateValue }) {
  if (!mounted.has(parentElement)) {
    const channel = new Channel();
    const root = parentElement.appendChild(element("div.root"));
    const writeAddress = keepAddress(channel);
    mounted.set(parentElement, { channel, root, view: mount(root, channel, writeAddress) });
    channel.listeners.push(writeAddress);
  }
  const { channel, root, view } = mounted.get(parentElement);
  channel.send = (request) => setStateValue("request", request);
  channel.receive(data.slice());
  return () => {
    view.close();
    channel.close();
    root.remove();
    mounted.delete(parentElement);
  };
}
