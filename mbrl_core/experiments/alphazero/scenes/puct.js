// The same search tree, with the network's prior beside the visits and its value where a rollout would be.
import { flagButton } from "../../../player/js/controls.js";
import { fixed, percent, whole } from "../../../player/js/numbers.js";
import { Player } from "../../../player/js/player.js";
import { boardFrame } from "../../shared/search/scenes/board.js";
import { leafVerdict } from "../../shared/search/scenes/puct_words.js";
import { BACKUP, SIMULATION } from "../../shared/search/scenes/moment.js";
import { networkMenus } from "../../shared/search/scenes/network_menus.js";
import { endingWords } from "../../shared/search/scenes/position.js";
import { STACKED_BELOW, SearchScene } from "../../shared/search/scenes/scene.js";
import { drawShares, favouriteOf, passWords } from "../../shared/networks/scenes/shares.js";
import { playerName } from "../../shared/search/scenes/words.js";

const LEAST_COLUMN = 108; // the room that the words over and under a small board need

function byMove(moment, node, read) {
  const shares = [];
  for (const child of moment.children[node]) shares[moment.nodes.move[child]] = read(child);
  return shares;
}

class PuctScene extends SearchScene {
  narrowHeight = (width) => (width >= STACKED_BELOW ? 540 : width + 560);

  switches(channel) {
    this.menus = networkMenus(this.player);
    return [this.menus.node, flagButton(channel, "policy", "Policy head"), flagButton(channel, "hide", "Wrong prior")];
  }

  show(tape, ...moment) {
    this.menus.show(tape.facts);
    return super.show(tape, ...moment);
  }

  drawBoards(pen, width, height, isStacked) {
    const isSlim = !isStacked && width < STACKED_BELOW; // one column of boards, and no leaf
    const size = Math.floor(isStacked ? width / 2 - 10 : Math.min((height - 126) / 2, width / (isSlim ? 4 : 5.9)));
    this.column = Math.max(size, LEAST_COLUMN);
    const [right, lower] = [isSlim ? 2 : this.column + 16, size + 70];
    const { moment, facts } = this;
    const priors = byMove(moment, 0, (node) => moment.nodes.prior[node]);
    const visits = byMove(moment, 0, (node) => moment.visits[node] / Math.max(moment.visits[0], 1));
    const hidden = facts.puct.hidden.map((move) => facts.moveNames[move]).join(", ");
    const { overtakesAt } = facts.puct;
    const hasLed = overtakesAt && moment.step >= overtakesAt;
    const recovery = hasLed ? `one took the lead at ${whole(overtakesAt)}` : "none has led yet";
    const isEven = !facts.puct.usesPolicy && !facts.puct.hasNoise;
    // Of moves that are level, the one that the search goes on to play is ringed.
    const mostVisited = favouriteOf([moment.result?.move ?? facts.legal[0], ...facts.legal], visits);
    const leaders = [
      isEven && !hidden ? null : favouriteOf(facts.legal, priors),
      moment.visits[0] ? mostVisited : null,
    ];
    const says = (move, shares) => `${facts.moveNames[move]}: ${percent(shares[move])}`;
    const captions = !facts.legal.length
      ? [endingWords(facts, facts), ""]
      : [
          hidden ? `hidden: ${hidden}` : isEven ? "a uniform prior" : says(leaders[0], priors),
          hidden ? recovery : moment.visits[0] ? says(leaders[1], visits) : "no visits yet",
        ];
    this.boards = [
      ["Prior P, %", priors, 2],
      ["Search's visits, %", visits, right],
    ].map(([title, shares, x], at) => {
      const frame = boardFrame(facts, facts.stones, x, isSlim && at ? lower : 22, size);
      drawShares(pen, facts, facts, frame, shares, leaders[at]);
      this.#label(pen, frame, title, [captions[at], passWords(facts, shares)], hidden ? "danger" : "selection");
      return frame;
    });
    if (!isSlim) this.#drawLeaf(pen, lower, right, size);
    return {
      legendWidth: this.column - 20,
      room: isStacked
        ? { x: 0, y: lower + size + 26, width, height: height - lower - size - 58 }
        : { x: right + this.column + 18, y: 0, width: width - right - this.column - 18, height },
    };
  }

  #label(pen, frame, title, captions, colour) {
    pen.text(title, frame.x, frame.y - 12, { size: 14, weight: 650, align: "left", fit: this.column });
    const style = { size: 12, colour: pen.palette[colour], align: "left", fit: this.column };
    pen.text(captions.filter(Boolean).join(", "), frame.x, frame.y + frame.height + 12, style);
  }

  #drawLeaf(pen, y, right, size) {
    const { moment, facts } = this;
    const { palette } = pen;
    const isJudged = moment.step > 0 && (moment.phase ?? BACKUP) >= SIMULATION && this.pointedNode === null;
    const verdict = isJudged ? leafVerdict(moment) : null;
    if (!verdict || !facts.puct.valueWeight) this.drawRollout(pen, 2, y, size);
    else {
      const frame = boardFrame(facts, facts.stones, 2, y, size);
      const priors = byMove(moment, moment.leaf, (node) => moment.nodes.prior[node]);
      const leaf = { stones: moment.board(moment.leaf), legal: Object.keys(priors).map(Number), repeats: [] };
      drawShares(pen, facts, leaf, frame, priors, null, moment.board(moment.nodes.parent[moment.leaf]));
      this.#label(pen, frame, "The leaf's priors", [passWords(facts, priors)], "soft");
    }
    const rootName = facts.legal.length && playerName(moment, facts.player);
    const gauges = [
      rootName && facts.puct.valueWeight > 0 && [`Value head, at the root`, facts.puct.value, rootName],
      verdict && facts.puct.valueWeight > 0 && ["Value head, at the leaf", verdict.value, verdict.name],
      verdict && facts.puct.valueWeight < 1 && ["Rollout from the leaf", verdict.rollout, verdict.name],
    ];
    const pitch = Math.min((size + 36) / (facts.puct.valueWeight < 1 ? 3 : 2), 56);
    gauges.filter(Boolean).forEach(([title, value, name], at) => {
      const [top, middle] = [y - 12 + at * pitch, right + size / 2];
      const reached = at && moment.phase === SIMULATION ? value * this.progress : value;
      const style = { size: 12, align: "left", fit: this.column + 12 };
      pen.text(title, right, top, { ...style, weight: 650, colour: at ? palette.imagined : palette.ink });
      pen.text(`${fixed(value, 2, "+")} for ${name}`, right, top + 14, style);
      pen.box(right, top + 23, size, 7, { fill: palette.panel, stroke: palette.rule, radius: 3 });
      pen.box(middle, top + 23, (reached * size) / 2, 7, { fill: palette.shade(0.8 * Math.sign(value)).fill });
      pen.box(middle - 0.5, top + 21, 1, 11, { fill: palette.ink });
    });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, PuctScene);
