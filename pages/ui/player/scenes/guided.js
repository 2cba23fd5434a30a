// The same search tree, with the network's prior beside the visits and its value where a rollout would be.
import { flagButton, menu } from "../controls.js";
import { fixed, percent, whole } from "../numbers.js";
import { Player } from "../player.js";
import { boardFrame } from "../search/board.js";
import { guidedSentence, leafVerdict, puctArithmetic, puctLines } from "../search/guided_words.js";
import { BACKUP, SIMULATION } from "../search/moment.js";
import { endingWords } from "../search/position.js";
import { STACKED_BELOW, SearchScene } from "../search/scene.js";
import { drawShares, favouriteOf, passWords } from "../search/shares.js";
import { playerName } from "../search/words.js";

function byMove(moment, node, read) {
  const shares = [];
  for (const child of moment.children[node]) shares[moment.nodes.move[child]] = read(child);
  return shares;
}

class GuidedScene extends SearchScene {
  static isGuided = true;
  sentence = guidedSentence;
  scoreArithmetic = puctArithmetic;
  boxText = (facts) => ["PUCT, at each iteration", puctLines(facts)];
  narrowHeight = (width) => (width >= STACKED_BELOW ? 540 : width + 560);

  switches(channel) {
    return [
      menu(channel, "game"),
      flagButton(channel, "policy", "Policy head"),
      flagButton(channel, "hide", "Wrong prior"),
    ];
  }

  drawBoards(pen, width, height, isStacked) {
    const size = Math.floor(isStacked ? width / 2 - 10 : Math.min((height - 126) / 2, width / 5.9));
    const [right, lower] = [size + 16, size + 70];
    const { moment, facts } = this;
    const priors = byMove(moment, 0, (node) => moment.nodes.prior[node]);
    const visits = byMove(moment, 0, (node) => moment.visits[node] / Math.max(moment.visits[0], 1));
    const hidden = facts.guided.hidden.map((move) => facts.moveNames[move]).join(", ");
    const { overtakesAt } = facts.guided;
    const hasLed = overtakesAt && moment.step >= overtakesAt;
    const recovery = hasLed ? `a hidden move led at ${whole(overtakesAt)}` : "no hidden move has led yet";
    const says = (shares) =>
      `${facts.moveNames[favouriteOf(facts.legal, shares)]}: ${percent(Math.max(0, ...shares.flat()))}`;
    const captions = !facts.legal.length
      ? [endingWords(facts, facts), ""]
      : [
          hidden ? `hidden: ${hidden}` : says(priors),
          hidden ? recovery : moment.visits[0] ? says(visits) : "no visits yet",
        ];
    this.boards = [
      ["Prior P, %", priors, 2],
      ["Search's visits, %", visits, right],
    ].map(([title, shares, x], at) => {
      const frame = boardFrame(facts, facts.stones, x, 22, size);
      const chosen = at && !moment.visits[0] ? null : favouriteOf(facts.legal, shares);
      drawShares(pen, facts, facts, frame, shares, chosen);
      this.#label(pen, frame, title, [captions[at], passWords(facts, shares)], hidden ? "danger" : "selection");
      return frame;
    });
    this.#drawLeaf(pen, lower, right, size);
    return {
      legendWidth: size - 34,
      room: isStacked
        ? { x: 0, y: lower + size + 26, width, height: height - lower - size - 58 }
        : { x: right + size + 18, y: 0, width: width - right - size - 18, height },
    };
  }

  #label(pen, frame, title, captions, colour) {
    pen.text(title, frame.x, frame.y - 12, { size: 14, weight: 650, align: "left", fit: frame.width });
    const style = { size: 12, colour: pen.palette[colour], align: "left", fit: frame.width + 8 };
    pen.text(captions.filter(Boolean).join(", "), frame.x, frame.y + frame.height + 12, style);
  }

  #drawLeaf(pen, y, right, size) {
    const { moment, facts } = this;
    const { palette } = pen;
    const isJudged = moment.step > 0 && (moment.phase ?? BACKUP) >= SIMULATION && this.pointedNode === null;
    const verdict = isJudged ? leafVerdict(moment) : null;
    if (!verdict || !facts.guided.trust) this.drawRollout(pen, 2, y, size);
    else {
      const frame = boardFrame(facts, facts.stones, 2, y, size);
      const priors = byMove(moment, moment.leaf, (node) => moment.nodes.prior[node]);
      const leaf = { stones: moment.board(moment.leaf), legal: Object.keys(priors).map(Number), repeats: [] };
      drawShares(pen, facts, leaf, frame, priors, null, moment.board(moment.nodes.parent[moment.leaf]));
      this.#label(pen, frame, "The new leaf's priors", [passWords(facts, priors)], "soft");
    }
    const rootName = facts.legal.length && playerName(moment, facts.player);
    const gauges = [
      rootName && facts.guided.trust > 0 && [`Value head, at the root`, facts.guided.value, rootName],
      verdict && facts.guided.trust > 0 && ["Value head, at the leaf", verdict.value, verdict.name],
      verdict && facts.guided.trust < 1 && ["Rollout from the leaf", verdict.rollout, verdict.name],
    ];
    gauges.filter(Boolean).forEach(([title, value, name], at) => {
      const [top, middle] = [y - 6 + (at * (size + 14)) / 3, right + size / 2];
      const shown = at && moment.phase === SIMULATION ? value * this.progress : value;
      pen.text(title, right, top, {
        size: 13,
        weight: 650,
        align: "left",
        colour: at ? palette.imagined : palette.ink,
        fit: size,
      });
      pen.box(right, top + 10, size, 12, { fill: palette.panel, stroke: palette.rule, radius: 3 });
      pen.box(middle, top + 10, (shown * size) / 2, 12, { fill: palette.shade(0.8 * Math.sign(value)).fill });
      pen.box(middle - 0.5, top + 8, 1, 16, { fill: palette.ink });
      pen.text(`${fixed(value, 2, "+")} for ${name}`, middle, top + 33, { size: 13 });
    });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, GuidedScene);
