// The model as a table, and the queue. Only the rows in view exist as elements, so it can hold any number.
import { element, fill } from "../../../player/js/dom.js";
import { counted, figures, signed } from "../../../player/js/numbers.js";
import { rowOf } from "../../../player/js/packet.js";
import { barList } from "../../../player/js/drawing/panels.js";
import { stateName } from "../../shared/tabular/scenes/names.js";
import { isOwn } from "./moment.js";

const ROW_HEIGHT = 22;
const QUEUE_ROWS = 4;

export class ModelTable {
  #isPointedAt = false;
  #height = 0;
  #top = 0;

  /** `point(pair, pins)` tells the scene which row the viewer is on. */
  constructor(point) {
    const pairAt = (event) => {
      const row = event.target.closest("[data-pair]");
      return row ? Number(row.dataset.pair) : null;
    };
    [this.title, this.head, this.rows] = [element("h2"), element("div"), element("div.rows")];
    this.scroller = element(
      "div.scroller",
      {
        tabindex: 0,
        role: "group",
        "aria-label": "Model table",
        onscroll: () => this.#scrolled(this.scroller.scrollTop),
        onpointerenter: () => (this.#isPointedAt = true),
        onpointermove: (event) => point(pairAt(event), false),
        onpointerdown: (event) => point(pairAt(event), true),
        onpointerleave: () => ((this.#isPointedAt = false), point(null, false)),
      },
      this.rows,
    );
    this.node = element("section.card.fits.model", {}, this.title, this.head, this.scroller);
    new ResizeObserver(([{ contentRect }]) => {
      this.#height = contentRect.height;
      if (this.moment) this.show(this.moment, this.focus);
    }).observe(this.scroller);
  }

  show(moment, focus) {
    Object.assign(this, { moment, focus, hasCounts: moment.learner.model === "counts" });
    const { modelRows, staleRows } = moment;
    const stale = staleRows.length ? `, ${staleRows.length} out of date` : "";
    const title = isOwn(moment.learner) ? "Experience" : "Model";
    fill(this.title, title, element("span.aside", {}, counted(modelRows.length, "outcome") + stale));
    const heads = ["state", "action", "→ next state", "reward", this.hasCounts && "seen", "Q"];
    fill(this.head, this.#row(".head", {}, heads));
    this.node.classList.toggle("wordy", Boolean(moment.world.slots));
    this.rows.style.height = modelRows.length ? `${modelRows.length * ROW_HEIGHT}px` : "";
    const active = moment.current ?? moment.featured;
    const at = modelRows.indexOf(moment.likeliest[focus ?? (active && moment.pairOf(active))]);
    if (at >= 0 && !this.#isPointedAt) this.#top = (at - Math.floor(this.#height / ROW_HEIGHT / 2)) * ROW_HEIGHT;
    this.#top = Math.max(Math.min(this.#top, modelRows.length * ROW_HEIGHT - this.#height), 0);
    this.#fill();
    if (!this.#isPointedAt) this.scroller.scrollTop = this.#top;
  }

  #scrolled(top) {
    if (Math.abs(top - this.#top) < 1) return;
    this.#top = top;
    this.#fill();
  }

  #row(marks, properties, cells) {
    const spans = cells.filter(Boolean).map((text) => element("span", {}, text));
    return element(`div.row${this.hasCounts ? ".counted" : ""}${marks}`, properties, spans);
  }

  #fill() {
    const { moment } = this;
    const { world, modelRows } = moment;
    if (!modelRows.length)
      return fill(this.rows, element("p.empty", {}, "Empty. It gains a row for each new action tried."));
    const first = Math.floor(this.#top / ROW_HEIGHT);
    const inView = [...modelRows.subarray(first, first + Math.ceil(this.#height / ROW_HEIGHT) + 2)];
    const written = moment.part === null || moment.current === moment.written ? moment.written : undefined;
    const planned = new Set(moment.planned.map((update) => `${moment.pairOf(update)} ${update.next_state}`));
    const rows = inView.map((row, offset) => {
      const entry = rowOf(moment.entries, row);
      const pair = moment.pairOf(entry);
      const marks = {
        written: row === written?.row,
        sampled: planned.has(`${pair} ${entry.next_state}`),
        focus: pair === this.focus,
        stale: entry.stale,
      };
      const cells = [
        stateName(world, entry.state),
        world.actions[entry.action],
        `→ ${stateName(world, entry.next_state)}${entry.terminated ? " end" : ""}`,
        signed(entry.reward),
        this.hasCounts && `${entry.count}/${moment.tries[pair]}`,
        figures(moment.q(pair)),
      ];
      const place = { "data-pair": pair, style: { top: `${(first + offset) * ROW_HEIGHT}px` } };
      return this.#row(
        Object.keys(marks)
          .filter((mark) => marks[mark])
          .map((mark) => `.${mark}`)
          .join(""),
        place,
        cells,
      );
    });
    fill(this.rows, rows);
  }
}

export function showQueue(node, { queue, world, nActions, learner }) {
  node.hidden = learner.planner !== "sweeping";
  if (node.hidden) return;
  const name = (pair) => `${stateName(world, Math.floor(pair / nActions))} ${world.actions[pair % nActions]}`;
  const bars = queue
    .slice(0, QUEUE_ROWS)
    .map(([pair, priority]) => [name(pair), priority, figures(priority), "reward"]);
  const title = element(
    "h2",
    {},
    "Queue",
    element("span.aside", {}, `${queue.length} waiting, largest TD error first`),
  );
  fill(node, title, bars.length ? barList(bars) : element("p.empty", {}, "Empty: no TD error above θ is known."));
}
