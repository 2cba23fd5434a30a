// The phase portrait: where the data is, where the planner goes, and the model's epistemic std or error there.
import { clamp, figures } from "../../../player/js/numbers.js";
import { density, Pen } from "../../../player/js/drawing/pen.js";
import { poseAt } from "./moment.js";

const [FAINTEST, STRONGEST] = [-1.5, 0.5]; // powers of ten, of a typical step's size

export class Portrait {
  #layer = document.createElement("canvas");
  #key = [];

  /** Returns where a pose goes. The map and the data change only with the model, so they are painted once. */
  draw(pen, room, moment, column) {
    const { facts } = moment;
    const [left, right, low, high] = facts.limits;
    const place = ([u, v]) => [
      room.x + (room.width * (u - left)) / (right - left),
      room.y + (room.height * (high - v)) / (high - low),
    ];
    const data = Math.min(moment.behind ?? moment.step, facts.realSteps);
    const key = [
      moment.tape,
      moment.behind,
      data,
      column,
      room.x,
      room.y,
      room.width,
      room.height,
      pen.palette,
      density.pixels,
    ];
    if (key.some((part, at) => part !== this.#key[at])) this.#paint(pen, room, moment, column, data, place);
    this.#key = key;
    pen.context.drawImage(this.#layer, room.x, room.y, room.width, room.height);
    const small = { size: 11, colour: pen.palette.soft };
    pen.text(facts.axes[0], room.x + room.width / 2, room.y + room.height + 10, { ...small, size: 12 });
    pen.text(figures(left, 2), room.x, room.y + room.height + 10, { ...small, align: "left" });
    pen.text(figures(right, 2), room.x + room.width, room.y + room.height + 10, { ...small, align: "right" });
    pen.text(figures(high, 2), room.x - 4, room.y + 6, { ...small, align: "right" });
    pen.text(figures(low, 2), room.x - 4, room.y + room.height - 6, { ...small, align: "right" });
    pen.context.save();
    pen.context.translate(room.x - 12, room.y + room.height / 2);
    pen.context.rotate(-Math.PI / 2);
    pen.text(facts.axes[1], 0, 0, { ...small, size: 12 });
    pen.context.restore();
    if (facts.maps.includes(moment.behind) && column) {
      const title = `${column === "epistemic" ? "Disagreement" : "True error"}, as a share of a typical step`;
      const width = Math.min(room.width - 250, 150);
      pen.legend(title, room.x + room.width - width - 12, room.y + room.height + 25, width, 0, -0.7, [
        [0, "3%"],
        [-0.35, "30%"],
        [-0.7, "300%"],
      ]);
    }
    return place;
  }

  #paint({ palette, font }, room, { facts, tables, behind }, column, data, place) {
    const scale = density.pixels;
    Object.assign(this.#layer, { width: Math.round(room.width * scale), height: Math.round(room.height * scale) });
    const pen = new Pen(this.#layer.getContext("2d"), palette, font);
    const [side, number] = [facts.mapSide, facts.maps.indexOf(behind)];
    pen.box(0, 0, this.#layer.width, this.#layer.height, { fill: palette.cell });
    if (number >= 0 && column) {
      const small = new OffscreenCanvas(side, side).getContext("2d");
      tables.maps[column].subarray(number * side ** 2, (number + 1) * side ** 2).forEach((share, at) => {
        small.fillStyle = palette.shade(
          -0.7 * clamp((Math.log10(share || 1e-9) - FAINTEST) / (STRONGEST - FAINTEST), 0, 1),
        ).fill;
        small.fillRect(at % side, Math.floor(at / side), 1, 1);
      });
      pen.context.drawImage(small.canvas, 0, 0, this.#layer.width, this.#layer.height);
    }
    pen.context.setTransform(scale, 0, 0, scale, -room.x * scale, -room.y * scale);
    for (let row = 0; row < data; row++) {
      const [x, y] = place(poseAt(tables.before, row));
      if (row < facts.randomSteps) pen.disc(x, y, 2.6, { stroke: palette.ink, width: 1, alpha: 0.75 });
      else pen.disc(x, y, 1.9, { fill: palette.ink, alpha: 0.7 });
    }
  }
}
