// The real world beside the one that each agent believes in.
import { flagButton, menu, segments, settingSegments } from "../../../player/js/controls.js";
import { atReadingPace, element, fill, whenChanged } from "../../../player/js/dom.js";
import { clamp, figures, range, whole } from "../../../player/js/numbers.js";
import { algorithmBox, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";
import {
  NARROW,
  arrange,
  arrangedHeight,
  arrowMark,
  drawKey,
  untriedMark,
} from "../../shared/tabular/scenes/arrange.js";
import { architecturePanel } from "./architecture.js";
import { drawActivity, drawAgent, drawBelief, drawNames, drawQueuedMark, drawStaleMark } from "./values.js";
import { isOpen, paintState, paintTerrain, paintTriangles, terrainLook } from "../../shared/tabular/scenes/cells.js";
import { Grid } from "../../shared/tabular/scenes/grid.js";
import { ModelTable, showQueue } from "./model_table.js";
import { AgentMoment, isWorthAsking, partsOfStep } from "./moment.js";
import { Painter } from "./painter.js";
import {
  algorithmLines,
  arithmetic,
  featuredLead,
  hint,
  litLines,
  neverUpdated,
  sentence,
  updateQuestion,
} from "./words.js";

class DynaScene {
  world = new Grid("cells", "Real cell");
  beliefs = [new Grid("actions", "Belief"), new Grid("actions", "Second belief")];
  chosenLane = 0; // whose panels are on show
  hovered = null;
  pinned = null;

  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.lanes = segments(
      "Whose panels",
      [
        [0, "● first"],
        [1, "○ second"],
      ],
      () => this.chosenLane,
      (lane) => this.#choose(lane),
    );
    this.openLane = whenChanged((lane) => this.#choose(lane));
    this.box = algorithmBox(this.lanes.node);
    this.architecture = architecturePanel();
    this.queue = element("section.card.queue");
    this.table = new ModelTable((pair, pins) => this.#point(pair, pins));
    this.painter = new Painter(player);
    fill(player.side, this.box.node, this.architecture.node, this.queue, this.table.node);

    const [{ channel }, redraw] = [player, () => player.redraw()];
    this.views = settingSegments(channel, "view", redraw);
    this.truthButton = flagButton(channel, "truth", "Q*", redraw);
    fill(
      player.tools,
      menu(channel, "agent"),
      menu(channel, "agent2"),
      this.painter.node,
      this.views,
      this.truthButton,
    );
    player.body.classList.add("has-toolbar");

    this.open = whenChanged((tape) => this.#open(tape));
    this.read = whenChanged((tape, step, part) => {
      this.moments = tape.facts.lanes.map((_, lane) => new AgentMoment(tape, lane, { step, part }));
    });
    this.explain = atReadingPace((...key) => this.#explain(...key));
  }

  partsIn = partsOfStep;
  narrowHeight = (width) => arrangedHeight(1 + this.moments.length, this.facts.world, width);

  seconds(tape, { part }, unit) {
    if (unit !== "part") return unit === "step" ? 0.4 : 0.7;
    return part < 3 ? 1.2 : clamp(5 / Math.max(...tape.facts.lanes.map((lane) => lane.planning_steps)), 0.05, 1.2);
  }

  /** An exercise is about the first agent, so the panels keep to that one. */
  get #offersLanes() {
    return this.moments.length > 1 && !this.player.quiz.isOn;
  }

  get moment() {
    return this.moments[this.#offersLanes ? this.chosenLane : 0];
  }

  get focus() {
    const pair = this.hovered ?? this.pinned;
    return pair < this.moment.tries.length ? pair : null;
  }

  get view() {
    const view = this.player.channel.value("view");
    return this.views.querySelector(`[value=${view}]`).matches("[hidden], :disabled") ? "q" : view;
  }

  /** Not where the brushes and Undo are out of sight. */
  get isPaintable() {
    const { channel } = this.player;
    return this.facts.isPaintable && channel.canChange("edits") && !["plain", "guided"].includes(channel.look);
  }

  get showsTruth() {
    return Boolean(this.truth) && this.player.channel.value("truth") === "1";
  }

  #open({ facts, tables }) {
    Object.assign(this, { facts, truth: tables.truth?.q, isBest: tables.truth?.is_best });
    this.isSigned = Boolean(facts.isSigned || this.truth?.some((value) => value < 0));
    this.story.warn(facts.warning);
    this.openLane(facts.openingLane);
    this.painter.undo.disabled = !facts.edits;
    this.views.querySelector("[value=bonus]").hidden = !facts.lanes.some((lane) => lane.planner === "dyna-plus");
    this.truthButton.firstChild.disabled = this.views.querySelector("[value=error]").disabled = !this.truth;
  }

  show(tape, { step, part }, progress) {
    this.progress = Math.min(progress * 2.5, 1);
    this.isMoving = this.progress < 1 && !part && this.world.cell > 12;
    this.open(tape);
    this.read(tape, step, part);
    this.painter.node.hidden = !this.isPaintable;
    this.lanes.node.hidden = !this.#offersLanes;
    const isHurried = this.player.plays || this.player.channel.isChanging;
    this.explain(isHurried, this.moment, this.focus, this.showsTruth || this.view === "error");
    const episodes = [...new Set(this.moments.map(({ real }) => real?.episode))];
    const episode = this.moments[0].real ? `Episode${episodes.length > 1 ? "s" : ""} ${episodes.join(" and ")} · ` : "";
    return `${episode}real step ${whole(step)} of ${whole(this.player.length)}`;
  }

  #explain(moment, focus, withTruth) {
    const { title } = moment.learner;
    this.box.write(this.moments.length > 1 ? title : `${title}, at each real step`, algorithmLines(moment.learner));
    this.box.light(litLines(moment));
    this.architecture.show(moment);
    showQueue(this.queue, moment);
    this.story.say(sentence(moment));
    const update = this.#explainedIn(moment, focus);
    const lead = focus === null ? featuredLead(moment) : "Last update of";
    const best = withTruth ? this.truth[focus ?? (update && moment.pairOf(update))] : undefined;
    if (update) this.story.work(arithmetic(moment, update, lead, best));
    else this.story.work(focus === null ? hint(this) : neverUpdated(moment, focus, best));
    this.table.show(moment, focus); // last, since it has the page laid out in order to scroll
  }

  question(tape, head) {
    if (!isWorthAsking(tape, 0, head)) return null;
    const moment = new AgentMoment(tape, 0, head);
    return { words: updateQuestion(moment, tape.facts.lanes.length > 1), number: moment.featured.new };
  }

  #explainedIn(moment, focus) {
    return focus === null ? moment.featured : moment.lastUpdateOf(focus);
  }

  #choose(lane) {
    this.chosenLane = lane;
    this.lanes.refresh();
    this.player.redraw();
  }

  #point(pair, pins) {
    if (pins) this.pinned = pair === this.pinned ? null : pair;
    this.hovered = pair;
    this.player.redraw();
  }

  pointer(event, place) {
    const canPaint = this.isPaintable && Boolean(this.world.find(place));
    this.player.canvas.style.cursor = canPaint ? "crosshair" : "";
    if (this.isPaintable && this.painter.pointer(event, place, this.world)) return;
    const lane = this.moments.findIndex((_, at) => this.beliefs[at].find(place));
    if (lane >= 0) this.#choose(lane);
    const found = event.type === "pointerleave" ? null : (this.beliefs[lane] ?? this.world).find(place);
    const hasValues = found && (isOpen(this.facts.world, found.state) || this.moment.tries[found.pair] > 0);
    this.#point(hasValues ? found.pair : null, event.type === "pointerdown");
  }

  draw(pen, width, height) {
    const { facts, moments, view } = this;
    const beliefs = this.beliefs.slice(0, moments.length);
    // A phone shows one view at a time. The values come first, unless a guide's text begins with the world.
    const isWorldLast = width < NARROW && !this.player.channel.panels;
    const grids = isWorldLast ? [...beliefs, this.world] : [this.world, ...beliefs];
    arrange(grids, facts.world, width, height, facts.world.shape[1] > 16 || grids.length > 2 ? 1 : 0.63);
    this.#drawWorld(pen);
    moments.forEach((moment, lane) => {
      const [grid, isChosen] = [this.beliefs[lane], moment === this.moment];
      drawBelief(pen, grid, moment, view, this.truth, facts.scale);
      drawActivity(
        pen,
        grid,
        moment,
        isChosen ? this.#explainedIn(moment, this.focus) : null,
        this.focus,
        view !== "v" && view !== "policy",
      );
      if (facts.world.isNamedInCells) drawNames(pen, grid, moment);
      else if (moment.real)
        drawAgent(
          pen,
          grid.centre(moment.real.next_state, [-1, -1], view === "v" || moment.real.terminated ? 0.34 : 0),
          clamp(grid.cell / 10, 2.5, 7),
          lane,
        );
      grid.title(pen, ...this.#heading(moment, lane));
    });
    const { real, imagined } = pen.palette;
    const marks = [
      ["real", arrowMark(pen, { stroke: real })],
      ["imagined", arrowMark(pen, { stroke: imagined, dashed: true })],
      ["untried", untriedMark(pen)],
    ];
    if (facts.changedAt) marks.push(["out of date", (x, y) => drawStaleMark(pen, x + 16, y, 6.5)]);
    if (facts.lanes.some((lane) => lane.planner === "sweeping"))
      marks.push(["queued", (x, y) => drawQueuedMark(pen, x + 16, y, 6)]);
    const title = { error: "Q − Q*", bonus: "last κ√τ" }[view] ?? "value";
    drawKey(pen, grids, width, marks, { title, size: facts.scale, isSigned: this.isSigned || view === "error" });
  }

  #heading(moment, lane) {
    const { learner, real } = moment;
    const reward = `total reward ${whole(Math.round(10 * (real?.total ?? 0)) / 10)}`;
    const tried = this.view === "error" ? range(moment.tries.length).filter((pair) => moment.tries[pair]) : [];
    const error = tried.reduce((total, pair) => total + Math.abs(moment.q(pair) - this.truth[pair]), 0) / tried.length;
    const aside = tried.length ? `mean error ${figures(error, 2)}` : reward;
    if (this.moments.length === 1) return ["What the agent believes", aside];
    return [`${"●○"[lane]} ${learner.label}`, aside];
  }

  #drawWorld(pen) {
    const [{ world: grid, truth, showsTruth, view }, { world, scale, changedAt }] = [this, this.facts];
    const valuesAt = (state) =>
      showsTruth &&
      isOpen(world, state) && [...truth.subarray(state * grid.shapes.length, (state + 1) * grid.shapes.length)];
    const paint = (cellPen, state, size) => {
      const values = valuesAt(state);
      if (!values) return paintTerrain(cellPen, size, world, state);
      if (view !== "v" && view !== "policy") return paintTriangles(cellPen, size, grid.shapes, values, scale);
      const isBest = (_, action) => this.isBest[state * grid.shapes.length + action];
      const actions = view === "policy" ? grid.shapes.filter(isBest) : [];
      paintState(cellPen, size, values.find(isBest), scale, {
        isNumbered: view === "v",
        actions,
        isGraph: Boolean(world.slots),
      });
    };
    // The world is the same all through a window, so each cell's look is worked out once.
    const looks = ((this.facts.looks ??= {})[showsTruth] ??= range(world.cells.length).map(
      (state) => `${terrainLook(world, state)} ${valuesAt(state)}`,
    ));
    grid.draw(pen, [scale, world.isNamedInCells, showsTruth && view], (state) => looks[state], paint);
    grid.number(pen);
    grid.title(
      pen,
      showsTruth ? "The real world's Q*" : "The real world",
      changedAt && `since step ${whole(changedAt)}`,
    );
    this.painter.draw(pen, grid);
    if (this.focus !== null && showsTruth)
      grid.outline(pen, Math.floor(this.focus / grid.shapes.length), this.focus % grid.shapes.length, {
        stroke: pen.palette.ink,
      });
    this.moments.forEach((moment, lane) => this.#drawWalker(pen, moment, lane));
  }

  #drawWalker(pen, moment, lane) {
    const [grid, { real }] = [this.world, moment];
    const start = this.facts.world.cells.indexOf("S");
    if (!real && start < 0) return;
    const trail = moment.trail(14).map((state) => grid.centre(state));
    trail.slice(1).forEach((point, at) => {
      if (Math.hypot(point[0] - trail[at][0], point[1] - trail[at][1]) > 1.1 * grid.cell) return; // sent back to the start
      pen.path([trail[at], point], {
        stroke: pen.palette.real,
        width: clamp(grid.cell / 14, 1, 5),
        alpha: (0.3 * (at + 1)) / trail.length,
      });
    });
    const [from, to] = [grid.centre(real?.state ?? start), grid.centre(real?.next_state ?? start)];
    const share = this.isMoving ? this.progress : 1;
    if (real) grid.move(pen, real, { stroke: pen.palette.real });
    drawAgent(
      pen,
      from.map((value, axis) => value + (to[axis] - value) * share),
      clamp(grid.cell * 0.24, 4, 22),
      lane,
    );
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, DynaScene);
