// The brushes. A stroke is gathered here and sent whole; Python turns it into a change of the world.
import { segments } from "../../../player/js/controls.js";
import { element } from "../../../player/js/dom.js";

const BRUSHES = ["Wall", "Floor", "Start", "Goal", "Hole", "Cliff", "Reward"];

export class Painter {
  brush = "wall";
  #stroke = null;
  #sent = []; // strokes to keep showing until the changed world arrives

  constructor(player) {
    this.player = player;
    this.amount = element("input", {
      type: "number",
      value: -0.5,
      min: -1000,
      max: 1000,
      step: 0.1,
      "aria-label": "Reward to paint",
      hidden: "",
    });
    const choose = (brush) => {
      this.brush = brush;
      this.amount.hidden = brush !== "reward";
      // Until a brush is chosen a finger scrolls the page and only a tap paints. Choosing it again lets go.
      player.canvas.classList.toggle(
        "painting",
        brush !== this.chosen || !player.canvas.classList.contains("painting"),
      );
      this.chosen = brush;
    };
    this.node = segments(
      "Paint",
      BRUSHES.map((name) => [name.toLowerCase(), name]),
      () => this.brush,
      choose,
    ).node;
    this.undo = element("button", { onclick: () => player.channel.act("undo") }, "Undo");
    this.node.prepend(element("span", {}, "Paint"));
    this.node.append(this.amount, this.undo);
  }

  /** Returns whether the event was the painter's. */
  pointer(event, point, grid) {
    const state = grid.find(point)?.state;
    if (event.type === "pointerdown" && event.button === 0 && state !== undefined) {
      const erases = this.brush === "wall" && grid.world.cells[state] === "#";
      this.#stroke = { brush: erases ? "floor" : this.brush, states: new Set(), first: state, last: point };
      this.player.pause();
    }
    const stroke = this.#stroke;
    if (!stroke) return false;
    if (event.type === "pointerdown" || event.type === "pointermove") this.#extend(point, grid);
    if (event.type === "pointerup" && stroke.states.size) {
      this.#sent.push(stroke);
      this.player.channel.act("paint", this.player.head.step, stroke.brush, Number(this.amount.value), [
        ...stroke.states,
      ]);
    }
    if (event.type === "pointerup" || event.type === "pointercancel") this.#stroke = null;
    this.player.redraw();
    return true;
  }

  /** A fast drag reports few points, so the cells between them are filled in. */
  #extend(point, grid) {
    const { last, states, brush } = this.#stroke;
    const steps = Math.ceil(Math.hypot(point.x - last.x, point.y - last.y) / (grid.cell / 3)) || 1;
    for (let step = 1; step <= steps; step++) {
      const state = grid.find({
        x: last.x + ((point.x - last.x) * step) / steps,
        y: last.y + ((point.y - last.y) * step) / steps,
      })?.state;
      // A sweep of walls or holes passes over the start and the goal, unless it began on one.
      const isKept = "SG".includes(grid.world.cells[state]) && ["wall", "hole", "cliff"].includes(brush);
      if (state === undefined || (isKept && this.#stroke.first !== state)) continue;
      if (brush === "start") states.clear();
      states.add(state);
    }
    this.#stroke.last = point;
  }

  draw(pen, grid) {
    if (!this.player.channel.isChanging) this.#sent = [];
    for (const { states } of [...this.#sent, this.#stroke].filter(Boolean)) {
      for (const state of states) {
        const [x, y] = grid.centre(state);
        pen.box(x - grid.cell / 2, y - grid.cell / 2, grid.cell, grid.cell, { fill: pen.palette.accent, alpha: 0.5 });
      }
    }
  }
}
