// The network alone, search alone and both, on one position, with the shape of each one's tree.
import { flagButton } from "../../../player/js/controls.js";
import { element, fill, tinted, whenChanged } from "../../../player/js/dom.js";
import { counted, figures, percent, whole } from "../../../player/js/numbers.js";
import { barList, formula, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";
import { boardFrame } from "../../shared/search/scenes/board.js";
import { networkMenus } from "../../shared/search/scenes/network_menus.js";
import { PositionTools, endingWords } from "../../shared/search/scenes/position.js";
import { drawShares, passWords } from "../../shared/networks/scenes/shares.js";

const [ALONE, BY_COUNT, BY_TIME, BOTH] = [0, 1, 2, 3];
const COLOURS = ["imagined", "soft", "soft", "accent"];
const milliseconds = ({ seconds }) => `${figures(1000 * seconds, 2)} ms`;

class PartsScene {
  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.tools = new PositionTools(player.channel);
    this.menus = networkMenus(player);
    fill(player.tools, this.tools.node, this.menus.node, flagButton(player.channel, "policy", "Policy head"));
    player.body.classList.add("has-toolbar");
    this.open = whenChanged((facts) => this.tools.show(facts));
    this.explain = whenChanged((facts, step) => this.#explain(facts, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 0.8;
  narrowHeight = (width) => (width < 620 ? width + 480 : 500);

  show({ facts }, { step }) {
    this.open(facts);
    this.menus.show(facts);
    this.explain(facts, step);
    return this.frame ? `Budget: ${counted(this.frame[BOTH].simulations, "simulation")}` : "";
  }

  #explain(facts, step) {
    const frame = facts.frames[step];
    Object.assign(this, { facts, frame });
    if (!frame)
      return (this.story.say(`${endingWords(facts, facts)}. Undo a move.`), this.story.work(), fill(this.player.side));
    const best = facts.best.map((move) => facts.moveNames[move]).join(" or ");
    const ending = facts.best.length > 1 ? ", which are mirror images. " : ". ";
    this.story.say(
      facts.areAllEqual && facts.isExact
        ? "With perfect play every move here gives the same result. "
        : facts.isExact
          ? ["Minimax says to play ", tinted("real", best), ". "]
          : ["A long search by the last champion plays ", tinted("real", best), ending],
      `In the time that PUCT takes for ${counted(frame[BOTH].simulations, "simulation")}, search without a network runs ${whole(frame[BY_TIME].simulations)}.`,
    );
    this.story.work(
      formula(
        "Click a board to play a move. Times are measured now, on one core, so the equal-time search varies a little.",
        [],
      ),
    );
    const card = (title, read, write, first = BY_COUNT) => {
      const bars = frame
        .map((each, at) => [facts.players[at].label, read(each), write(read(each)), COLOURS[at]])
        .slice(first);
      return element("section.card", {}, element("h2", {}, title), barList(bars));
    };
    fill(
      this.player.side,
      card(
        facts.isExact ? "Share on the best move" : "Share on the champion's move",
        ({ onBest }) => onBest,
        percent,
        ALONE,
      ),
      card("Width: positions visited two moves ahead", ({ width }) => width, whole),
      card("Depth: the longest line", ({ depth }) => depth, whole),
      element(
        "p.note",
        {},
        "The policy head says which moves to try first. The value head scores a leaf in place of a rollout. With either, each leaf costs a call of the network.",
      ),
    );
  }

  pointer(event, point) {
    const act = this.boards?.map((board) => this.tools.actionAt(board, point)).find(Boolean);
    this.player.canvas.style.cursor = act ? "pointer" : "";
    if (event.type === "pointerup") act?.(event);
  }

  draw(pen, width, height) {
    const { facts, frame } = this;
    if (!frame)
      return drawShares(pen, facts, facts, boardFrame(facts, facts.stones, 2, 2, Math.min(width, height) - 4), []);
    const across = width < 620 ? 2 : 4;
    const [wide, tall] = [(width + 16) / across, height / (4 / across)];
    const size = Math.min(wide - 20, tall - 215);
    this.boards = frame.map((each, at) => {
      const [x, y] = [(at % across) * wide + 2, Math.floor(at / across) * tall];
      const say = (words, down, style) => pen.text(words, x, y + down, { align: "left", fit: wide - 18, ...style });
      const { name, manner } = facts.players[at];
      const board = boardFrame(facts, facts.stones, x, y + 42, size, (size * facts.shape[0]) / facts.shape[1]);
      const [{ isBest }, below] = [each, board.height + 56];
      say(name, 10, { size: 15, weight: 650, colour: pen.palette[at % 3 ? "ink" : COLOURS[at]] });
      say(manner, 28, { colour: pen.palette.soft });
      drawShares(pen, facts, facts, board, each.shares, each.move);
      const mark = isBest ? "✓ " : facts.isExact ? "✗ " : "";
      const plays = [`${mark}plays ${facts.moveNames[each.move]}`, passWords(facts, each.shares)].filter(Boolean);
      say(plays.join(", "), below, { weight: 650, colour: pen.palette[isBest ? "real" : "danger"] });
      say(`${at ? counted(each.simulations, "simulation") : "one call"}, ${milliseconds(each)}`, below + 17, {
        colour: pen.palette.soft,
      });
      this.#drawOutline(pen, each, at, { x, y: y + below + 32, width: wide - 24, height: tall - below - 40 });
      return board;
    });
  }

  /** One bar a depth, on one scale. The equal-time tree is so much larger that it has its own. */
  #drawOutline(pen, each, at, room) {
    const { palette } = pen;
    if (at === ALONE) {
      const key = [
        "It grows no tree.",
        "In the others, each bar is one",
        "level of the tree. A longer bar",
        "has more nodes. The width is",
        "that of the second, solid bar.",
      ];
      return key.forEach((words, line) =>
        pen.text(words, room.x, room.y + 8 + 16 * line, {
          size: 12,
          colour: palette.soft,
          align: "left",
          fit: room.width,
        }),
      );
    }
    const most = Math.max(...(at === BY_TIME ? each.levels : [BY_COUNT, BOTH].flatMap((of) => this.frame[of].levels)));
    const row = Math.min((room.height - 16) / Math.max(...this.frame.map(({ depth }) => depth)), 14);
    each.levels.forEach((count, depth) => {
      const length = Math.max((room.width * count) / most, 2);
      pen.box(room.x, room.y + depth * row, length, Math.max(row - 1.5, 1), {
        fill: palette[COLOURS[at]],
        radius: 2,
        alpha: depth === this.facts.widthLevel ? 1 : 0.5,
      });
    });
    const words = `${whole(each.width)} wide, ${each.depth} deep${at === BY_TIME ? " (own scale)" : ""}`;
    pen.text(words, room.x, room.y + each.depth * row + 9, { size: 12, weight: 650, align: "left", fit: room.width });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, PartsScene);
