// MuZero's training loop, one stage at a time, with sample games and what the network has made of the rules.
import { element, fill, tinted, whenChanged } from "../../../player/js/dom.js";
import { algorithmBox, formula, storyPanel } from "../../../player/js/drawing/panels.js";
import { tex } from "../../../player/js/formulas.js";
import { counted, fixed, percent, whole } from "../../../player/js/numbers.js";
import { Player } from "../../../player/js/player.js";
import { drawMeter, drawSampleGames, drawTrainingLoop } from "../../shared/networks/scenes/training.js";
import { networkMenus } from "../../shared/search/scenes/network_menus.js";

const STAGES = ["self-play", "learn"];
const [SELF_PLAY, LEARN] = [0, 1];
const LOSS_BARS_HEIGHT = 90;
const STAGE_COLOURS = ["real", "imagined"];
const STAGE_LINES = [
  [
    SELF_PLAY,
    "1",
    ["Self-play: search inside the model, and play the move for real; keep it, with ", tex`\pi`, " and ", tex`z`],
  ],
  [
    LEARN,
    "2",
    [
      "Learn: unroll the model along ",
      tex`K`,
      " played moves, and lower ",
      tex`(z - v)^2 - \pi \cdot \ln p`,
      " at every step",
    ],
  ],
];

class ModelTrainingScene {
  constructor(player) {
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("Each generation", STAGE_LINES);
    this.menus = networkMenus(player);
    this.rows = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "Generations" });
    this.source = element("span.aside");
    const head = element("div.row.head", {}, this.#cells("", "policy loss", "value loss", "drawn", "illegal"));
    const title = element("h2", {}, "The log", this.source);
    fill(player.tools, this.menus.node);
    fill(player.side, this.box.node, element("section.card.grows.generations", {}, title, head, this.rows));
    this.explain = whenChanged((facts, step, stage) => this.#explain(facts, step, stage));
  }

  partsIn = () => STAGES.length;
  seconds = (tape, { part }, unit) => (unit === "part" ? [2.4, 1.6][part ?? LEARN] : 0.7);
  narrowHeight = (width) => (width < 620 ? 700 : 420);

  #cells = (...texts) => texts.map((text) => element("span", {}, text));

  /** The generations whose learning is on show. */
  get #learned() {
    return this.stage === SELF_PLAY ? this.step - 1 : this.step;
  }

  show(tape, { step, part }, progress) {
    Object.assign(this, { tape, step, stage: step ? (part ?? LEARN) : null });
    this.progress = part === SELF_PLAY ? Math.min(progress / 0.8, 1) : 1;
    this.isMoving = this.progress < 1;
    this.explain(tape.facts, step, this.stage);
    this.menus.show(tape.facts);
    return `Generation ${step} of ${tape.facts.recipe.generations}${part === null || !step ? "" : ` · ${STAGES[part]}`}`;
  }

  #explain({ log, recipe, measures, isLive }, step, stage) {
    const rowOf = (line, at) => {
      const measure = measures.find(({ generation }) => generation === at + 1);
      const [policy, value, illegal] =
        at < this.#learned
          ? [fixed(line.policy_loss, 3), fixed(line.value_loss, 3), measure && percent(measure.illegal, 1)]
          : [];
      const cells = this.#cells(at + 1, policy, value, percent(line.outcomes[1] / recipe.games), illegal);
      return element(at + 1 === step ? "div.row.focus" : "div.row", {}, cells);
    };
    fill(this.source, isLive ? "of this run, trained just now" : "recorded when this network was trained");
    fill(this.rows, log.slice(0, step).map(rowOf));
    this.rows.scrollTop = this.rows.scrollHeight;
    this.box.light({ [stage]: STAGE_COLOURS[stage] });
    const line = log[step - 1];
    if (!line) {
      this.story.say("All three functions start with random weights, so the model knows nothing of the game.");
      return this.story.work();
    }
    if (stage === SELF_PLAY) {
      this.story.say(
        tinted("real", "Self-play: "),
        `the network played ${whole(recipe.games)} games against itself, searching ${counted(recipe.simulations, "simulation")} a move inside its model. They gave ${whole(line.positions)} positions.`,
      );
      const why = `${percent(recipe.epsilon)} of the moves are random, so that the model is shown bad moves too.`;
      return this.story.work(formula(why, []));
    }
    this.story.say(
      tinted("imagined", "Learn: "),
      `all three functions took ${whole(recipe.steps)} gradient steps together, on stretches of ${counted(recipe.unroll, "move")} from the replay buffer. The new network always plays next.`,
    );
    const terms = line.unrolled_losses.flatMap(([policy, value], k) => [
      [k ? "+" : "= ("],
      [`k = ${k}`, fixed(policy + value, 2), "imagined"],
    ]);
    this.story.work(
      formula("The policy loss plus the value loss, after each number of imagined moves", [
        ["loss", fixed(line.policy_loss + line.value_loss, 2), "ink"],
        ...terms,
        [`) / ${line.unrolled_losses.length}`],
      ]),
    );
  }

  draw(pen, width, height) {
    const isStacked = width < 620;
    const top = this.#drawLoop(pen, width, isStacked);
    if (!this.tape.facts.game) return;
    const besideLosses = 3 * (height - top - LOSS_BARS_HEIGHT - 54); // the boards give way, while they stay legible
    const wide = besideLosses > 360 ? Math.min(width * 0.62, besideLosses) : width * 0.62;
    const games = { x: 2, y: top, width: isStacked ? width - 4 : wide, height: height - top };
    drawSampleGames(pen, games, this.tape, this.step, this.progress);
    const [x, y] = isStacked ? [2, top + width / 3 + 54] : [games.width + 34, top];
    this.#drawMeasures(pen, x, y, width - x - 2);
    const below = top + Math.max(games.width / 3 + 54, 172);
    if (!isStacked && height - below >= LOSS_BARS_HEIGHT - 6) this.#drawLosses(pen, below, width, height - below);
  }

  /** A bar for each number of imagined moves, on a scale that the whole run shares. */
  #drawLosses(pen, top, width, height) {
    const [{ palette }, { log, recipe }] = [pen, this.tape.facts];
    const losses = log[this.#learned - 1]?.unrolled_losses ?? Array(recipe.unroll + 1).fill([]);
    const title = { size: 14, weight: 650, align: "left" };
    pen.text("The loss after k imagined moves", 2, top, title);
    pen.text("■ policy", width - 120, top, { ...title, size: 12.5, colour: palette.imagined });
    pen.text("■ value", width - 56, top, { ...title, size: 12.5, colour: palette.accent });
    const most = Math.max(...log.flatMap((line) => line.unrolled_losses.map(([policy, value]) => policy + value)));
    const [pitch, bottom, unit] = [width / losses.length, top + height - 22, (height - 40) / most];
    losses.forEach(([policy, value], k) => {
      const [left, wide] = [(k + 0.15) * pitch, 0.7 * pitch];
      if (!this.#learned) {
        pen.box(left, top + 18, wide, height - 40, { stroke: palette.rule, dashed: true, radius: 4 });
        return pen.text(`k = ${k}`, left + wide / 2, bottom + 12, { size: 12, colour: palette.soft });
      }
      pen.box(left, bottom - unit * policy, wide, unit * policy, { fill: palette.imagined, alpha: 0.55 });
      pen.box(left, bottom - unit * (policy + value), wide, unit * value, { fill: palette.accent });
      const words = `k = ${k}: ${fixed(policy)} + ${fixed(value)}`;
      pen.text(words, left + wide / 2, bottom + 12, { size: 12, colour: palette.soft, fit: pitch - 6 });
    });
  }

  #drawLoop(pen, width, isStacked) {
    const { step, stage, tape } = this;
    const [line, { recipe }] = [tape.facts.log[step - 1], tape.facts];
    const part = (title, own, lines, entered = own) => ({
      title,
      lines: line && stage >= own ? lines() : [],
      isLit: own === stage,
      isEntered: entered === stage,
    });
    const parts = [
      { title: "Network: h, g, f", lines: [this.#learned ? `of generation ${this.#learned}` : "untrained"] },
      part("Self-play", SELF_PLAY, () => [counted(recipe.games, "game"), "by the real rules"]),
      part("Replay buffer", SELF_PLAY, () => [
        counted(line.window.positions, "position"),
        `from ${counted(line.window.generations, "generation")}`,
      ]),
      part("Unrolled loss", LEARN, () => [
        `policy loss ${fixed(line.policy_loss, 3)}`,
        `value loss ${fixed(line.value_loss, 3)}`,
      ]),
    ];
    const back = { words: "its gradient trains all three functions", isLit: stage === LEARN };
    return drawTrainingLoop(pen, width, isStacked, parts, back, STAGE_COLOURS[stage]);
  }

  #drawMeasures(pen, x, y, width) {
    const { generation, illegal, optimal } = this.tape.facts.measures.findLast(
      (each) => each.generation <= this.#learned,
    );
    const title = generation ? `Measured at generation ${generation}` : "Measured before training";
    pen.text(title, x, y, { size: 14, weight: 650, align: "left", fit: width });
    drawMeter(pen, x, y + 26, width, "illegal simulations", illegal, "danger");
    if (!optimal) return;
    drawMeter(pen, x, y + 72, width, "optimal moves, by the prior", optimal[0], "imagined");
    drawMeter(pen, x, y + 118, width, "and with a short search", optimal[1], "accent");
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, ModelTrainingScene);
