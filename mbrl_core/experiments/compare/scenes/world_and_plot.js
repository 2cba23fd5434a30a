// The race's chart. Wherever this scene lays it out, as in a guide, the world stands beside it.
import { mountChart } from "../../../player/js/chart_scene.js";
import { element, whenDifferent } from "../../../player/js/dom.js";
import { showWorld } from "./world_stages.js";

export function mount(root, channel, ...rest) {
  const view = mountChart(root, channel, ...rest);
  if (!channel.placesChart) return view;
  const world = root.appendChild(element("div.world"));
  let stopFollowing = () => {};
  const show = whenDifferent((facts) => {
    stopFollowing();
    stopFollowing = showWorld(world, facts);
  });
  let facts = null;
  channel.listeners.push((answer, tape) => {
    facts = tape?.facts.beside ?? facts;
    if (facts) show(facts, root.dataset.theme);
  });
  return { ...view, close: () => (stopFollowing(), view.close()) };
}
