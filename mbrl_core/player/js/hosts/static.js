// The player's static home: a page of the site, or one HTML file. Python adds the player's style sheet.
/* global STYLE */
import { Channel } from "../channel.js";
import { wireCourse } from "../reading/course.js";
import { element, fill } from "../dom.js";
import { loadPlotly } from "../drawing/chart.js";
import { applyPalette } from "../drawing/palette.js";
import { useMathFont } from "../formulas.js";
import { watchTerms } from "../glossary.js";
import { Guide, reveal } from "../reading/guide.js";
import { counted, whole } from "../numbers.js";
import { keepAddress, queryOf } from "./address.js";
import { Figures } from "./static_figures.js";
import { drawnTexts, placeOf } from "./static_links.js";
import { Store, StoredRuns, heldBy, persisting } from "./stored_runs.js";

const byId = (id) => document.getElementById(id);
const manifest = JSON.parse(byId("manifest").textContent);
const UNREACHED =
  location.protocol === "file:"
    ? "A browser will not fetch this site's runs from a folder. Serve it, as with python -m http.server."
    : "The run could not be fetched. Trying again.";

/** What a recording that is not whole holds. */
function heldWords({ windows, answer: { length } }) {
  const held = heldBy(windows);
  const [first, last] = held.reduce((best, each) => (each[1] - each[0] > best[1] - best[0] ? each : best));
  if (length === undefined || (first === 0 && last === length)) return "";
  const others = held.length > 1 ? `, and ${counted(held.length - 1, "single step")} elsewhere` : "";
  return `Only part of this long run is stored: steps ${whole(first)} to ${whole(last)}${others}.`;
}

class StaticPage {
  store = new Store(manifest.assets);
  shadow = byId("player").attachShadow({ mode: "open" });
  isChapter = document.body.matches(".chapter");
  isLarge = false;
  #opening = null; // the place that was last asked for
  #mounted = null;

  constructor() {
    applyPalette(document.body);
    useMathFont(manifest.assets["math.woff2"]);
    watchTerms(document.body, STYLE);
    this.shadow.append(element("style", {}, STYLE));
    matchMedia("(prefers-color-scheme: dark)").onchange = () => {
      applyPalette(document.body);
      this.#mounted?.runs.answer();
      this.figures?.draw();
    };
    if (this.isChapter) this.#wireChapter();
    if (document.querySelector(".course")) wireCourse(document.querySelector(".course"));
    const query = new URLSearchParams(this.isChapter ? location.search : "");
    const place = placeOf(manifest, query);
    document.body.classList.toggle("is-embedded", query.get("embed") === "true");
    this.#present(place.isLarge);
    this.open({ ...place, query: !place.problem && query });
    const live =
      place.isMissing && manifest.live && element("a", { href: manifest.live + location.search }, "Open it live");
    fill(byId("notice"), place.problem, live && [" ", live]);
  }

  async open(place) {
    const view = manifest.views[place.name];
    const waiting = (isFailing) => fill(byId("notice"), isFailing && UNREACHED);
    this.#opening = place;
    if (this.isChapter) this.#showWords(place.name, view.link.guide);
    if (view.scene.endsWith("plot")) loadPlotly(manifest.assets["plotly.bin"]);
    const load = () => Promise.all([this.store.scene(view.scene), this.store.run(view.run)]);
    const loaded = await persisting(load, () => this.#opening === place, waiting);
    if (!loaded) return;
    const [scene, { answer }] = loaded;
    const link = { ...(place.query && drawnTexts(view, answer.controls, place.query)), ...place.link };
    const staged = { ...place, view, link, isLarge: this.isLarge };
    if (this.#mounted?.scene === scene) this.#mounted.runs.open(staged);
    else this.#mount(scene, staged, waiting);
  }

  #mount(scene, place, waiting) {
    this.#mounted?.close();
    const [channel, root] = [new Channel(), element("div.root")];
    const runs = Object.assign(new StoredRuns(this.store, channel), { waiting });
    runs.answered = (run, undone) => {
      const back = undone && `One control moves at a time here, so ${channel.controls[undone].label} went back.`;
      if (run !== this.run) byId("held").textContent = [back, heldWords(run)].filter(Boolean).join(" ");
      this.run = run;
      this.figures?.show(run.figures);
    };
    channel.refuse = () => (byId("held").textContent = "That needs a server, as it would take a new run.");
    channel.placesChart = true;
    runs.open(place);
    this.shadow.append(root);
    scene.useGlossary(...manifest.glossary);
    const writeAddress = this.isChapter ? keepAddress(channel) : () => {};
    const view = scene.mount(root, channel, writeAddress, manifest.assets["plotly.bin"]);
    channel.listeners.push(writeAddress, () => byId("player").classList.add("is-shown"));
    const close = () => (view.close(), channel.close(), root.remove(), byId("player").classList.remove("is-shown"));
    this.#mounted = { scene, channel, runs, view, close };
  }

  #showWords(name, step) {
    fill(byId("notice"));
    document.body.classList.toggle("is-guided", Boolean(step));
    if (step) this.guide.show(step);
    byId("needs-server").hidden = manifest.views[name].answer.look === "guided"; // such a step asks for nothing more
    const lead = document.querySelector(`[data-lead="${name}"]`) ? name : "";
    for (const each of document.querySelectorAll("[data-lead]")) each.hidden = each.dataset.lead !== lead;
    for (const each of document.querySelectorAll(".presets button"))
      each.ariaPressed = String(each.dataset.view === name);
    for (const each of document.querySelectorAll("[data-chapter]")) each.search = step ? "guide=start" : "";
  }

  #present(isLarge) {
    this.isLarge = isLarge;
    document.body.classList.toggle("is-presented", isLarge);
    byId("present")?.setAttribute("aria-pressed", isLarge);
    if (this.#mounted) Object.assign(this.#mounted.runs, { isLarge }).answer();
  }

  /** The query of a link to this moment. */
  get #moment() {
    this.#mounted?.view.pause?.();
    return this.#mounted?.channel.link.v ? queryOf(this.#mounted.channel) : location.search;
  }

  /** The bare page goes on from the same moment, if it holds that run. */
  #leaveGuide() {
    const query = new URLSearchParams(this.#moment);
    query.delete("guide");
    const place = placeOf(manifest, query);
    this.open({ ...place, query: !place.problem && query });
    byId("begin-guide").focus();
  }

  #share() {
    const address = location.origin + location.pathname + this.#moment;
    const frame = { src: `${address}&embed=true`, title: document.title, width: "100%", height: 760 };
    byId("link").value = address;
    byId("embed").value = element("iframe", frame).outerHTML;
  }

  #wireChapter() {
    this.figures = new Figures(byId("figures"), this.store);
    const go = (step, moment) => this.open({ name: `step-${step}-${moment}` });
    this.guide = new Guide(document.querySelector(".study > .guide"), go);
    for (const button of document.querySelectorAll("[data-view]"))
      button.onclick = () => (this.open({ name: button.dataset.view }), scrollTo(0, 0));
    for (const option of byId("exercises").querySelectorAll(".options button")) option.onclick = () => reveal(option);
    for (const field of byId("share").querySelectorAll("[readonly]")) field.onfocus = () => field.select();
    byId("begin-guide").onclick = (event) => {
      event.preventDefault();
      this.open(placeOf(manifest, new URLSearchParams({ guide: "start" })));
      this.guide.focus();
    };
    byId("leave-guide").onclick = () => this.#leaveGuide();
    byId("present").onclick = () => this.#present(!this.isLarge);
    byId("share").onbeforetoggle = () => this.#share();
    for (const type of ["pointerdown", "click"])
      byId("live")?.addEventListener(type, () => (byId("live").href = manifest.live + this.#moment));
  }
}

new StaticPage();
