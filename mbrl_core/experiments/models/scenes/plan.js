// Dynamic programming on the true world and on a learned model, and what each model predicts for one action.
import { settingSegments } from "../../../player/js/controls.js";
import { element, fill, tinted, whenChanged } from "../../../player/js/dom.js";
import { tex } from "../../../player/js/formulas.js";
import { figures, signed, whole, percent } from "../../../player/js/numbers.js";
import { algorithmBox, barList, formula, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";
import { arrange, arrangedHeight, arrowMark, drawKey } from "../../shared/tabular/scenes/arrange.js";
import {
  isOpen,
  levelOf,
  paintState,
  paintTerrain,
  paintUnknown,
  terrainLook,
} from "../../shared/tabular/scenes/cells.js";
import { stateName } from "../../shared/tabular/scenes/names.js";
import { Grid } from "../../shared/tabular/scenes/grid.js";
import { ConvergencePanel } from "./convergence.js";

const EXPECTATION = tex`\sum_{s',r} \hat p(s',r \mid s,a) [r + \gamma V(s')]`;
const ACTION_VALUE = ["q", "", ["where ", tex`Q(s,a) = {}`, EXPECTATION]];
const SOLVERS = {
  "value-iteration": [
    "Value iteration, until nothing changes",
    [["max", "", ["In each state: ", tex`V(s) \leftarrow \max_a Q(s,a)`]], ACTION_VALUE],
  ],
  "policy-iteration": [
    "Policy iteration, until nothing changes",
    [
      ["evaluate", "1", ["Evaluate, up to 20 sweeps: ", tex`V(s) \leftarrow Q(s,\pi(s))`]],
      ["improve", "2", ["Improve: ", tex`\pi(s) \leftarrow \arg\max_a Q(s,a)`]],
      ACTION_VALUE,
    ],
  ],
};
const DOINGS = {
  max: "each state takes its best action's value",
  evaluate: "each state takes the value of its policy's action",
  improve: "each state switches to its best action",
};

function predictionRows({ predictions, world, plannedWith, state }) {
  const outcomes = new Map();
  for (const [column, listed] of Object.entries(predictions)) {
    for (const [probability, next, reward, ends] of listed ?? []) {
      const name = `${stateName(world, next)}${ends ? " end" : next === state ? " stays" : ""}, ${signed(reward)}`;
      outcomes.set(name, { ...outcomes.get(name), [column]: probability });
    }
  }
  const row = (marks, name, text) => {
    const cells = Object.keys(predictions).map((column) =>
      element(column === plannedWith[1] ? "span.used" : "span", {}, text(column)),
    );
    return element(`div.row${marks}`, {}, element("span", {}, name), cells);
  };
  const cell = (probabilities) => (column) =>
    probabilities[column]
      ? percent(probabilities[column])
      : !predictions[column]
        ? "…"
        : predictions[column].length
          ? "–"
          : "?";
  return [
    row(".head", "next state, reward", (column) => column),
    [...outcomes].map(([name, probabilities]) => row("", name, cell(probabilities))),
  ];
}

class PlanScene {
  grids = [new Grid("actions", "True world"), new Grid("actions", "Model")];

  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    [this.promise, this.predictions] = [element("section.card.returns"), element("section.card.fits.predictions")];
    this.convergence = new ConvergencePanel(player);
    fill(player.side, this.box.node, this.promise, this.predictions, this.convergence.node);
    fill(
      player.tools,
      ["model", "solver"].map((key) => settingSegments(player.channel, key)),
    );
    player.body.classList.add("has-toolbar");
    this.open = whenChanged((facts) => this.#open(facts));
    this.explain = whenChanged((tape, step) => this.#explain(tape, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = (tape, { step }) => (step < 15 ? 0.6 : 0.15);
  narrowHeight = (width) => arrangedHeight(2, this.facts.world, width);

  show(tape, { step }) {
    this.open(tape.facts);
    this.explain(tape, step);
    return `Sweep ${whole(step)} of ${whole(this.player.length)}`;
  }

  #open(facts) {
    this.facts = facts;
    const {
      world,
      state,
      action,
      sides: [truth, learned],
    } = facts;
    this.box.write(...SOLVERS[facts.solver]);
    const bars = [
      ["predicted by model", learned.promised, "imagined", true],
      ["real", learned.earned, "real"],
      ["optimal", truth.earned, "soft"],
    ];
    const title = element("h2", {}, "Return from the start", element("span.aside", {}, "once planning ends"));
    fill(
      this.promise,
      title,
      barList(bars.map(([label, value, ...style]) => [label, value, figures(value), ...style])),
    );
    const [head, rows] = predictionRows(facts);
    const isTried = (facts.tried[state] >> action) & 1;
    const untried = `Never tried. The tables know nothing, and planning on them takes it to be worth ${figures(facts.untried)}. The network guesses.`;
    fill(
      this.predictions,
      element("h2", {}, `What follows ${world.actions[action]} from ${stateName(world, state)}?`),
      head,
      element("div.scroller", { tabindex: 0, role: "group", "aria-label": "Predictions" }, rows, [
        !isTried && element("p.note", {}, untried),
        this.player.channel.canChange("pair") &&
          element("p.note", {}, "Click a side of any cell to ask about that action."),
      ]),
    );
  }

  #explain(tape, step) {
    const { world, sides } = tape.facts;
    const frame = (column, length) => column.subarray((step - tape.first) * length, (step - tape.first + 1) * length);
    this.frames = sides.map(({ kinds, sweeps }, side) => {
      const { v, policy } = tape.tables[`values${side}`];
      return {
        v: frame(v, world.cells.length),
        policy: frame(policy, world.cells.length),
        kind: kinds[step - tape.first],
        isSweeping: step > 0 && step <= sweeps,
        isDone: step >= sweeps,
      };
    });
    this.isSigned = tape.isSigned ??= sides.some((_, side) =>
      tape.tables[`values${side}`].v.some((value) => value < 0),
    );
    const [truth, learned] = this.frames;
    const [q, [state]] = ["q", "state"].map((column) => frame(tape.tables.worked[column], world.actions.length));
    this.workedState = step ? state : null;
    this.convergence.show(tape.tables, step);
    const lit = ({ kind, isSweeping }, colour) => isSweeping && { [kind]: colour };
    this.box.light({ ...lit(truth, "real"), ...lit(learned, "imagined") });
    const doing = (side) => (side.isDone ? "the values have settled" : DOINGS[side.kind]);
    const [inWorld, inModel] = [tinted("real", "the real world"), tinted("imagined", "the model")];
    if (step === 0)
      this.story.say("Every value starts at 0. The planner takes no real step: it only queries its model.");
    else if (doing(truth) === doing(learned))
      this.story.say("On ", inWorld, " and on ", inModel, ` alike, ${doing(truth)}.`);
    else this.story.say("On ", inWorld, ` ${doing(truth)}; on `, inModel, ` ${doing(learned)}.`);

    const options = world.actions
      .flatMap((name, action) => [
        [name, figures(q[action]), action === learned.policy[state] && "imagined"],
        [",", ","],
      ])
      .slice(0, -1);
    const [chosen, value] = [world.actions[learned.policy[state]], [tex`V(s)`, figures(learned.v[state]), "imagined"]];
    const terms = {
      max: [value, ["= max ("], ...options, [")"]],
      evaluate: [value, ["="], [`its policy's action, ${chosen}`, figures(q[learned.policy[state]]), "imagined"]],
      improve: [[tex`\pi(s)`, chosen, "imagined"], ["= argmax ("], ...options, [")"]],
    }[learned.kind];
    const caption = `This is the model's update of the outlined state, ${stateName(world, state)}. In the real world its value is now ${figures(truth.v[state])}.`;
    this.story.work(step ? formula(caption, terms) : []);
  }

  pointer(event, place) {
    const found = this.grids[0].find(place) ?? this.grids[1].find(place);
    const isChoice = found && isOpen(this.facts.world, found.state);
    this.player.canvas.style.cursor = isChoice ? "pointer" : "";
    if (isChoice && event.type === "pointerup") this.player.channel.set("pair", found.pair);
  }

  draw(pen, width, height) {
    const { facts, grids } = this;
    const styles = [{ stroke: pen.palette.real }, { stroke: pen.palette.imagined, dashed: true }];
    arrange(grids, facts.world, width, height);
    grids.forEach((grid, side) => {
      this.#drawValues(pen, grid, side);
      grid.title(
        pen,
        side ? `Planning on the model: ${facts.modelLabel.toLowerCase()}` : "Planning on the real world",
        this.frames[side].isDone && "settled",
      );
      if (side && this.workedState !== null && this.#shows("working"))
        grid.outline(pen, this.workedState, null, { stroke: pen.palette.ink });
      const { v } = this.frames[side];
      if (!side)
        grid.number(pen, (state) => (v[state] ? pen.palette.shade(levelOf(v[state], facts.scale)).text : null));
      if (this.#shows("predictions")) this.#drawOutcomes(pen, grid, side, styles[side]);
    });
    const outcomes = [
      ["what follows", arrowMark(pen, styles[0])],
      ["predicted", arrowMark(pen, styles[1])],
    ];
    const marks = [
      ...(this.#shows("predictions") ? outcomes : []),
      ["policy", arrowMark(pen, { stroke: pen.palette.ink })],
    ];
    marks.push(["never tried", (x, y) => pen.disc(x + 16, y, 5, { fill: pen.palette.fog, stroke: pen.palette.soft })]);
    drawKey(pen, grids, width, marks, { title: "value", size: facts.scale, isSigned: this.isSigned });
    this.convergence.draw(pen);
  }

  /** A mark is drawn only with the panel that explains it, which a guide's step may leave out. */
  #shows(panel) {
    const { look, panels } = this.player.channel;
    return look !== "guided" || !panels || panels.includes(panel);
  }

  #drawOutcomes(pen, grid, side, style) {
    const { state, action, predictions, plannedWith } = this.facts;
    grid.outline(pen, state, null, { stroke: style.stroke, width: 1.5 });
    for (const [probability, next] of predictions[plannedWith[side]] ?? []) {
      // Once cells have a policy's arrow, their numbers lie where an upright arrow would pass.
      const isUpright =
        grid.centre(next)[0] === grid.centre(state)[0] && (next !== state || !grid.shapes[action].direction[0]);
      const offset = isUpright && this.workedState !== null ? 0.36 : 0;
      grid.move(
        pen,
        { state, action, next_state: next },
        { ...style, offset, from: 0.24, width: 1.2 + 3.5 * probability },
      );
    }
  }

  #drawValues(pen, grid, side) {
    const [{ world, scale, tried, model, solver }, { v, policy }] = [this.facts, this.frames[side]];
    const triedAt = (state) => (side ? tried[state] : -1);
    const look = (state) =>
      isOpen(world, state)
        ? `${v[state].toPrecision(2)} ${policy[state]} ${triedAt(state)} ${terrainLook(world, state)}`
        : terrainLook(world, state);
    grid.draw(pen, [scale, model, solver], look, (cellPen, state, size) => {
      if (!isOpen(world, state)) return paintTerrain(cellPen, size, world, state);
      if (!triedAt(state) && model !== "neural" && !v[state]) return paintUnknown(cellPen, size);
      paintState(cellPen, size, v[state], scale, {
        isNumbered: size >= 40,
        actions: v[state] || solver === "policy-iteration" ? [grid.shapes[policy[state]]] : [],
        isGraph: Boolean(world.slots),
      });
      if (size < 30) return;
      const label = world.cells[state] === "S" ? "S" : world.rewards[state] && signed(world.rewards[state]);
      if (label) cellPen.text(label, 4, 10, { size: 12, weight: 700, align: "left", halo: cellPen.palette.page });
      grid.shapes.forEach(({ direction }, action) => {
        if ((triedAt(state) >> action) & 1) return;
        cellPen.disc(...direction.map((part) => (size * (1 + part)) / 2), 5, {
          fill: cellPen.palette.fog,
          stroke: cellPen.palette.soft,
        });
      });
    });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, PlanScene);
