// Rollouts fan out from one position, and each move's estimate closes in on its limit.
import { settingSegments } from "../../../player/js/controls.js";
import { element, fill, tinted, whenChanged } from "../../../player/js/dom.js";
import { tex } from "../../../player/js/formulas.js";
import { clamp, counted, figures, range, rowsWith, signed, whole } from "../../../player/js/numbers.js";
import { rowOf } from "../../../player/js/packet.js";
import { algorithmBox, barList, formula, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";
import { boardFrame, drawBoard, hasOwnScale, playerNames, rolledOut } from "../../shared/search/scenes/board.js";
import { PositionTools, drawPosition, endingWords, valueText } from "../../shared/search/scenes/position.js";
import { GLYPHS } from "../../shared/tabular/scenes/cells.js";

const MOST_SHOWN = 9;
const LARGEST_ROOT = 250;
const LINES = [
  ["roll", "1", ["Make each move ", tex`a`, ", then roll out with ", tex`\pi`]],
  ["mean", "2", ["Average its returns: ", tex`Q(s,a) = \frac{1}{n} \sum_i G_i`]],
  ["play", "3", ["After the last round, play ", tex`\arg\max_a Q(s,a)`]],
];

/** Where a value lies along a bar, from 0 to 1. A world's returns fade with distance, so its scale is their root. */
function barScale(facts, moves) {
  if (!hasOwnScale(facts)) return (value) => (value + 1) / 2;
  const root = (value) => Math.sign(value) * Math.sqrt(Math.abs(value));
  const ends = moves.flatMap(({ low, high, limit = low }) => [low, high, limit]).map(root);
  const [left, right] = [Math.min(...ends, 0), Math.max(...ends, 0)];
  return (value) => (root(value) - left) / (right - left || 1);
}

function estimateRow({ name, mean, low, high, limit, isBest }, facts, place) {
  const percent = (share) => `${100 * share}%`;
  const at = (value) => ({ left: percent(place(value)) });
  const text = (value) => valueText(facts, value, facts.world ? 3 : 2);
  const bar = element(
    "span.bar",
    {},
    element("span.interval", { style: { ...at(low), width: percent(place(high) - place(low)) } }),
    element("span.dot", { style: at(mean) }),
    limit !== undefined && element("span.tick", { style: at(limit) }),
  );
  const cells = [name, text(mean), `${text(low)} to ${text(high)}`, limit === undefined ? "" : text(limit)];
  return element(
    isBest ? "div.row.chosen" : "div.row",
    {},
    cells.map((cell) => element("span", {}, cell)),
    bar,
  );
}

class RolloutScene {
  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("The rollout algorithm", LINES);
    this.tools = new PositionTools(player.channel);
    [this.ladder, this.estimates] = [element("section.card.policies"), element("section.card.grows.estimates")];
    fill(player.side, this.box.node, this.estimates, this.ladder);
    fill(player.tools, settingSegments(player.channel, "rollout"), this.tools.node);
    this.open = whenChanged((facts) => this.#open(facts));
    this.explain = whenChanged((tape, step) => this.#explain(tape, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = (tape, { step }) => clamp(12 / step, 0.04, 0.9);

  narrowHeight(width) {
    const { lines, pitch, aspect } = this.#fan(width, Math.min(this.facts.legal.length, MOST_SHOWN));
    const root = Math.min((width - 4) * aspect, LARGEST_ROOT) + (lines > 1 ? 40 : 66);
    return width >= 620 ? 500 : Math.round(root + lines * ((pitch - 12) * aspect + 42));
  }

  /** How the moves' boards are set out in lines, and a board's height for each unit of its width. */
  #fan(width, count) {
    const { facts } = this;
    const mostIfNarrow = facts.world ? 2 : [7, 8].includes(count) ? 4 : 3; // two lines leave the root more room
    const perLine = (width < 620 ? Math.min(count, mostIfNarrow) : count) || 1;
    const [cellsDown, cellsAcross] = facts.world?.slots ? [1, 1] : (facts.world ?? facts).shape;
    const [lines, pitch] = [Math.ceil(count / perLine) || 1, Math.min(width / perLine, 250)];
    return { perLine, lines, pitch, aspect: cellsDown / cellsAcross };
  }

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
        : "exact, from here"
      : `against a ${facts.rolloutPolicy} opponent`;
    const rungs = ladder && [
      ["Rollout policy", ladder.rollout_policy, "soft"],
      ["Improved policy", ladder.improved_policy, "imagined"],
      ["Optimal policy", ladder.optimum, "real"],
    ];
    const body = rungs
      ? barList(rungs.map(([label, value, colour]) => [label, value, figures(value), colour]))
      : element("p.empty", {}, "Too many positions lie ahead to compute them.");
    this.ladder.hidden = facts.game === "text" || Boolean(facts.own.policy); // they are never worked out for these
    fill(this.ladder, element("h2", {}, "Value of each policy", element("span.aside", {}, against)), body);
  }

  #explain({ facts, tables: { estimates, rollouts, changes }, first }, step) {
    const { legal, moveNames, ladder } = facts;
    const offset = (step - Math.max(first, 1)) * legal.length;
    this.moves = range(step ? legal.length : 0).map((at) => ({
      move: legal[at],
      name: moveNames[legal[at]],
      limit: ladder?.limits[legal[at]],
      rows: rowsWith(rollouts.iteration, offset + at + 1),
      ...rowOf(estimates, offset + at),
    }));
    const leaders = this.moves.filter((each) => each.leads);
    const isOver = step === this.player.length;
    const best = isOver ? leaders.find((each) => each.move === facts.chosenMove) : leaders.length === 1 && leaders[0];
    if (best) best.isBest = true;
    this.shown = this.moves.filter((each) => each.rank < MOST_SHOWN || each.isBest);
    this.changes = changes;
    this.box.light(step ? { roll: "imagined", mean: "imagined", play: isOver && "real" } : {});
    this.#list();
    this.#tell(step, leaders, best || leaders[0]);
  }

  #list() {
    const { facts, moves, shown } = this;
    const place = barScale(facts, shown);
    const mover = !facts.world && playerNames(facts)[facts.player];
    const asides = [
      shown.length < moves.length && `best ${shown.length} of ${moves.length} moves`,
      facts.ladder && "tick: limit",
      hasOwnScale(facts) && "square-root scale",
    ];
    const headings = ["move", "mean", "95% interval", facts.ladder ? "limit" : ""];
    this.estimates.classList.toggle("of-world", Boolean(facts.world));
    this.estimates.style.setProperty("--moves", Math.min(facts.legal.length, MOST_SHOWN));
    fill(
      this.estimates,
      element(
        "h2",
        {},
        mover ? `Estimates for ${mover}` : "Estimates",
        element("span.aside", {}, asides.filter(Boolean).join("; ")),
      ),
      element(
        "div.row.head",
        {},
        headings.map((heading) => element("span", {}, heading)),
      ),
      element(
        "div.scroller",
        { tabindex: 0, role: "group", "aria-label": "Estimates" },
        shown.map((each) => estimateRow(each, facts, place)),
      ),
    );
  }

  #tell(step, leaders, worked) {
    const { facts } = this;
    if (!worked) {
      this.story.say(facts.legal.length ? "No rollout has been run yet." : `${endingWords(facts, facts)}.`);
      return this.story.work();
    }
    const now =
      leaders.length === 1 ? [tinted("imagined", worked.name), " leads"] : `${leaders.length} moves share the lead`;
    this.story.say(`After ${counted(step, "rollout")} each, `, now, `. ${facts.conclusion}`);
    const limit = worked.limit === undefined ? [] : [["→"], ["limit, with infinitely many", figures(worked.limit)]];
    this.story.work(
      formula(`The estimate of ${worked.name}`, [
        ["mean", figures(worked.mean), "imagined"],
        ["="],
        ["sum of returns", figures(worked.total, 4), "reward"],
        ["/"],
        ["rollouts", whole(step)],
        ...limit,
      ]),
    );
  }

  pointer(event, point) {
    const act = this.tools.actionAt(this.position, point);
    this.player.canvas.style.cursor = act ? "pointer" : "";
    if (event.type === "pointerup") act?.(event);
  }

  draw(pen, width, height) {
    const { facts, shown } = this;
    const { palette } = pen;
    const { perLine, lines, pitch, aspect } = this.#fan(width, shown.length);
    const tall = Math.min((pitch - 12) * aspect, (height * (lines > 1 ? 0.66 : 0.45)) / lines - 42);
    const top = height - lines * (tall + 42);
    const rootSize = Math.min(top - (lines > 1 ? 40 : 66), LARGEST_ROOT);
    const root = (this.position = boardFrame(
      facts,
      facts.stones,
      (width - Math.min(width - 4, 420)) / 2,
      24,
      Math.min(width - 4, 420),
      rootSize,
    ));
    const title = facts.world
      ? this.tools.titled("The present state", ". Click to move the agent")
      : facts.legal.length
        ? this.tools.titled(`${playerNames(facts)[facts.player]} to move`, ": click to play")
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
      const outcome =
        hasOwnScale(facts) || !facts.resultNames[result]
          ? `return ${figures(result)}`
          : `${facts.resultNames[result]}: ${signed(result)}`;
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
