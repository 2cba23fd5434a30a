// The model as a table. Only the rows in view exist as elements, so it can hold any number.
import { element, fill } from "../dom.js";
import { clamp, figures, signed } from "../numbers.js";

const ROW_HEIGHT = 22;

export class ModelTable {
  #pairs = [];
  #isPointedAt = false;

  /** `point(pair, pins)` tells the scene which row the viewer is on. */
  constructor(point) {
    this.count = element("span.aside");
    this.rows = element("div.rows");
    const pairAt = (event) => {
      const row = event.target.closest("[data-pair]");
      return row ? Number(row.dataset.pair) : null;
    };
    this.scroller = element("div.scroller", {
      tabindex: 0,
      role: "group",
      "aria-label": "Model table",
      onscroll: () => this.#fill(),
      onpointerenter: () => (this.#isPointedAt = true),
      onpointermove: (event) => point(pairAt(event), false),
      onpointerdown: (event) => point(pairAt(event), true),
      onpointerleave: () => ((this.#isPointedAt = false), point(null, false)),
    }, this.rows);
    const heads = ["state", "action", "", "next state", "reward", "Q"].map((name) => element("span", {}, name));
    const title = element("h2", {}, "Model", this.count);
    this.node = element("section.card.grows.model", {}, title, element("div.row.head", {}, heads), this.scroller);
  }

  show(moment, names, focus) {
    Object.assign(this, { moment, names, focus });
    this.#pairs = [];
    moment.entry.forEach((row, pair) => row >= 0 && this.#pairs.push(pair));
    this.count.textContent = `${this.#pairs.length.toLocaleString("en-US")} moves remembered`;
    this.rows.style.height = `${this.#pairs.length * ROW_HEIGHT}px`;
    const active = moment.current ?? moment.featured;
    const at = this.#pairs.indexOf(focus ?? (active && moment.pairOf(active)));
    if (at >= 0 && !this.#isPointedAt) {
      this.scroller.scrollTop = (at - Math.floor(this.scroller.clientHeight / ROW_HEIGHT / 2)) * ROW_HEIGHT;
    }
    this.#fill();
  }

  #fill() {
    const { moment, names } = this;
    if (!this.#pairs.length) return fill(this.rows, element("p.empty", {}, "Empty. It gains a row for each new move."));
    const first = clamp(Math.floor(this.scroller.scrollTop / ROW_HEIGHT), 0, this.#pairs.length);
    const inView = this.#pairs.slice(first, first + Math.ceil(this.scroller.clientHeight / ROW_HEIGHT) + 2);
    const replayed = new Set(moment.replayed.map((update) => moment.pairOf(update)));
    const written = moment.part === null || moment.current === moment.written ? moment.written : undefined;
    const rows = inView.map((pair, offset) => {
      const [{ entries }, row] = [moment, moment.entry[pair]];
      const marks = [written && pair === moment.pairOf(written) && ".written", replayed.has(pair) && ".replayed", pair === this.focus && ".focus"];
      const cells = [
        names.state(entries.state[row]),
        names.action(entries.action[row]),
        "⟶",
        names.state(entries.next_state[row]) + (entries.terminated[row] ? " end" : ""),
        signed(entries.reward[row]),
        figures(moment.q(pair)),
      ];
      const place = { "data-pair": pair, style: { top: `${(first + offset) * ROW_HEIGHT}px` } };
      return element(`div.row${marks.filter(Boolean).join("")}`, place, cells.map((text) => element("span", {}, text)));
    });
    fill(this.rows, rows);
  }
}
