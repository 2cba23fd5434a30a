// The phase portrait: where the data is and where the agent goes, over one map of what the agent knows or wants.
import { clamp, figures, range, whole } from "../../../../player/js/numbers.js";
import { density, Pen } from "../../../../player/js/drawing/pen.js";

/** A pose is [u, v, w]: the phase portrait's two numbers, and one more. */
export const poseAt = (table, row) => [table.u[row], table.v[row], table.w[row]];
export const pathAt = (table, number, steps) => range(steps).map((step) => poseAt(table, number * steps + step));

/** Three figures, with a large number's thousands marked. */
export const returnText = (value) => (Math.abs(value) < 1000 ? figures(value) : whole(Math.round(value)));

// A map has a `title`. Once it has something to show, it has a `column` of which it is the `number`th stretch, the
// `share` of its strongest `shade` for an entry there, and the `ends` of its scale. `words` are written across it.
// If its scale runs through 0, it has `isSigned`. `dataColour` names the colour of the real steps' marks.
export const byteShare = (level) => level / 255;

/** A canvas that is painted again only when its key changes. */
class Layer {
  canvas = document.createElement("canvas");
  #key = [];

  isStale(...key) {
    const hasChanged = key.some((part, at) => part !== this.#key[at]);
    this.#key = key;
    return hasChanged;
  }
}

export class Portrait {
  #map = new Layer();
  #data = new Layer();

  /** `dataSteps` is how many real steps to mark. Returns where a pose goes. */
  draw(pen, room, moment, map, dataSteps) {
    const { palette, context } = pen;
    const [left, right, low, high] = moment.facts.limits;
    const place = ([u, v]) => [
      room.x + (room.width * (u - left)) / (right - left),
      room.y + (room.height * (high - v)) / (high - low),
    ];
    const box = [room.x, room.y, room.width, room.height];
    pen.box(...box, { fill: palette.cell });
    if (map.column) {
      if (this.#map.isStale(map.column, map.number, palette)) this.#paintMap(palette, moment.facts.mapSide, map);
      context.drawImage(this.#map.canvas, ...box);
    }
    if (this.#data.isStale(moment.tape, dataSteps, ...box, palette, density.pixels))
      this.#paintData(pen, room, moment, dataSteps, place, palette[map.dataColour ?? "ink"]);
    context.drawImage(this.#data.canvas, ...box);
    const { flag } = moment.facts.scenery;
    if (flag) pen.path([place([flag, 0]), place([flag, high])], { stroke: palette.gold, width: 3 });
    if (flag) pen.text("flag", place([flag, 0])[0], place([flag, 0])[1] + 9, { size: 11, halo: palette.cell });
    this.#label(pen, room, moment.facts, map);
    return place;
  }

  #label(pen, room, { axes, limits, slice }, map) {
    const { palette, context } = pen;
    const [small, under, end] = [{ size: 11, colour: palette.soft }, room.y + room.height + 9, room.x + room.width];
    const [left, right, low, high] = limits.map((limit) => figures(limit, 2));
    pen.text(axes[0], room.x + room.width / 2, under, { ...small, size: 12 });
    pen.text(left, room.x, under, { ...small, align: "left" });
    pen.text(right, end, under, { ...small, align: "right" });
    pen.text(high, room.x - 3, room.y + 6, { ...small, align: "right" });
    pen.text(low, room.x - 3, room.y + room.height - 6, { ...small, align: "right" });
    context.save();
    context.translate(room.x - 11, room.y + room.height / 2);
    context.rotate(-Math.PI / 2);
    pen.text(axes[1], 0, 0, { ...small, size: 12, fit: room.height - 28 });
    context.restore();

    pen.text(map.title, room.x, room.y - 11, { size: 14, weight: 650, align: "left" });
    const titleWidth = context.measureText(map.title).width;
    (map.words ?? [])
      .filter(Boolean)
      .forEach((words, at) =>
        pen.text(words, room.x + room.width / 2, room.y + 16 + 17 * at, { weight: 600, halo: palette.cell }),
      );
    if (!map.column) return;
    if (slice) pen.text(slice, room.x + 5, room.y + room.height - 9, { size: 11, align: "left", halo: palette.cell });
    pen.text(map.ends[1], end, room.y - 10, { ...small, align: "right" });
    const [lowWidth, highWidth] = map.ends.map((words) => context.measureText(words).width + 4);
    const width = clamp(room.width - titleWidth - lowWidth - highWidth - 10, 12, 110);
    pen.legend("", end - highWidth - width, room.y - 14, width, map.isSigned ? -map.shade : 0, map.shade, []);
    pen.text(map.ends[0], end - highWidth - width - 4, room.y - 10, { ...small, align: "right" });
  }

  #paintMap(palette, side, { column, number, share, shade }) {
    const context = Object.assign(this.#map.canvas, { width: side, height: side }).getContext("2d");
    column.subarray(number * side ** 2, (number + 1) * side ** 2).forEach((entry, at) => {
      context.fillStyle = palette.shade(shade * share(entry)).fill;
      context.fillRect(at % side, Math.floor(at / side), 1, 1);
    });
  }

  #paintData({ palette, font }, room, { facts, tables }, dataSteps, place, colour) {
    const [scale, { canvas }] = [density.pixels, this.#data];
    Object.assign(canvas, { width: Math.round(room.width * scale), height: Math.round(room.height * scale) });
    const pen = new Pen(canvas.getContext("2d"), palette, font);
    pen.context.setTransform(scale, 0, 0, scale, -room.x * scale, -room.y * scale);
    for (let row = 0; row < dataSteps; row++) {
      const [x, y] = place(poseAt(tables.before, row));
      if (row < facts.randomSteps) pen.disc(x, y, 2.4, { stroke: colour, width: 1, alpha: 0.7 });
      else pen.disc(x, y, 1.5, { fill: colour, alpha: 0.65 });
      if (tables.steps.terminated[row]) drawEnding(pen, place(poseAt(tables.after, row)));
    }
  }
}

export function drawEnding(pen, [x, y], reach = 4.5) {
  const corners = [
    [x, y - reach],
    [x + reach, y],
    [x, y + reach],
    [x - reach, y],
  ];
  pen.path(corners, { closed: true, fill: pen.palette.gold, stroke: pen.palette.ink });
}

/** An angle that wraps round breaks the line in the portrait, where the two sides are far apart. */
export function tracePath(pen, path, { place, wraps }, style) {
  const points = path.map((pose, at) => place(pose, at / (path.length - 1 || 1)));
  pen.context.beginPath();
  points.forEach((point, at) =>
    pen.context[at && !(wraps && Math.abs(path[at][0] - path[at - 1][0]) > Math.PI) ? "lineTo" : "moveTo"](...point),
  );
  pen.paint(style);
  if (style.stroke !== pen.palette.real) pen.disc(...points.at(-1), 2.5, { fill: style.stroke, alpha: style.alpha });
}
