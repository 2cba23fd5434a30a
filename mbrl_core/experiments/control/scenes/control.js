// A system under model-based control, beside its maps and the ladder of methods.
import { ControlMoment, beforeAction } from "./moment.js";
import { errorMap, noveltyMap, valueMap } from "./maps.js";
import { ReturnsPanel } from "./returns.js";
import { controlArithmetic, controlSentence, withFormula } from "./words.js";
import { Portrait, tracePath } from "../../shared/control/scenes/portrait.js";
import { STACKED_WIDTH, clipped, drawKey, inset } from "../../shared/control/scenes/rooms.js";
import { SYSTEMS } from "../../shared/control/scenes/systems.js";
import { menu, segments } from "../../../player/js/controls.js";
import { element, fill, whenChanged } from "../../../player/js/dom.js";
import { range, whole } from "../../../player/js/numbers.js";
import { algorithmBox, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";

const FIRST_RUNG = "collect"; // it is no setting, since every learner has it
const RUNGS = [
  [FIRST_RUNG, "Random data, one fit, one plan run open loop"],
  ["aggregate", "Add the planner's own steps, and refit"],
  ["replan", "Replan at every step (MPC)"],
  ["ensemble", "Plan with an ensemble's particles (PETS)"],
  ["explore", "Explore: seek novelty while learning"],
  ["value", "Add a terminal value V past the horizon"],
];
const MAPS = { novelty: "Novelty", epistemic: "Disagreement", error: "True error" };
const SWEEP_SECONDS = 0.25;
const TALL_HEIGHT = 400;

/** Rooms for the system and for so many maps, with margins for their titles and axes, and the keys' last lines. */
function roomsFor(width, height, maps) {
  if (width < STACKED_WIDTH) {
    const tall = (height - 34) / (maps + 1);
    return range(maps + 1).map((at) => inset(0, at * tall, width, tall, at ? 32 : 2));
  }
  const tall = height - 16;
  if (maps === 1 || height >= TALL_HEIGHT) {
    const rooms = range(maps).map((at) => inset(width / 2, (at * tall) / maps, width / 2, tall / maps, 34));
    return [inset(0, 0, width / 2 - 6, tall, 2), ...rooms];
  }
  const wide = 0.345 * width;
  return [inset(0, 0, width - 2 * wide, tall, 2), ...[2, 1].map((at) => inset(width - at * wide, 0, wide, tall, 38))];
}

/** `leaveOut` takes the keys of the settings that make no difference to the run on show, and words for their place. */
function ladder(channel) {
  const rungs = RUNGS.map(([key, words], at) => {
    const input = element("input", {
      type: "checkbox",
      role: "switch",
      onchange: () => channel.set(key, Number(input.checked)),
    });
    return { key, input, node: element("label.rung", {}, input, element("b", {}, at + 1), words) };
  });
  let unused = [];
  const refresh = () => {
    for (const { key, input } of rungs) {
      input.checked = !unused.includes(key) && (key === FIRST_RUNG || channel.value(key) === "1");
      input.disabled = key === FIRST_RUNG || !channel.canChange(key) || unused.includes(key);
    }
  };
  channel.listeners.push(refresh);
  refresh();
  const menus = ["reward", "dynamics", "attitude"].map((key) => menu(channel, key));
  const note = element("p.note");
  const leaveOut = (keys, words) => {
    Object.assign(note, { textContent: words, hidden: !words });
    unused = keys;
    refresh();
    for (const node of menus) node.hidden = keys.includes(node.dataset.key);
  };
  const node = element(
    "section.card.ladder",
    {},
    element("h2", {}, "The ladder"),
    rungs.map((rung) => rung.node),
    element("div.choices", {}, menus, note),
  );
  return { node, leaveOut };
}

class ControlScene {
  portraits = [new Portrait(), new Portrait()];
  isMoving = false;

  constructor(player) {
    const { channel } = (this.player = player);
    this.story = storyPanel(player);
    this.box = algorithmBox(menu(channel, "planner"));
    this.ladder = ladder(channel);
    this.returns = new ReturnsPanel(player);
    this.whatIfs = element("div.menu", { "data-key": "whatif" });
    this.mapMenu = element("div.menu", { "data-key": "map" });
    fill(player.side, this.ladder.node, this.box.node, this.returns.node);
    fill(player.tools, menu(channel, "task"), this.whatIfs, this.mapMenu);
    player.body.classList.add("has-toolbar", "controlling");
    this.offer = whenChanged((names) => this.#offer(names.split("\n")));
    this.offerMaps = whenChanged((names) => this.#offerMaps(names.split(",").filter(Boolean)));
    this.describe = whenChanged((facts) => this.#describe(facts));
    this.explain = whenChanged((tape, step, part, choice) =>
      this.#explain(new ControlMoment(tape, { step, part }), choice),
    );
  }

  partsIn(tape, step) {
    const { sweeps, rounds } = beforeAction(tape, step);
    return sweeps + rounds + 1;
  }

  /** Played step by step, a step that follows a new value lingers, to show its sweeps. */
  seconds(tape, { step, part }, unit) {
    const { sweeps } = beforeAction(tape, step);
    if (unit === "part") return part < sweeps ? 2 * SWEEP_SECONDS : 0.9;
    return part === null && sweeps ? sweeps * SWEEP_SECONDS : tape.facts.seconds;
  }

  narrowHeight(width) {
    const rooms = this.moment?.facts.hasValue ? 3 : 2;
    return width < STACKED_WIDTH ? rooms * Math.min(0.72 * width, 300) + 34 : 500;
  }

  #offerMaps(names) {
    const { channel } = this.player;
    const current = () => {
      const wanted = channel.value("truth") === "1" ? "error" : channel.value("map");
      return names.includes(wanted) ? wanted : (names.find((name) => name !== "novelty") ?? names[0]);
    };
    const choose = (name) => {
      channel.set("truth", Number(name === "error"));
      if (name !== "error") channel.set("map", name);
      this.player.redraw();
    };
    this.mapChoice = {
      current,
      ...segments(
        "Map",
        names.map((name) => [name, MAPS[name]]),
        current,
        choose,
      ),
    };
    fill(this.mapMenu, element("span", {}, "Map"), this.mapChoice.node).hidden = names.length < 2;
  }

  #offer(names) {
    const { channel } = this.player;
    const current = () => Number(channel.value("whatif"));
    const choose = (at) => (
      this.player.pause(),
      channel.set("whatif", at === current() ? -1 : at),
      this.player.redraw()
    );
    this.choices = segments(
      "What if",
      names.map((name, at) => [at, name]),
      current,
      choose,
    );
    fill(this.whatIfs, element("span", {}, "What if"), this.choices.node);
  }

  show(tape, { step, part }, progress) {
    const { sweeps } = beforeAction(tape, step);
    this.isMoving = part === null && sweeps > 0 && progress < 1;
    if (this.isMoving) part = Math.floor(progress * sweeps);
    this.offer(tape.facts.whatIfs.join("\n"));
    this.describe(tape.facts);
    this.mapChoice.refresh();
    this.explain(tape, step, part, Number(this.player.channel.value("whatif")));
    const { realSteps } = tape.facts;
    return this.moment.episode.isTest
      ? `Test episode, step ${step - realSteps}`
      : `Real step ${whole(step)} of ${whole(realSteps)}`;
  }

  #describe(facts) {
    this.box.write(
      "The loop",
      facts.loop.map(([id, text], at) => [id, at + 1, withFormula(id, text, facts)]),
    );
    this.ladder.leaveOut(facts.unused, facts.note);
    const offered = {
      novelty: facts.explores,
      epistemic: facts.particles > 1,
      error: facts.knowsTruth && facts.realSteps,
    };
    this.offerMaps(String(Object.keys(MAPS).filter((name) => offered[name])));
  }

  #explain(moment, choice) {
    this.moment = moment;
    this.whatIf = moment.whatIf(choice);
    this.choices.refresh();
    this.story.say(controlSentence(moment, this.whatIf));
    this.story.work(controlArithmetic(moment));
    const { facts, search, step, episode } = moment;
    this.story.warn(episode.isTest && !this.whatIf && moment.hasActed ? facts.warning : "");
    const justFitted = moment.behind > 0 && step - moment.behind <= 3;
    const isSearching =
      search?.step === step && !moment.sweep && (moment.round !== null || this.player.unit !== "part");
    this.box.light({
      collect: step > 0 && !search && "real",
      fit: justFitted && !moment.sweep && "accent",
      value: (moment.sweep || justFitted) && "imagined",
      explore: search?.isExploring && "reward",
      plan: isSearching && "imagined",
      act: search && moment.hasActed && "real",
    });
    this.returns.describe(moment);
  }

  /** Each with how many real steps are marked on it: those that it has taken in. */
  get #maps() {
    const { moment } = this;
    const [name, { realSteps, hasValue }] = [this.mapChoice.current(), moment.facts];
    const [fitted, taken] = [moment.behind ?? moment.done, moment.done].map((steps) => Math.min(steps, realSteps));
    const plain = { title: "Phase portrait" };
    const known = name === "novelty" ? [noveltyMap(moment), taken] : [name ? errorMap(moment, name) : plain, fitted];
    if (!hasValue) return [known];
    return [...(name ? [known] : []), [valueMap(moment), name ? 0 : fitted]];
  }

  draw(pen, width, height) {
    const [{ moment }, { palette }, maps] = [this, pen, this.#maps];
    const [system, ...planes] = roomsFor(width, height, maps.length);
    pen.text("The system", system.x, system.y - 11, { size: 14, weight: 650, align: "left" });
    const { hint } = this.#within(pen, system, () => SYSTEMS[moment.facts.task](pen, system, moment));
    const hintStyle = { size: 12, colour: palette.soft, align: "left", fit: system.width };
    pen.text(hint, system.x, system.y + system.height + 9, hintStyle);
    maps.forEach(([map, dataSteps], at) => {
      const place = this.portraits[at].draw(pen, planes[at], moment, map, dataSteps);
      this.#within(pen, planes[at], () => {
        const picture = { place, wraps: moment.facts.wraps };
        tracePath(pen, moment.trail.slice(-60), picture, { stroke: palette.real, width: 2.2 });
        pen.disc(...place(moment.pose), 5.5, { fill: palette.real, stroke: palette.page });
        return picture;
      });
    });
    this.#drawKey(pen, width, height, maps[0]);
    this.returns.draw(pen, moment);
  }

  #drawKey(pen, width, height, [map, dataSteps]) {
    const { facts, round, tables } = this.moment;
    const imagined = facts.particles > 1 ? "- - each particle" : "- - imagined";
    const entries = [
      ["— real", "real"],
      [round === null ? imagined : `- - ${facts.shownPlans} of the plans`, "imagined"],
      [facts.randomSteps && "○ random data", "ink"],
      [dataSteps > facts.randomSteps && "• planner's data", "ink"],
      [tables.steps.terminated.subarray(0, dataSteps).includes(1) && "◆ an ending", "reward"],
      [map.unit, "soft"],
    ];
    drawKey(pen, entries, width, height);
  }

  /** Draws a picture, clipped to its room, and then the trajectories where it says that they go. */
  #within(pen, room, drawPicture) {
    return clipped(pen, room, () => this.#trajectories(pen, drawPicture()));
  }

  #trajectories(pen, picture) {
    const [{ moment, whatIf }, { palette }] = [this, pen];
    const trace = (path, style) => tracePath(pen, path, picture, style);
    const imagined = { stroke: palette.imagined, dashed: true };
    moment.candidates.forEach((path, at) =>
      trace(
        path,
        at < moment.facts.shownElites ? { stroke: palette.imagined, width: 2.2 } : { ...imagined, alpha: 0.6 },
      ),
    );
    for (const path of whatIf?.guessed ?? moment.trajectories) trace(path, { ...imagined, width: 1.8 });
    if (whatIf?.truth) trace(whatIf.truth, { stroke: palette.ink, width: 2 });
    return picture;
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, ControlScene);
