// The real maze beside the one the agent believes in.
import { settingSegments } from "../controls.js";
import { element, fill, whenChanged } from "../dom.js";
import { clamp, range, whole } from "../numbers.js";
import { algorithmBox, formula, storyPanel } from "../panels.js";
import { Player } from "../player.js";
import { levelOf, paintEnding, paintTerrain, paintUnknown, paintValues, shadeNumber } from "../tabular/cells.js";
import { DIRECTIONS, Grid } from "../tabular/grid.js";
import { ModelTable } from "../tabular/model_table.js";
import { AgentMoment, partsOfStep } from "../tabular/moment.js";
import { DYNA_LINES, HINT, arithmetic, litLines, namesIn, neverUpdated, sentence } from "../tabular/words.js";

const [TITLE_HEIGHT, LEGEND_HEIGHT, GRID_GAP] = [26, 40, 20];
const STACKED_BELOW = 620;

class DynaScene {
  world = new Grid();
  belief = new Grid();
  hovered = null;
  pinned = null;

  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("Dyna-Q, at each real step", DYNA_LINES);
    this.table = new ModelTable((pair, pins) => this.point(pair, pins));
    fill(player.side, this.box.node, this.table.node);
    fill(player.tools, element("span", {}, "Show"), settingSegments(player.channel, "view", () => player.redraw()));
    this.read = whenChanged((tape, step, part) => {
      this.facts = tape.facts;
      this.cells = tape.facts.rows.join("");
      this.directions = tape.facts.actions.map((name) => DIRECTIONS[name]);
      this.moment = new AgentMoment(tape, { step, part }, this.cells.length, this.directions.length);
    });
    this.explain = whenChanged((moment, focus) => this.#explain(moment, focus));
  }

  partsIn = partsOfStep;

  seconds(tape, { part }, unit) {
    if (unit !== "part") return unit === "step" ? 0.4 : 0.7;
    return part < 3 ? 1.2 : clamp(5 / tape.facts.n, 0.05, 1.2);
  }

  get focus() {
    const pair = this.hovered ?? this.pinned;
    return pair < this.moment.entry.length ? pair : null;
  }

  show(tape, { step, part }, progress) {
    this.progress = Math.min(progress * 2.5, 1);
    this.isMoving = this.progress < 1 && !part;
    this.read(tape, step, part);
    this.explain(this.moment, this.focus);
    const { real } = this.moment;
    const episode = real ? `Episode ${real.episode} of ${tape.facts.chapters.length} · ` : "";
    return `${episode}real step ${whole(step)} of ${whole(this.player.length)}`;
  }

  #explain(moment, focus) {
    const names = namesIn(this.facts);
    this.box.light(litLines(moment));
    this.table.show(moment, names, focus);
    this.story.say(sentence(moment, names, this.facts));
    this.explained = focus === null ? moment.featured : moment.lastUpdateOf(focus);
    const lead = focus !== null ? "Last update of" : moment.part === null ? "Largest update of this step:" : "Updating";
    if (this.explained) this.story.work(arithmetic(this.explained, lead, names, this.facts));
    else this.story.work(focus === null ? formula(HINT, []) : neverUpdated(focus, names, moment.nActions));
  }

  point(pair, pins) {
    if (pins) this.pinned = pair === this.pinned ? null : pair;
    this.hovered = pair;
    this.player.redraw();
  }

  pointer(event, place) {
    const found = event.type === "pointerleave" ? null : (this.belief.find(place) ?? this.world.find(place));
    const isOpen = found && !"#G".includes(this.cells[found.state]);
    const pair = isOpen ? found.state * this.directions.length + this.facts.actions.indexOf(found.direction) : null;
    this.point(pair, event.type === "pointerdown");
  }

  narrowHeight(width) {
    const [rows, columns] = [this.facts.rows.length, this.facts.rows[0].length];
    const stacked = width < STACKED_BELOW || columns >= 3 * rows ? 2 : 1;
    const gridHeight = Math.min(((width * stacked) / 2 / columns) * rows, 150 * rows, 480);
    return Math.round(stacked * (gridHeight + TITLE_HEIGHT) + LEGEND_HEIGHT + GRID_GAP);
  }

  draw(pen, width, height) {
    const shape = [this.facts.rows.length, this.facts.rows[0].length];
    const isStacked = width < STACKED_BELOW || shape[1] >= 3 * shape[0];
    if (isStacked) {
      const room = { x: 2, width: width - 4, height: (height - LEGEND_HEIGHT - GRID_GAP) / 2 - TITLE_HEIGHT };
      this.world.place({ ...room, y: TITLE_HEIGHT }, ...shape);
      this.belief.place({ ...room, y: room.height + 2 * TITLE_HEIGHT + GRID_GAP / 2 }, ...shape);
    } else {
      // The belief is where the learning shows, so it takes the larger share when height allows.
      const room = { y: TITLE_HEIGHT, height: height - LEGEND_HEIGHT - TITLE_HEIGHT };
      const beliefWidth = clamp((room.height * shape[1]) / shape[0], width / 2, 0.61 * width) - GRID_GAP / 2;
      this.belief.place({ ...room, x: width - beliefWidth - 2, width: beliefWidth }, ...shape);
      this.world.place({ x: 2, y: this.belief.y, width: width - beliefWidth - GRID_GAP - 4, height: this.belief.height }, ...shape);
    }
    for (const [grid, title] of [[this.world, "The real world"], [this.belief, "What the agent believes"]]) {
      pen.text(title, grid.x, grid.y - 13, { size: 15, weight: 650, align: "left" });
    }
    this.#drawWorld(pen);
    this.#drawBelief(pen);
    this.#drawMarks(pen);
    this.#drawLegend(pen, isStacked);
  }

  #drawWorld(pen) {
    const { world, moment, cells } = this;
    const paint = (cellPen, state, size) => paintTerrain(cellPen, cells[state], size, this.facts.names?.[state]);
    world.draw(pen, this.facts.names, (state) => cells[state], paint);
    const { real } = moment;
    const trail = moment.trail(14).map((state) => world.centre(state));
    trail.slice(1).forEach((point, at) => {
      pen.path([trail[at], point], { stroke: pen.palette.real, width: Math.max(world.cell / 14, 1), alpha: (0.3 * (at + 1)) / trail.length });
    });
    const from = world.centre(real?.state ?? cells.indexOf("S"));
    const to = real ? world.centre(real.next_state) : from;
    const share = moment.part ? 1 : this.progress;
    const here = from.map((value, axis) => value + (to[axis] - value) * share);
    if (real) world.move(pen, real.state, real.next_state, this.directions[real.action], { stroke: pen.palette.real, width: 3 });
    pen.disc(...here, clamp(world.cell * 0.24, 3, 22), { fill: pen.palette.real, stroke: pen.palette.page, width: 2 });
  }

  #drawBelief(pen) {
    const { moment, directions } = this;
    const view = this.player.channel.value("view");
    const hasNumbers = this.belief.cell >= (view === "q" ? 100 : 30);
    const isBlocked = (pair, state) => moment.entry[pair] >= 0 && moment.entries.next_state[moment.entry[pair]] === state;
    const look = (state) => {
      if (!moment.isKnown[state]) return "unknown";
      if (moment.endsIn[state] >= 0) return `ends ${moment.entries.reward[moment.endsIn[state]]}`;
      let [code, numbers] = [moment.greedy(state), ""];
      for (let pair = state * directions.length; pair < (state + 1) * directions.length; pair++) {
        code = code * 400 + 4 * shadeNumber(moment.q(pair), 1) + 2 * (moment.entry[pair] >= 0) + isBlocked(pair, state);
        if (hasNumbers) numbers += ` ${moment.q(pair)}`;
      }
      return hasNumbers ? code + numbers : code;
    };
    this.belief.draw(pen, view, look, (cellPen, state, size) => {
      if (!moment.isKnown[state]) return paintUnknown(cellPen, size);
      if (moment.endsIn[state] >= 0) return paintEnding(cellPen, size, moment.entries.reward[moment.endsIn[state]]);
      const actions = range(directions.length).map((action) => {
        const pair = state * directions.length + action;
        const isGreedy = Boolean((moment.greedy(state) >> action) & 1);
        return { direction: directions[action], value: moment.q(pair), isTried: moment.entry[pair] >= 0, isBlocked: isBlocked(pair, state), isGreedy };
      });
      paintValues(cellPen, size, view, actions, moment.v(state), 1);
    });
  }

  #drawMarks(pen) {
    const { belief, moment, directions, explained, focus } = this;
    const { palette } = pen;
    const width = clamp(belief.cell / 20, 1, 3);
    const move = (row, style) => belief.move(pen, row.state, row.next_state, directions[row.action], style);
    for (const update of moment.replayed) {
      const matters = update.new !== update.old || moment.part !== null;
      move(update, { stroke: palette.imagined, dashed: true, width: width * (matters ? 0.8 : 0.5), alpha: matters ? 0.9 : 0.2 });
    }
    const active = explained ?? (focus === null ? moment.current : null);
    if (explained && !explained.terminated) belief.outline(pen, explained.next_state, null, { stroke: palette.accent, width });
    if (active) {
      const style = { stroke: active.imagined ? palette.imagined : palette.real, dashed: Boolean(active.imagined), width };
      belief.outline(pen, active.state, directions[active.action], style);
      if (!active.imagined) move(active, style);
    }
    if (focus !== null) {
      const [state, direction] = [Math.floor(focus / directions.length), directions[focus % directions.length]];
      for (const grid of active ? [this.world] : [this.world, belief]) grid.outline(pen, state, direction, { stroke: palette.ink, width });
    }
    this.facts.names?.forEach((name, state) => {
      if (moment.isKnown[state]) pen.text(name, ...belief.centre(state), { size: 20, weight: 700, halo: palette.page });
    });
    if (moment.real && !this.facts.names) {
      pen.disc(...belief.centre(moment.real.next_state), clamp(belief.cell * 0.1, 2, 7), { fill: palette.real, stroke: palette.page, width: 1.5 });
    }
  }

  #drawLegend(pen, isStacked) {
    const { belief, world } = this;
    const y = belief.y + belief.height + 12;
    const ticks = [0, 0.01, 0.1, 0.5, 1].map((value) => [levelOf(value, 1), String(value)]);
    const barWidth = Math.min(belief.width - 120, 240);
    pen.legend("value", belief.x + belief.width - barWidth - 4, y, barWidth, 0, 1, ticks);
    pen.box(belief.x, y, 12, 12, { fill: pen.palette.fog, stroke: pen.palette.rule });
    pen.text("untried", belief.x + 17, y + 6, { size: 12, align: "left", colour: pen.palette.soft });
    const [x, keyY] = isStacked ? [world.x + world.width - 175, world.y - 13] : [world.x, world.y + world.height + 18];
    pen.arrow([x, keyY], [x + 26, keyY], { stroke: pen.palette.real });
    pen.text("real", x + 32, keyY, { size: 12, align: "left", colour: pen.palette.soft });
    pen.arrow([x + 80, keyY], [x + 110, keyY], { stroke: pen.palette.imagined, dashed: true });
    pen.text("imagined", x + 116, keyY, { size: 12, align: "left", colour: pen.palette.soft });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, DynaScene);
