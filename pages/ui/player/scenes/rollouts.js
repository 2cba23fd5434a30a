// Rollouts fan out from one position, and each move's estimate closes in on its limit.
import { settingSegments } from "../controls.js";
import { element, fill, tinted, whenChanged } from "../dom.js";
import { clamp, counted, figures, range, rowsWith, signed, whole } from "../numbers.js";
import { algorithmBox, barList, formula, storyPanel } from "../panels.js";
import { Player } from "../player.js";
import { PLAYER_NAMES, boardFrame, drawBoard, rolledOut } from "../search/board.js";
import { PositionTools, drawPosition, endingWords } from "../search/position.js";
import { valueText } from "../search/words.js";
import { GLYPHS } from "../tabular/cells.js";

const MOST_SHOWN = 9;
const LINES = [
  ["roll", "1", "For each move: make it, then follow the rollout policy to the end"],
  ["mean", "2", "Its estimate is the mean of its returns"],
  ["play", "3", "When the budget is spent, play the best"],
];

function intervalRow({ name, mean, margin, limit, isBest }, facts, low, high) {
  const percent = (length) => `${clamp((100 * length) / (high - low), 0, 100)}%`;
  const from = Math.max(mean - margin, low);
  const interval = element("span.interval", {
    style: { left: percent(from - low), width: percent(Math.min(mean + margin, high) - from) },
  });
  const marks = [
    element("span.dot", { style: { left: percent(mean - low) } }),
    limit !== undefined && element("span.tick", { style: { left: percent(limit - low) } }),
  ];
  const cells = [
    name,
    valueText(facts, mean) + (margin ? ` ± ${valueText(facts, margin, facts.world ? 1 : 2)}` : ""),
  ].map((text) => element("span", {}, text));
  return element(
    isBest ? "div.row.estimate.chosen" : "div.row.estimate",
    {},
    cells,
    element("span.bar", {}, interval, marks),
  );
}

class RolloutScene {
  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("The rollout algorithm", LINES);
    this.tools = new PositionTools(player.channel);
    [this.ladder, this.estimates] = [element("section.card"), element("section.card.grows")];
    fill(player.side, this.box.node, this.ladder, this.estimates);
    fill(player.tools, settingSegments(player.channel, "rollout"), this.tools.node);
    this.open = whenChanged((facts) => this.#open(facts));
    this.explain = whenChanged((tape, step) => this.#explain(tape, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = (tape, { step }) => clamp(12 / step, 0.04, 0.9);
  narrowHeight = (width) => (width >= 620 ? 500 : this.facts.world ? 620 : 760);

  show(tape, { step }, progress) {
    this.open(tape.facts);
    this.explain(tape, step);
    this.progress = step < 40 ? Math.min(progress / 0.7, 1) : 1;
    this.isMoving = this.progress < 1;
    return `Round ${whole(step)} of ${whole(this.player.length)}`;
  }

  #open(facts) {
    const { ladder, world } = (this.facts = facts);
    this.tools.show(facts);
    const against = world
      ? facts.model
        ? "in the learned model"
        : "from here"
      : `all against a ${facts.rolloutPolicy} opponent`;
    const rungs = ladder && [
      ["the rollout policy", ladder.rollout_policy, "soft"],
      ["with endless rollouts", ladder.improved_policy, "imagined"],
      ["the best policy", ladder.optimum, "real"],
    ];
    const body = rungs
      ? barList(rungs.map(([label, value, colour]) => [label, value, figures(value), colour]))
      : element("p.empty", {}, "Too many positions lie ahead to compute them.");
    fill(this.ladder, element("h2", {}, "Exact values", element("span.aside", {}, against)), body);
  }

  #explain({ facts, tables: { estimates, rollouts, changes }, first }, step) {
    const { legal, moveNames, ladder } = facts;
    const offset = (step - Math.max(first, 1)) * legal.length;
    this.moves = range(step ? legal.length : 0).map((at) => ({
      move: legal[at],
      name: moveNames[legal[at]],
      limit: ladder?.limits[legal[at]],
      rows: rowsWith(rollouts.iteration, offset + at + 1),
      ...Object.fromEntries(["result", "mean", "margin"].map((column) => [column, estimates[column][offset + at]])),
    }));
    const ranked = this.moves.toSorted((a, b) => b.mean - a.mean);
    const [best] = ranked;
    if (best && best.mean > (ranked[1]?.mean ?? -Infinity)) best.isBest = true;
    this.shown = this.moves.filter((each) => ranked.indexOf(each) < MOST_SHOWN);
    this.changes = changes;
    this.box.light(step ? { roll: "imagined", mean: "imagined", play: step === this.player.length && "real" } : {});

    const ends = this.shown.flatMap(({ mean, margin, limit = mean }) => [mean - margin, mean + margin, limit]);
    const [low, high] = facts.world ? [Math.min(...ends, 0), Math.max(...ends, 1e-9)] : [-1, 1];
    const aside = element("span.aside", {}, `95% intervals${ladder ? "; | is the exact limit" : ""}`);
    const rows = element(
      "div.scroller",
      { tabindex: 0, role: "group", "aria-label": "Estimates" },
      this.shown.map((each) => intervalRow(each, facts, low, high)),
    );
    fill(
      this.estimates,
      element(
        "h2",
        {},
        facts.world ? "Estimates" : `Estimates for ${PLAYER_NAMES[facts.game][facts.player] ?? "nobody"}`,
        aside,
      ),
      rows,
    );
    this.#tell(step, best);
  }

  #tell(step, best) {
    const { facts } = this;
    if (!best) {
      this.story.say(
        facts.legal.length
          ? "Nothing has been tried yet. Click the board to change the position."
          : `${endingWords(facts, facts)}.`,
      );
      return this.story.work();
    }
    const judged = (move) =>
      `${facts.moveNames[move]}${facts.truth && !facts.world ? `, which ${["loses", "draws", "wins"][facts.truth[move] + 1]} with perfect play` : ""}`;
    const final = facts.legal[facts.finalMeans.indexOf(Math.max(...facts.finalMeans))];
    const now = best.isBest ? [tinted("imagined", best.name), " leads"] : "no move leads";
    this.story.say(
      `After ${counted(step, "rollout")} each, `,
      now,
      `. With the whole budget, rollouts take ${judged(final)}; tree search takes ${judged(facts.searchMove)}.`,
    );
    const total = ["sum of returns", figures(best.mean * step, 4), "reward"];
    this.story.work(
      formula(`The estimate of ${best.name}`, [
        ["mean", figures(best.mean), "imagined"],
        ["="],
        total,
        ["/"],
        ["rollouts", whole(step)],
      ]),
    );
  }

  pointer(event, point) {
    const act = this.tools.actionAt(this.position, point);
    this.player.canvas.style.cursor = act ? "pointer" : "";
    if (event.type === "pointerup") act?.();
  }

  draw(pen, width, height) {
    const { facts, shown } = this;
    const { palette } = pen;
    const perLine = width < 620 ? Math.min(shown.length, facts.world ? 2 : 3) || 1 : shown.length || 1;
    const lines = Math.ceil(shown.length / perLine) || 1;
    const pitch = Math.min(width / perLine, 250);
    const aspect =
      facts.world && !facts.world.slots
        ? facts.world.shape[0] / facts.world.shape[1]
        : facts.game === "connect-four"
          ? 6 / 7
          : 1;
    const tall = Math.min((pitch - 12) * aspect, (height * (lines > 1 ? 0.66 : 0.45)) / lines - 42);
    const top = height - lines * (tall + 42);
    const rootSize = Math.min(top - (lines > 1 ? 40 : 66), 250);
    const root = (this.position = boardFrame(
      facts,
      facts.stones,
      (width - Math.min(width - 4, 420)) / 2,
      24,
      Math.min(width - 4, 420),
      rootSize,
    ));
    const title = facts.world
      ? "Here. Click to move the agent"
      : facts.legal.length
        ? `${PLAYER_NAMES[facts.game][facts.player]} to move: click to play`
        : endingWords(facts, facts);
    pen.text(title, width / 2, root.y - 13, { size: 14, weight: 650 });
    const means = new Map(this.moves.map(({ move, mean }) => [move, mean]));
    const scale = facts.world ? Math.max(...[...means.values()].map(Math.abs), 1e-30) : 1;
    const heat =
      means.size > 0 &&
      ((move) => ({
        level: means.get(move) / scale,
        text: facts.world ? GLYPHS[facts.moveNames[move]] : valueText(facts, means.get(move)),
      }));
    drawPosition(pen, facts, facts, root, heat, this.moves.find((each) => each.isBest)?.move);

    shown.forEach(({ name, rows, result, isBest }, at) => {
      const [x, y] = [
        (width - pitch * perLine) / 2 + pitch * (at % perLine),
        top + Math.floor(at / perLine) * (tall + 42) + 20,
      ];
      const played = rows.slice(0, Math.max(Math.ceil(rows.length * this.progress), 1));
      const { board, ...marks } = rolledOut(facts.stones, this.changes, played);
      const frame = boardFrame(facts, board, x + 6, y, pitch - 12, tall);
      const middle = x + pitch / 2;
      if (lines === 1)
        pen.arrow([width / 2 + (middle - width / 2) / 8, root.y + root.height + 4], [middle, frame.y - 21], {
          stroke: palette.imagined,
          dashed: true,
          width: isBest ? 2.5 : 1.2,
        });
      pen.text(name, middle, frame.y - 10, { weight: isBest ? 700 : 400, fit: pitch - 6 });
      drawBoard(pen, facts, board, frame, marks);
      pen.box(frame.x, frame.y, frame.width, frame.height, {
        stroke: palette.imagined,
        width: 1.2,
        dashed: true,
        radius: 4,
      });
      const outcome = facts.world
        ? `return ${figures(result)}`
        : `${["lost", "drawn", "won"][result + 1]}: ${signed(result)}`;
      if (!this.isMoving)
        pen.text(outcome, middle, frame.y + frame.height + 11, {
          size: 12,
          colour: result > 0 ? palette.accent : palette.soft,
          weight: result > 0 ? 700 : 400,
        });
    });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, RolloutScene);
