// MuZero's search. Each node shows the real board, and beside it the one that is decoded from its hidden state.
import { tinted } from "../../../player/js/dom.js";
import { tex } from "../../../player/js/formulas.js";
import { fixed, percent } from "../../../player/js/numbers.js";
import { Player } from "../../../player/js/player.js";
import { drawShares } from "../../shared/networks/scenes/shares.js";
import { boardFrame, drawCross } from "../../shared/search/scenes/board.js";
import { EXPANSION, SELECTION, SIMULATION, SearchMoment } from "../../shared/search/scenes/moment.js";
import { networkMenus } from "../../shared/search/scenes/network_menus.js";
import { endingWords } from "../../shared/search/scenes/position.js";
import { puctLines, puctSentence } from "../../shared/search/scenes/puct_words.js";
import { STACKED_BELOW, SearchScene } from "../../shared/search/scenes/scene.js";
import { SMALLEST_BOARD } from "../../shared/search/scenes/tree_layout.js";
import { TreeView } from "../../shared/search/scenes/tree_view.js";
import { moveName, playerName } from "../../shared/search/scenes/words.js";
import { drawDecodedBoard, drawRealBoard, drawWrongSquare, wrongWords } from "./board_pair.js";

const NODE_MARGIN = 3.5;
const BARE_EDGE = 16; // the size of an unvisited move below the root, where there are many

class HiddenMoment extends SearchMoment {
  /** Whether the search has made this node's hidden state yet. */
  hasState(node) {
    return node === 0 || this.visits[node] > 0 || (node === this.leaf && this.phase !== SELECTION);
  }

  shapeOf(node, size) {
    if (this.hasState(node)) return { size, width: size >= SMALLEST_BOARD ? 2 * size - NODE_MARGIN : size };
    return super.shapeOf(node, this.depth[node] === 1 || node === this.leaf ? size : Math.min(size, BARE_EDGE));
  }

  decoded(node) {
    const cells = this.board(node).length;
    return this.boards.decoded.subarray(node * cells, (node + 1) * cells);
  }

  is(node, legality) {
    return this.nodes.legality[node] === this.facts.legalities[legality];
  }

  /** Why the real game has no position at this node, if it has none. */
  absenceAt(node) {
    return this.is(node, "LEGAL") ? null : this.is(node, "PAST_END") ? "over" : "illegal";
  }

  drawReal(pen, node, frame) {
    drawRealBoard(pen, this.facts, this.board(node), frame, this.board(this.nodes.parent[node]), this.absenceAt(node));
  }

  drawDecoded(pen, node, frame) {
    const real = this.absenceAt(node) === "illegal" ? null : this.board(node);
    drawDecodedBoard(pen, this.facts, this.decoded(node), frame, real);
  }
}

class HiddenTreeView extends TreeView {
  drawFace(pen, moment, { node, size, width }, x, y) {
    if (size < SMALLEST_BOARD) {
      if (moment.absenceAt(node) === "illegal") drawCross(pen, [x, y], size, pen.palette.danger);
      return;
    }
    const inner = size - 2 * NODE_MARGIN;
    const frameAt = (left) => boardFrame(moment.facts, moment.board(node), left, y - inner / 2, inner);
    moment.drawReal(pen, node, frameAt(x - width / 2 + NODE_MARGIN));
    if (moment.hasState(node)) moment.drawDecoded(pen, node, frameAt(x + NODE_MARGIN / 2));
  }
}

function realityWords(moment, node) {
  if (moment.is(node, "ILLEGAL")) return "The last move is illegal, and the search is not told.";
  if (moment.is(node, "AFTER_ILLEGAL")) return "An earlier move was illegal, so there is no real board.";
  if (moment.is(node, "PAST_END")) return "The real game has already ended, and the search is not told.";
  return moment.nodes.isOver[node] ? "That move ends the real game, and the search is not told." : "";
}

function hiddenSentence(moment) {
  const { phase, leaf, nodes, path, facts } = moment;
  if (!path.length && facts.legal.length)
    return "The representation function has made the root's hidden state, and the rules have listed its legal moves.";
  if (!path.length) return puctSentence(moment);
  const edges = moment.children[leaf];
  if (phase === EXPANSION) {
    const added = edges.length
      ? `All ${edges.length} moves get an edge, with N = 0 and Q = −1.`
      : "No game is longer than this line, so it gets no edges.";
    const made = `the dynamics function makes the leaf's hidden state. ${added} `;
    return [tinted("expansion", "Expansion: "), made, realityWords(moment, leaf)];
  }
  if (phase !== SIMULATION) return [puctSentence(moment), phase === null && ` ${realityWords(moment, leaf)}`];
  const [favourite] = edges.toSorted((a, b) => nodes.prior[b] - nodes.prior[a]);
  return [
    tinted("simulation", "Evaluation: "),
    `from the hidden state alone, the prediction function says ${fixed(nodes.imagined[leaf], 2, "+")} for ${playerName(moment, nodes.player[leaf])}.`,
    favourite && ` It favours ${moveName(moment, favourite)}, at ${percent(nodes.prior[favourite])}.`,
  ];
}

class HiddenTreeScene extends SearchScene {
  Moment = HiddenMoment;
  trees = [new HiddenTreeView()];
  narrowHeight = (width) => (width >= STACKED_BELOW ? 540 : Math.round(width / 3) + 560);

  switches() {
    this.menus = networkMenus(this.player);
    return this.menus.node;
  }

  wordsFor(facts) {
    const [selection, , , backup] = puctLines(facts);
    const lines = [
      selection,
      ["expansion", "2", ["Expansion: the model steps, ", tex`s' = g(s, a)`, ", and every move gets an edge"]],
      ["simulation", "3", ["Evaluation: ", tex`(p, v) = f(s')`, " gives the priors and the value"]],
      backup,
    ];
    return { title: "MuZero's search, at each iteration", lines, sentence: hiddenSentence };
  }

  show(tape, ...moment) {
    this.menus.show(tape.facts);
    return super.show(tape, ...moment);
  }

  drawBoards(pen, width, height, isStacked) {
    if (isStacked) {
      const size = Math.floor((width - 28) / 3);
      this.#drawRoot(pen, 2, 22, size);
      this.#drawNode(pen, size + 14, 22, size);
      return { legendWidth: size, room: { x: 0, y: size + 64, width, height: height - size - 96 } };
    }
    const isSlim = width < STACKED_BELOW; // beside a guide's card, the tree needs all the room
    if (isSlim) {
      this.boards = [];
      return { legendWidth: 110, room: { x: 0, y: 0, width, height: height - 30 } };
    }
    const size = Math.floor(Math.min((height - 130) / 2, width / 6.6));
    this.#drawNode(pen, 2, 22, size);
    this.#drawRoot(pen, 2, size + 82, size);
    this.#drawKey(pen, size + 14, size + 82, size);
    const left = 2 * size + 28;
    return { legendWidth: 2 * size - 40, room: { x: left, y: 0, width: width - left, height } };
  }

  #label(pen, frame, title, colour, captions) {
    const style = { align: "left", fit: frame.width + 8 };
    pen.text(title, frame.x, frame.y - 12, { ...style, size: 14, weight: 650, colour: pen.palette[colour] });
    captions.forEach((words, at) =>
      pen.text(words, frame.x, frame.y + frame.height + 11 + 14 * at, {
        ...style,
        size: 12,
        colour: pen.palette[at ? "ink" : "soft"],
        weight: at ? 650 : 400,
      }),
    );
  }

  /** The node that is pointed at, or else the one that the search has reached. */
  #drawNode(pen, x, y, size) {
    const [{ moment, facts }, { nodes }] = [this, this.moment];
    const node = this.pointedNode ?? moment.reached.findLast((each) => moment.hasState(each)) ?? 0;
    const [real, decoded] = [x, x + size + 12].map((left) => boardFrame(facts, facts.stones, left, y, size));
    const isIllegal = moment.absenceAt(node) === "illegal";
    const worth = (value) => `${fixed(value, 2, "+")} for ${playerName(moment, nodes.player[node] % 2)}`;
    const judge = nodes.isOver[node] ? "the result" : facts.reference;
    const hasValue = facts.legal.length > 0;
    moment.drawReal(pen, node, real);
    this.#label(
      pen,
      real,
      `Real, depth ${moment.depth[node]}`,
      "real",
      isIllegal ? ["an illegal move"] : hasValue ? [`${judge} gives`, worth(nodes.reference[node])] : [],
    );
    if (!moment.hasState(node) || !hasValue) {
      pen.box(decoded.x, decoded.y, decoded.width, decoded.height, {
        stroke: pen.palette.rule,
        dashed: true,
        radius: 6,
      });
      return this.#label(pen, decoded, "Decoded", "imagined", ["no hidden state yet"]);
    }
    moment.drawDecoded(pen, node, decoded);
    const fit = isIllegal ? "no real board" : wrongWords(nodes.wrong[node]);
    this.#label(pen, decoded, "Decoded", "imagined", [fit, `v = ${worth(nodes.imagined[node])}`]);
  }

  #drawRoot(pen, x, y, size) {
    const { moment, facts } = this;
    const frame = boardFrame(facts, facts.stones, x, y, size);
    const shares = [];
    for (const child of moment.children[0])
      shares[moment.nodes.move[child]] = moment.visits[child] / Math.max(moment.visits[0], 1);
    drawShares(pen, facts, facts, frame, shares, moment.visits[0] ? moment.nodes.move[moment.bestLine[1]] : null);
    const caption = facts.legal.length
      ? this.tools.titled(`${playerName(moment, facts.player)} to move`, ": click")
      : endingWords(facts, facts);
    this.#label(pen, frame, "Root's visits, %", "ink", [caption]);
    this.boards = [frame];
  }

  #drawKey(pen, x, y, size) {
    const { palette } = pen;
    const marks = [
      ["real board", (top) => pen.box(x, top, 14, 14, { stroke: palette.real, width: 1.6, radius: 3 })],
      ["decoded", (top) => pen.box(x, top, 14, 14, { stroke: palette.imagined, width: 1.6, radius: 3, dashed: true })],
      ["wrong square", (top) => drawWrongSquare(pen, x + 1, top + 1, 12, 12)],
      ["illegal move", (top) => drawCross(pen, [x + 7, top + 7], 20, palette.danger)],
    ];
    marks.forEach(([words, draw], at) => {
      const top = y + 4 + at * Math.min(size / marks.length, 26);
      draw(top);
      pen.text(words, x + 20, top + 7.5, { size: 12, align: "left", colour: palette.soft, fit: size - 10 });
    });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, HiddenTreeScene);
