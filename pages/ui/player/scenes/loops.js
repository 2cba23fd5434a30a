// The best fixed sequence of actions beside the best policy, each followed by a crowd.
import { element, fill, tinted, whenChanged } from "../dom.js";
import { clamp, range, whole } from "../numbers.js";
import { barList, formula, storyPanel } from "../panels.js";
import { Player } from "../player.js";
import { arrange, arrangedHeight, arrowMark, drawKey } from "../tabular/arrange.js";
import { GLYPHS, isOpen, paintState, paintTerrain, terrainLook } from "../tabular/cells.js";
import { Grid } from "../tabular/grid.js";

const [ARRIVED, LOST] = [1, 2];
const TITLES = ["Open loop: one fixed sequence", "Closed loop: a policy"];
const share = (chance) => `${(100 * chance).toFixed(1)}%`;

/** A sunflower's pattern, which gives each run a place of its own within a cell. */
function seat(run, runs) {
  const [reach, angle] = [0.43 * Math.sqrt((run + 0.5) / runs), run * 2.39996];
  return [reach * Math.cos(angle), reach * Math.sin(angle)];
}

class LoopScene {
  grids = [new Grid(), new Grid()];

  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.explain = whenChanged((tape, step) => this.#explain(tape, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 1.1;
  narrowHeight = (width) => arrangedHeight(2, this.tape.facts.world, width);

  show(tape, { step }, progress) {
    Object.assign(this, { tape, step, progress: Math.min(progress / 0.6, 1) });
    this.isMoving = this.progress < 1;
    this.explain(tape, step);
    return `Step ${step} of ${tape.last}`;
  }

  #count(side, status) {
    const { runs } = this.tape.facts;
    return this.tape.tables[`runs${side}`].status
      .subarray(this.step * runs, (this.step + 1) * runs)
      .filter((each) => each === status).length;
  }

  #explain({ facts: { world, runs, success }, tables, last }, step) {
    const card = (title, ...body) => element("section.card", {}, element("h2", {}, title), body);
    const note = (words) => element("p.note", {}, words);
    const sequence = range(last).map((at) => {
      const name = world.actions[tables.schedule0.action[at * world.cells.length]];
      return element("span", { title: name, "aria-current": at === step ? "step" : "false" }, GLYPHS[name]);
    });
    fill(
      this.player.side,
      card(
        "Exact chance of reaching the goal in time",
        barList([
          ["the best sequence", success[0], share(success[0]), "imagined", true],
          ["the best policy", success[1], share(success[1]), "real"],
        ]),
      ),
      card(
        "The best fixed sequence",
        element("div.sequence", {}, sequence),
        note(
          `The best of all ${whole(world.actions.length ** last)}. It is chosen before setting out, so after a slip it carries on regardless.`,
        ),
      ),
      card(
        "The best policy",
        note(
          "It looks at where it is, and how much time is left, before every step. Both were planned on the true model, so any gap is no model's fault.",
        ),
      ),
    );
    const arrived = (side, colour) => tinted(colour, whole(this.#count(side, ARRIVED)));
    this.story.say(
      `After step ${step}, of ${runs} runs each, `,
      arrived(0, "imagined"),
      " have arrived by the fixed sequence and ",
      arrived(1, "real"),
      " by the policy.",
    );
    this.story.warn(
      success[1]
        ? ""
        : `No goal can be reached within ${last} steps here, so every plan fails. Try the preset “Open or closed loop”.`,
    );
    this.story.work(
      formula(
        "Each dot is one run, and both crowds meet the same luck. An arrow is the next action from that cell.",
        [],
      ),
    );
  }

  draw(pen, width, height) {
    const {
      grids,
      step,
      progress,
      tape: {
        facts: { world, runs },
        tables,
        last,
      },
    } = this;
    const colours = [pen.palette.accent, "#06795a", "#ff8577"]; // the last two lie on a goal or a hole, in any theme
    arrange(grids, world, width, height);
    grids.forEach((grid, side) => {
      const actionAt = (state) =>
        step < last && isOpen(world, state) ? tables[`schedule${side}`].action[step * world.cells.length + state] : -1;
      grid.draw(
        pen,
        "",
        (state) => terrainLook(world, state) + actionAt(state),
        (cellPen, state, size) => {
          if (actionAt(state) < 0) return paintTerrain(cellPen, size, world, state);
          paintState(cellPen, size, 0, 1, { actions: [grid.shapes[actionAt(state)]], isGraph: Boolean(world.slots) });
        },
      );
      grid.title(pen, TITLES[side], `${this.#count(side, ARRIVED)} arrived, ${this.#count(side, LOST)} lost`);
      const { state, status } = tables[`runs${side}`];
      const [now, before] = [step * runs, Math.max(step - 1, 0) * runs];
      for (let run = 0; run < runs; run++) {
        const [from, to] = [before, now].map((first) => grid.centre(state[first + run], seat(run, runs), 1));
        const fill = colours[status[(progress < 1 ? before : now) + run]];
        pen.disc(...from.map((value, axis) => value + (to[axis] - value) * progress), clamp(grid.cell / 45, 1, 2.4), {
          fill,
        });
      }
    });
    const dot = (fill) => (x, y) => pen.disc(x + 16, y, 3.5, { fill });
    drawKey(pen, grids, width, [
      ["next action", arrowMark(pen, { stroke: pen.palette.ink })],
      ["on its way", dot(colours[0])],
      ["arrived", dot(colours[ARRIVED])],
      ["lost", dot(colours[LOST])],
    ]);
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, LoopScene);
