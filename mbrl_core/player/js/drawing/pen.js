// Drawing on a canvas, in CSS pixels.
import { DASH, SHADES } from "./palette.js";

export const PICTURE_PIXELS = 3000; // across a saved picture, which is enough for a slide

/** Device pixels to one unit of the picture. It is higher in presenter mode, and while a PNG is made. */
export const density = { pixels: 1 };

export class Pen {
  targets = null; // while the keyboard is choosing: where a click means something, as { x, y, name }

  constructor(context, palette, font) {
    Object.assign(this, { context, palette, font });
  }

  /** Fills and strokes the current path. */
  paint({ fill, stroke, width = 1, dashed = false, alpha = 1 }) {
    const context = this.context;
    context.globalAlpha = alpha;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: width, lineJoin: "round" });
      context.lineCap = dashed ? "butt" : "round";
      context.setLineDash(dashed ? DASH : []);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  box(x, y, width, height, style) {
    this.context.beginPath();
    if (style.radius) this.context.roundRect(x, y, width, height, style.radius);
    else this.context.rect(x, y, width, height);
    this.paint(style);
  }

  /** A tiny square round a point. A tree has thousands, and this is quicker than a path. */
  speck(x, y, size, fill) {
    this.context.fillStyle = fill;
    this.context.fillRect(x - size / 2, y - size / 2, size, size);
  }

  disc(x, y, radius, style) {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.paint(style);
  }

  path(points, style) {
    this.context.beginPath();
    for (const [x, y] of points) this.context.lineTo(x, y);
    if (style.closed) this.context.closePath();
    this.paint(style);
  }

  arrow([fromX, fromY], [toX, toY], { stroke, width = 2, head = 4 + 2 * width, ...style }) {
    const angle = Math.atan2(toY - fromY, toX - fromX);
    const behind = (turn, length) => [toX - length * Math.cos(angle + turn), toY - length * Math.sin(angle + turn)];
    this.path([[fromX, fromY], behind(0, head * 0.7)], { stroke, width, ...style });
    this.path([[toX, toY], behind(0.5, head), behind(-0.5, head)], { fill: stroke, alpha: style.alpha });
  }

  text(words, x, y, { size = 13, weight = 400, colour = this.palette.ink, align = "center", halo, fit } = {}) {
    const context = this.context;
    Object.assign(context, { font: `${weight} ${size}px ${this.font}`, textAlign: align, textBaseline: "middle" });
    if (halo) {
      Object.assign(context, { strokeStyle: halo, lineWidth: 3, lineJoin: "round" });
      context.setLineDash([]);
      context.strokeText(words, x, y, fit);
    }
    context.fillStyle = colour;
    context.fillText(words, x, y, fit);
  }

  /** A colour bar between two levels, with [level, label] ticks under it. */
  legend(title, x, y, width, low, high, ticks) {
    this.text(title, x - 8, y + 4, { size: 12, colour: this.palette.soft, align: "right" });
    const gradient = this.context.createLinearGradient(x, 0, x + width, 0);
    for (let index = 0; index <= SHADES; index += 4) {
      gradient.addColorStop(index / SHADES, this.palette.shade(low + ((high - low) * index) / SHADES).fill);
    }
    this.box(x, y, width, 8, { fill: gradient, stroke: this.palette.rule, radius: 2 });
    for (const [level, label] of ticks) {
      this.text(label, x + (width * (level - low)) / (high - low), y + 18, { size: 11, colour: this.palette.soft });
    }
  }
}

export const isInside = (box, { x, y }) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
