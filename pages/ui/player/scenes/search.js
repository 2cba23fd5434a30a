// A search tree that grows phase by phase, beside the position and the rollout.
import { element, fill, whenChanged } from "../dom.js";
import { counted, short, whole } from "../numbers.js";
import { algorithmBox, formula, storyPanel } from "../panels.js";
import { isInside } from "../pen.js";
import { Player } from "../player.js";
import { boardFrame, drawBoard } from "../search/board.js";
import { CandidateTable } from "../search/candidates.js";
import { BACKUP, PHASES, SELECTION, SIMULATION, SearchMoment } from "../search/moment.js";
import { TreeView } from "../search/tree_view.js";
import { UCT_LINES, backupArithmetic, finalWords, nodeArithmetic, playerName, resultWords, scoreArithmetic, searchSentence } from "../search/words.js";

const BOARDS_ON_TOP_BELOW = 620;

class SearchScene {
  tree = new TreeView();
  hovered = null;
  #drag = null;

  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("UCT, at each iteration", UCT_LINES);
    this.table = new CandidateTable((node) => this.#hover(node));
    fill(player.side, this.box.node, this.table.node);
    this.#addTools();
    this.forgetTree = whenChanged(() => this.tree.reset());
    this.read = whenChanged((tape, step, part) => {
      if (tape.tables !== this.tables || step !== this.moment.step) this.hovered = null;
      Object.assign(this, { tables: tape.tables, facts: tape.facts, moment: new SearchMoment(tape, { step, part }) });
    });
    this.explain = whenChanged((...key) => this.#explain(...key));
  }

  #addTools() {
    const { channel } = this.player;
    const button = (text, act, name) => element("button", { "aria-label": name, title: name, onclick: () => (act(), this.player.redraw()) }, text);
    const undo = () => channel.set("moves", channel.value("moves").split("_").slice(0, -1).join("_"));
    const fold = () => {
      this.tree.toggleFold(this.tree.selected);
      this.hovered = null;
    };
    this.fold = button("Fold", fold, "Fold or unfold the selected node");
    fill(
      this.player.tools,
      element("div.segments", {}, button("Undo move", undo), button("Clear board", () => channel.set("moves", ""))),
      element("div.segments", {}, [
        button("−", () => this.tree.zoomBy(1 / 2), "Zoom out"),
        button("+", () => this.tree.zoomBy(2), "Zoom in"),
        button("Fit", () => this.tree.reset(), "Fit the whole tree"),
        this.fold,
      ]),
    );
  }

  #hover(node) {
    this.hovered = node;
    this.player.redraw();
  }

  partsIn = () => PHASES.length;
  narrowHeight = (width) => (width < BOARDS_ON_TOP_BELOW ? Math.round(width / 2) + 500 : 520);

  seconds(tape, { part }, unit) {
    return unit === "part" ? [1.8, 0.9, 1.6, 1.6][part ?? 1] : 0.25;
  }

  show(tape, { step, part }, progress) {
    this.forgetTree(tape.facts.game, String(tape.facts.moves));
    this.read(tape, step, part);
    const { moment } = this;
    // Each phase plays out in the first part of its time, and then holds still to be read.
    this.progress = part === null ? 1 : Math.min(progress / 0.7, 1);
    this.isMoving = this.progress < 1;
    this.lit = Math.max(Math.ceil(this.progress * moment.reached.length), 1);
    const hoveredChoice = moment.choices.findIndex((choice) => choice.some(({ node }) => node === this.hovered));
    const ownDepth = part === SELECTION && this.player.plays ? Math.max(this.lit - 2, 0) : 0;
    const depth = hoveredChoice >= 0 ? hoveredChoice : ownDepth;
    this.explain(moment, depth, this.hovered, this.tree.selected);
    this.fold.disabled = this.tree.selected === null;
    return `Iteration ${whole(step)} of ${whole(this.player.length)}${part === null ? "" : ` · ${PHASES[part]}`}`;
  }

  #explain(moment, depth, hovered, selected) {
    const running = moment.step === 0 ? [] : moment.phase === null ? PHASES : [PHASES[moment.phase]];
    this.box.light(Object.fromEntries(running.map((phase) => [phase, phase])));
    this.table.show(moment, depth, hovered);
    this.story.say(searchSentence(moment));
    const focus = hovered ?? (moment.nodes.id.includes(selected) ? moment.nodes.id.indexOf(selected) : null);
    const node = focus ?? moment.path[depth + 1];
    const gain = moment.phase === BACKUP && node > 0 && moment.gains.find((each) => each.node === node);
    const candidate = moment.choices.flat().find((each) => each.node === node);
    if (gain) this.story.work(backupArithmetic(moment, gain));
    else if (candidate) this.story.work(scoreArithmetic(moment, candidate));
    else if (focus !== null) this.story.work(nodeArithmetic(moment, focus));
    else this.story.work(formula("Point at a node for its numbers; click it to open its branch.", []));
  }

  pointer(event, point) {
    const { canvas, channel } = this.player;
    const move = isInside(this.position, point) ? this.facts.cellMoves[this.position.cellAt(point)] : null;
    const isInTree = event.type !== "pointerleave" && isInside(this.tree.room, point);
    const node = isInTree ? this.tree.find(point) : null;
    canvas.style.cursor = this.facts.legal.includes(move) || node !== null ? "pointer" : isInTree ? "grab" : "";
    if (event.type === "pointerdown") {
      this.#drag = { ...point, isInTree, hasMoved: false };
      canvas.setPointerCapture(event.pointerId);
    } else if (event.type === "pointermove" && this.#drag?.isInTree) {
      const [across, down] = [point.x - this.#drag.x, point.y - this.#drag.y];
      if (!this.#drag.hasMoved && Math.hypot(across, down) < 5) return;
      Object.assign(this.#drag, point, { hasMoved: true });
      this.tree.panBy(across, down);
    } else if (event.type === "pointerup" && this.#drag && !this.#drag.hasMoved) {
      const id = node === null ? null : this.moment.nodes.id[node];
      if (this.facts.legal.includes(move)) channel.set("moves", [channel.value("moves"), String(move)].filter(Boolean).join("_"));
      else if (isInTree) this.tree.selected = id === this.tree.selected ? null : id;
    }
    if (event.type === "pointerup" || event.type === "pointercancel") this.#drag = null;
    this.#hover(this.#drag?.hasMoved ? null : node);
  }

  /** Ctrl with the wheel, which is also what a pinch sends, zooms. The plain wheel still scrolls the page. */
  wheel(event, point) {
    if (!(event.ctrlKey || event.metaKey) || !isInside(this.tree.room, point)) return;
    event.preventDefault();
    this.tree.zoomBy(Math.exp(-event.deltaY / 200), point.x);
    this.player.redraw();
  }

  draw(pen, width, height) {
    const isOnTop = width < BOARDS_ON_TOP_BELOW;
    const size = Math.floor(isOnTop ? width / 2 - 12 : Math.min((height - 132) / 2, width / 5));
    this.position = boardFrame(this.facts.shape, 2, 22, size);
    const rollout = boardFrame(this.facts.shape, ...(isOnTop ? [width - size - 2, 22] : [2, size + 74]), size);
    const room = isOnTop
      ? { x: 0, y: size + 52, width, height: height - size - 84 }
      : { x: size + 22, y: 0, width: width - size - 22, height };
    this.#drawPosition(pen, this.position);
    this.#drawRollout(pen, rollout);
    this.tree.draw(pen, room, this.moment, this.lit, this.hovered);
    const ticks = [[-1, "loses"], [0, "0"], [1, "wins"]];
    pen.legend("Q", 22, height - 27, size - 34, -1, 1, ticks);
  }

  #drawPosition(pen, frame) {
    const { moment, facts } = this;
    const { palette } = pen;
    const title = facts.result ? `${playerName(moment, moment.nodes.player[0])} to move: click to play` : finalWords(moment);
    pen.text(title, frame.x, frame.y - 12, { size: 14, weight: 650, align: "left", fit: frame.width });
    drawBoard(pen, facts, moment.board(0), frame);
    pen.box(frame.x, frame.y, frame.width, frame.height, { stroke: palette.soft, width: 1.5, radius: 6 });
    if (!facts.result) return;
    const stones = moment.board(0);
    for (const move of facts.legal) {
      const cell = facts.cellMoves.findLastIndex((each, at) => each === move && !stones[at]);
      const isBest = move === facts.result.move;
      const style = { size: Math.min(frame.cell * 0.46, 14), weight: isBest ? 700 : 400, fit: frame.cell * 0.8 };
      if (isBest) pen.disc(...frame.centre(cell), frame.cell * 0.42, { fill: palette.accent });
      pen.text(short(facts.result.visits[move]), ...frame.centre(cell), { ...style, colour: isBest ? palette.page : palette.soft });
    }
    const caption = `visits after ${counted(this.player.length, "simulation")}`;
    pen.text(caption, frame.x, frame.y + frame.height + 12, { size: 12, colour: palette.soft, align: "left", fit: frame.width });
  }

  #drawRollout(pen, frame) {
    const { moment } = this;
    const { palette } = pen;
    const hasBegun = moment.step > 0 && (moment.phase ?? BACKUP) >= SIMULATION;
    const node = this.hovered ?? moment.reached.at(-1) ?? 0;
    const isRollout = hasBegun && this.hovered === null;
    const played = Math.ceil(moment.rollout.length * (moment.phase === SIMULATION ? this.progress : 1));
    const { board, order } = isRollout ? moment.rolledOut(played) : { board: moment.board(node) };
    const ending = isRollout && played === moment.rollout.length ? `: ${resultWords(moment)}` : "";
    const title = isRollout ? `Rollout${ending}` : this.hovered === null ? "Where the search is" : "This node";
    const colour = isRollout ? palette.imagined : palette.ink;
    pen.text(title, frame.x, frame.y - 12, { size: 14, weight: 650, align: "left", colour, fit: frame.width });
    drawBoard(pen, this.facts, board, frame, { order, before: isRollout ? null : moment.board(moment.nodes.parent[node]) });
    pen.box(frame.x, frame.y, frame.width, frame.height, { stroke: palette.imagined, width: 1.5, dashed: true, radius: 6 });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, SearchScene);
