// The world's picture as a component of its own, for the app's page, which lays out the chart by itself.
/* global STYLE */
import { element } from "../../../player/js/dom.js";
import { showWorld } from "./world_stages.js";

export default function renderWorld({ parentElement }, facts) {
  if (!parentElement.querySelector(".root"))
    parentElement.append(element("style", {}, STYLE), element("div.root.world"));
  return showWorld(parentElement.querySelector(".root"), facts);
}
