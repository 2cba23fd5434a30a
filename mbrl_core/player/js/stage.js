// The canvas: its size and sharpness, the pointer, and a cursor that lets the keyboard do what the pointer does.
import { element } from "./dom.js";
import { clamp } from "./numbers.js";
import { applyPalette } from "./drawing/palette.js";
import { PICTURE_PIXELS, Pen, density } from "./drawing/pen.js";

const POINTER_EVENTS = ["pointerdown", "pointermove", "pointerup", "pointerleave", "pointercancel"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = "Space plays. ← → step. Shift with an arrow points, and Enter clicks.";

const cheapest = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);

export class Stage {
  scene = null; // once it has something to draw
  mostZoom = 1;
  #size = { width: 0, height: 0 };
  #cursor = null;

  constructor(root, resized, announce) {
    Object.assign(this, { root, announce });
    this.canvas = element("canvas", { tabindex: 0, role: "img", "aria-describedby": "keys" });
    this.node = element("div.stage", {}, this.canvas, element("p.keys", { id: "keys" }, KEYS));
    const place = (event) => ({ x: event.offsetX / this.#zoom, y: event.offsetY / this.#zoom });
    for (const type of POINTER_EVENTS) {
      this.canvas.addEventListener(type, (event) => {
        if (type === "pointerdown") this.canvas.setPointerCapture(event.pointerId);
        this.scene?.pointer?.(event, place(event));
      });
    }
    this.canvas.addEventListener("wheel", (event) => this.scene?.wheel?.(event, place(event)), { passive: false });
    this.canvas.addEventListener("keydown", (event) => this.#hear(event));
    this.canvas.addEventListener("blur", () => this.#cursor && (this.#send("pointerleave"), this.#point(null)));
    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: Math.round(contentRect.width), height: Math.round(contentRect.height) };
      resized();
    });
    this.resizing.observe(this.node);
  }

  /** In presenter mode the whole picture is magnified, as far as leaves it room to be laid out. */
  get #zoom() {
    return clamp(Math.min(this.#size.height / 420, this.#size.width / 900), 1, this.mostZoom);
  }

  get isPointing() {
    return Boolean(this.#cursor);
  }

  get width() {
    return this.#size.width;
  }

  restyle() {
    const context = this.canvas.getContext("2d", { alpha: false });
    this.pen = new Pen(context, applyPalette(this.root), getComputedStyle(this.root).fontFamily);
    if (!this.scene) this.pen.box(0, 0, this.canvas.width, this.canvas.height, { fill: this.pen.palette.page });
  }

  draw(sharpness = devicePixelRatio, wantsTargets = false) {
    const [{ pen, canvas }, zoom] = [this, this.#zoom];
    const [width, height] = [this.#size.width, this.#size.height].map((size) => Math.floor(size / zoom));
    const [across, down] = [this.#size.width, this.#size.height].map((size) => Math.round(size * sharpness));
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    density.pixels = sharpness * zoom;
    pen.context.setTransform(density.pixels, 0, 0, density.pixels, 0, 0);
    pen.box(0, 0, width + 2, height + 2, { fill: pen.palette.page });
    pen.targets = wantsTargets ? [] : null;
    if (width && height) this.scene.draw(pen, width, height);
    if (!this.#cursor) return;
    pen.disc(this.#cursor.x, this.#cursor.y, 9, { stroke: pen.palette.page, width: 6 });
    pen.disc(this.#cursor.x, this.#cursor.y, 9, { stroke: pen.palette.accent, width: 3 });
  }

  /** As a PNG's address. */
  picture() {
    this.draw(PICTURE_PIXELS / this.#size.width);
    const address = this.canvas.toDataURL();
    this.draw();
    return address;
  }

  #hear(event) {
    if (event.key === "Enter" && this.#cursor) for (const type of ["pointerdown", "pointerup"]) this.#send(type);
    if (!event.shiftKey || !ARROWS[event.key] || !this.scene) return;
    event.preventDefault();
    this.draw(undefined, true);
    const [from, [across, down]] = [this.#cursor, ARROWS[event.key]];
    const ahead = ({ x, y }) => (x - from.x) * across + (y - from.y) * down;
    const aside = ({ x, y }) => Math.abs((x - from.x) * down + (y - from.y) * across);
    const targets = from ? this.pen.targets.filter((target) => ahead(target) > 1) : this.pen.targets.slice(0, 1);
    this.#point(cheapest(targets, (target) => (from ? ahead(target) + 1.5 * aside(target) : 0)) ?? from);
    if (!this.#cursor) return;
    this.#send("pointermove");
    this.announce(this.#cursor.name);
  }

  #point(cursor) {
    this.#cursor = cursor;
    this.draw();
  }

  #send(type) {
    this.scene.pointer?.({ type, button: 0 }, this.#cursor);
  }
}
