// A grid of cells on the canvas. Cells are kept on a layer of their own and repainted only when they
// change, which is what lets a large maze play smoothly.
import { Pen, isInside } from "../pen.js";

export const DIRECTIONS = { up: [0, -1], right: [1, 0], down: [0, 1], left: [-1, 0] };

/** The triangle of a unit cell that points along a direction, scaled and moved. */
export function triangle([across, down], x, y, size) {
  const corner = (turn) => [x + (size * (1 + across + turn * down)) / 2, y + (size * (1 + down + turn * across)) / 2];
  return [[x + size / 2, y + size / 2], corner(1), corner(-1)];
}

export class Grid {
  #layer = document.createElement("canvas");
  #style = "";
  #looks = [];

  /** Centres the grid in `room`, on whole device pixels. */
  place(room, rows, columns, largestCell = 200) {
    const snap = (size) => Math.floor(size * devicePixelRatio) / devicePixelRatio;
    const cell = Math.max(snap(Math.min(room.width / columns, room.height / rows, largestCell)), 1 / devicePixelRatio);
    const [width, height] = [cell * columns, cell * rows];
    const [x, y] = [snap(room.x + (room.width - width) / 2), snap(room.y + (room.height - height) / 2)];
    Object.assign(this, { x, y, width, height, cell, rows, columns });
  }

  corner(state) {
    return [this.x + (state % this.columns) * this.cell, this.y + Math.floor(state / this.columns) * this.cell];
  }

  centre(state, [across, down] = [0, 0], reach = 0) {
    const [x, y] = this.corner(state);
    return [x + this.cell * (0.5 + across * reach), y + this.cell * (0.5 + down * reach)];
  }

  /** The state under a point, and the direction in which the point lies from its centre. */
  find(point) {
    if (!isInside(this, point)) return null;
    const [column, row] = [(point.x - this.x) / this.cell, (point.y - this.y) / this.cell];
    const [across, down] = [(column % 1) - 0.5, (row % 1) - 0.5];
    const direction = Math.abs(across) > Math.abs(down) ? (across > 0 ? "right" : "left") : down > 0 ? "down" : "up";
    return { state: Math.floor(row) * this.columns + Math.floor(column), direction };
  }

  /** `look(state)` must change whenever `paint(pen, state, size)` would draw that cell differently. */
  draw(pen, style, look, paint) {
    const pixels = Math.round(this.cell * devicePixelRatio);
    const fullStyle = [style, pixels, this.rows, this.columns, pen.palette.page, document.fonts.status].join();
    if (fullStyle !== this.#style) {
      [this.#style, this.#looks] = [fullStyle, []];
      Object.assign(this.#layer, { width: pixels * this.columns, height: pixels * this.rows });
    }
    const context = this.#layer.getContext("2d");
    const cellPen = new Pen(context, pen.palette, pen.font);
    for (let state = 0; state < this.rows * this.columns; state++) {
      const now = look(state);
      if (now === this.#looks[state]) continue;
      this.#looks[state] = now;
      const [left, top] = [(state % this.columns) * pixels, Math.floor(state / this.columns) * pixels];
      context.save();
      context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, left, top);
      context.beginPath();
      context.rect(0, 0, this.cell, this.cell);
      context.clip();
      paint(cellPen, state, this.cell);
      if (this.cell >= 9) cellPen.box(0, 0, this.cell, this.cell, { stroke: pen.palette.rule });
      context.restore();
    }
    pen.context.drawImage(this.#layer, this.x, this.y, this.width, this.height);
    pen.box(this.x, this.y, this.width, this.height, { stroke: pen.palette.soft, width: 1.5, radius: 2 });
  }

  /** Outlines a cell, or one of its triangles. */
  outline(pen, state, direction, style) {
    const [x, y] = this.corner(state);
    const shape = direction
      ? triangle(direction, x, y, this.cell)
      : [[x, y], [x + this.cell, y], [x + this.cell, y + this.cell], [x, y + this.cell]];
    pen.path(shape, { closed: true, stroke: pen.palette.page, width: style.width + 2, alpha: 0.8 });
    pen.path(shape, { closed: true, ...style });
  }

  /** An arrow for a move. One that goes nowhere stops at the cell's edge. */
  move(pen, from, to, direction, style) {
    const aside = this.cell >= 100 ? 0.15 * this.cell : 0; // clear of the numbers that large cells show
    const moved = ([x, y]) => [x + aside * Math.abs(direction[1]) * 1.3, y + aside * Math.abs(direction[0])];
    const [start, end] = [this.centre(from), from === to ? this.centre(from, direction, 0.48) : this.centre(to)].map(moved);
    const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
    const share = from === to ? 1 : 1 - (0.3 * this.cell) / length;
    const tip = start.map((value, axis) => value + (end[axis] - value) * share);
    pen.arrow(start, tip, { head: Math.min(4 + 2 * style.width, 2 + this.cell / 3), ...style });
  }
}
