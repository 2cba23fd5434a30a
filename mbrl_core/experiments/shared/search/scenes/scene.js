// A search tree that grows phase by phase, beside the position and the rollout. Or two trees, side by side.
import { flagButton } from "../../../../player/js/controls.js";
import { atReadingPace, element, fill, whenChanged, whenDifferent } from "../../../../player/js/dom.js";
import { figures, short, whole } from "../../../../player/js/numbers.js";
import { algorithmBox, formula, storyPanel } from "../../../../player/js/drawing/panels.js";
import { isInside } from "../../../../player/js/drawing/pen.js";
import { boardFrame, drawBoard, hasOwnScale, rolledOut } from "./board.js";
import { CandidateTable } from "./candidates.js";
import { BACKUP, PHASES, SELECTION, SIMULATION, SearchMoment } from "./moment.js";
import { PositionTools, drawPosition, endingWords } from "./position.js";
import { puctArithmetic, puctLines, puctSentence } from "./puct_words.js";
import { readSelection, writeSelection } from "./selection.js";
import { TreeView } from "./tree_view.js";
import {
  backupArithmetic,
  boardCaptions,
  isEstimated,
  nodeArithmetic,
  ownScoreArithmetic,
  playerName,
  resultWords,
  scoreArithmetic,
  searchSentence,
  uctLines,
  whyNotWords,
} from "./words.js";

export const STACKED_BELOW = 620;
const NARROWEST_CAPTION = 170;

export class SearchScene {
  trees = [new TreeView(), new TreeView()];
  Moment = SearchMoment;
  lane = 0; // whose panels are on show
  hovered = null;
  selection = { moves: null, asked: null }; // as the settings have it, for either tree
  boards = []; // the frames in which a click plays a move
  #drag = null;

  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.table = new CandidateTable((node) => this.#hover(node));
    this.tools = new PositionTools(player.channel);
    fill(player.side, this.box.node, this.table.node);
    this.#addTools();
    this.forgetTrees = whenChanged(() => this.trees.forEach((tree) => tree.reset()));
    this.open = whenChanged((facts) => this.#open(facts));
    this.read = whenChanged((tape, step, part) => {
      if (tape !== this.tape || step !== this.moment.step) this.hovered = null;
      Object.assign(this, {
        tape,
        moments: tape.facts.lanes.map((_, lane) => new this.Moment(tape, lane, { step, part })),
      });
    });
    this.follow = whenChanged((nodeText, whyText) => {
      this.selection = readSelection(nodeText, whyText, this.facts);
      if (this.selection.moves) this.lane = this.selection.lane;
    });
    this.explain = whenChanged((...key) => this.#explain(...key));
    this.tabulate = atReadingPace((moment, depth, hovered, { moves }) =>
      this.table.show(moment, depth, hovered, moves),
    );
  }

  get moment() {
    return this.moments[this.lane] ?? this.moments[0];
  }

  get tree() {
    return this.trees[this.moments.indexOf(this.moment)];
  }

  /** The node that the viewer is pointing at or has selected, or null. */
  get pointedNode() {
    return this.hovered ?? this.#selectedIn(this.moment);
  }

  #selectedIn(moment) {
    return this.selection.moves && moment.nodeAt(this.selection.moves);
  }

  /** The node that `moves` lead to, or none. Selecting one of the root's moves asks "Why not" about it. */
  #select(moves) {
    const { channel } = this.player;
    const texts = {
      node: moves ? writeSelection(moves, this.facts, this.moments.indexOf(this.moment)) : "",
      why: moves?.length === 1 ? writeSelection(moves, this.facts) : "",
    };
    for (const [key, text] of Object.entries(texts)) if (channel.value(key) !== text) channel.set(key, text);
  }

  switches(channel) {
    return flagButton(channel, "versus", "Two constants");
  }

  #addTools() {
    const { channel } = this.player;
    const button = (text, act, name) =>
      element("button", { "aria-label": name, title: name, onclick: () => (act(), this.#hover(null)) }, text);
    const zoom = (factor) => () => this.moments.forEach((_, lane) => this.trees[lane].zoomBy(factor));
    const fold = () => this.tree.toggleFold(this.moment.nodes.id[this.#selectedIn(this.moment)]);
    const fit = () => (this.trees.forEach((tree) => tree.reset()), this.#select(null));
    this.fold = button("Fold", fold, "Fold or unfold the selected node");
    this.whyNot = element("select", { "aria-label": "Why not this move?" });
    this.offerWhyNot = whenDifferent((moves) =>
      fill(
        this.whyNot,
        [["", "Why not…"], ...moves].map(([value, name]) => element("option", { value }, name)),
      ),
    );
    this.whyNot.onchange = () => {
      this.#select(this.whyNot.value ? [Number(this.whyNot.value)] : null);
      this.#hover(null);
    };
    const zooming = [
      button("−", zoom(1 / 2), "Zoom out"),
      button("+", zoom(2), "Zoom in"),
      button("Fit", fit, "Fit the whole tree"),
    ];
    const flags = [flagButton(channel, "truth", "Exact values"), this.switches(channel)];
    fill(
      this.player.tools,
      this.tools.node,
      element("label.menu", {}, this.whyNot),
      flags,
      element("div.segments", {}, zooming, this.fold),
    );
    this.player.body.classList.add("has-toolbar");
  }

  /** The algorithm's box, and what makes a moment's sentence. */
  wordsFor(facts) {
    if (facts.puct) return { title: "PUCT, at each iteration", lines: puctLines(facts), sentence: puctSentence };
    const title = facts.model ? `UCT on a learned model: ${facts.model.toLowerCase()}` : "UCT, at each iteration";
    return { title, lines: uctLines(facts), sentence: searchSentence };
  }

  #open(facts) {
    this.facts = facts;
    this.tools.show(facts);
    const { title, lines, sentence } = this.wordsFor(facts);
    this.box.write(title, lines);
    this.sentence = sentence;
    this.scoreArithmetic = facts.own?.score ? ownScoreArithmetic : facts.puct ? puctArithmetic : scoreArithmetic;
    this.offerWhyNot(facts.legal.map((move) => [move, facts.moveNames[move]]));
  }

  #hover(node) {
    this.hovered = node;
    this.player.redraw();
  }

  partsIn = () => PHASES.length;
  narrowHeight = (width) =>
    width >= STACKED_BELOW ? 520 : this.moments.length > 1 ? 960 : Math.round(width / 2) + 500;

  seconds(tape, { part }, unit) {
    return unit === "part" ? [1.8, 0.9, 1.6, 1.6][part ?? 1] : 0.25;
  }

  show(tape, { step, part }, progress) {
    const { channel } = this.player;
    const { positionTag, legal, lanes } = tape.facts;
    this.forgetTrees(positionTag);
    this.open(tape.facts);
    this.read(tape, step, part);
    this.follow(channel.value("node"), channel.value("why"), positionTag, String(legal), lanes.length);
    const { moment } = this;
    // Each phase plays out in the first part of its time, and then holds still to be read.
    this.progress = part === null ? 1 : Math.min(progress / 0.7, 1);
    this.isMoving = this.progress < 1;
    const hoveredChoice = moment.choices.findIndex((choice) => choice?.some(({ node }) => node === this.hovered));
    const ownDepth = part === SELECTION && this.player.plays ? Math.max(this.#lit(moment) - 2, 0) : 0;
    const pointed = [moment, hoveredChoice >= 0 ? hoveredChoice : ownDepth, this.hovered, this.selection];
    this.explain(...pointed);
    this.tabulate(channel.isChanging, ...pointed);
    this.fold.disabled = this.#selectedIn(moment) === null;
    return `Iteration ${whole(step)} of ${whole(this.player.length)}${part === null ? "" : ` · ${moment.phaseName}`}`;
  }

  #lit(moment) {
    return Math.max(Math.ceil(this.progress * moment.reached.length), 1);
  }

  #explain(moment, depth, hovered, { asked }) {
    const running = moment.step === 0 ? [] : moment.phase === null ? PHASES : [PHASES[moment.phase]];
    this.whyNot.value = asked ?? "";
    this.box.light(Object.fromEntries(running.map((phase) => [phase, phase])));
    this.story.say(asked === null ? this.sentence(moment) : whyNotWords(moment, asked));
    const focus = this.pointedNode;
    const node = focus ?? moment.path[depth + 1];
    const gain = moment.phase === BACKUP && node > 0 && moment.gains.find((each) => each.node === node);
    const candidate = moment.choices.flat().find((each) => each.node === node);
    if (gain) this.story.work(backupArithmetic(moment, gain));
    else if (candidate) this.story.work(this.scoreArithmetic(moment, candidate));
    else if (focus !== null) this.story.work(nodeArithmetic(moment, focus));
    else this.story.work(formula("Point at a node for its numbers; click it to open its branch.", []));
  }

  pointer(event, point) {
    const { canvas } = this.player;
    const lane = this.moments.findIndex((_, at) => isInside(this.trees[at].room, point));
    const isInTree = event.type !== "pointerleave" && lane >= 0;
    if (isInTree && !this.#drag) this.lane = lane;
    const node = isInTree ? this.tree.find(point) : null;
    const act = this.boards.map((frame) => this.tools.actionAt(frame, point)).find(Boolean);
    canvas.style.cursor = act || node !== null ? "pointer" : isInTree ? "grab" : "";
    if (event.type === "pointerdown") {
      this.#drag = { ...point, isInTree, hasMoved: false };
    } else if (event.type === "pointermove" && this.#drag?.isInTree) {
      const [across, down] = [point.x - this.#drag.x, point.y - this.#drag.y];
      if (!this.#drag.hasMoved && Math.hypot(across, down) < 5) return;
      Object.assign(this.#drag, point, { hasMoved: true });
      this.tree.panBy(across, down);
    } else if (event.type === "pointerup" && this.#drag && !this.#drag.hasMoved) {
      act?.();
      const isSelected = node === this.#selectedIn(this.moment);
      if (isInTree) this.#select(node === null || isSelected ? null : this.moment.movesTo(node));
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
    // Beside a guide's card the picture is narrow too, but has no height to stack in.
    const isStacked = width < STACKED_BELOW && height > this.narrowHeight(width) - 2;
    if (this.moments.length > 1) return this.#drawPair(pen, width, height, isStacked);
    const { room, legendWidth } = this.drawBoards(pen, width, height, isStacked);
    this.tree.draw(pen, room, this.moment, this.#lit(this.moment), this.hovered, this.#selectedIn(this.moment));
    const { scale } = this.moment;
    const ticks = hasOwnScale(this.facts)
      ? [
          [-1, figures(-scale, 2)],
          [0, "0"],
          [1, figures(scale, 2)],
        ]
      : [
          [-1, "loses"],
          [0, "0"],
          [1, "wins"],
        ];
    pen.legend("Q", 22, height - 25, legendWidth, -1, 1, ticks);
  }

  /** Returns the room that is left for the tree. */
  drawBoards(pen, width, height, isStacked) {
    const size = Math.floor(isStacked ? width / 2 - 12 : Math.min((height - 116) / 2, Math.max(width / 5, 110)));
    // On a short screen the boards are small, and their words need more width than they do.
    const column = isStacked ? size : Math.max(size, Math.min(NARROWEST_CAPTION, 0.3 * width));
    this.#drawPosition(pen, size, column);
    this.drawRollout(pen, ...(isStacked ? [width - size - 2, 22] : [2, size + 74]), size, column);
    const room = isStacked
      ? { x: 0, y: size + 58, width, height: height - size - 90 }
      : { x: column + 22, y: 0, width: width - column - 22, height };
    return { room, legendWidth: column - 34 };
  }

  #drawPair(pen, width, height, isStacked) {
    this.boards = [];
    this.moments.forEach((moment, lane) => {
      const room = isStacked
        ? { x: 0, y: (lane * height) / 2, width, height: height / 2 }
        : { x: (lane * (width + 14)) / 2, y: 0, width: (width - 14) / 2, height };
      const { deepest, topShare } = moment.build;
      const words = `c = ${moment.c}: ${deepest} deep, and ${Math.round(100 * topShare)}% of visits go to one move`;
      pen.text(words, room.x + 2, room.y + 10, { size: 14, weight: 650, align: "left", fit: room.width });
      this.trees[lane].draw(
        pen,
        { ...room, y: room.y + 22, height: room.height - 22 },
        moment,
        this.#lit(moment),
        moment === this.moment ? this.hovered : null,
        this.#selectedIn(moment),
      );
    });
  }

  #drawPosition(pen, size, column) {
    const { moment, facts } = this;
    const { result } = moment;
    const inset = facts.world ? 6 : 0; // for the visits of moves that point out of the world
    const frame = boardFrame(facts, facts.stones, 2 + inset, 22 + inset, column - 2 * inset, size - inset);
    this.boards = [frame];
    const title = !result
      ? endingWords(facts, facts)
      : facts.world
        ? this.tools.titled("Visits", ". Click a cell to go there")
        : this.tools.titled(`${playerName(moment, facts.player)} to move`, ": click to play");
    pen.text(title, 2, facts.world ? 10 : frame.y - 12, { size: 14, weight: 650, align: "left", fit: column });
    const visits = new Map(moment.children[0].map((child) => [moment.nodes.move[child], moment.visits[child]]));
    const most = Math.max(...visits.values(), 1);
    const heat = (move) => ({ level: (visits.get(move) ?? 0) / most, text: short(visits.get(move) ?? 0) });
    drawPosition(pen, facts, facts, frame, heat, result?.move);
    if (!result) return;
    const top = frame.y + frame.height + (facts.world ? 28 : 11);
    const colours = [pen.palette.selection, pen.palette.soft];
    boardCaptions(moment).forEach((words, at) =>
      pen.text(words, 2, top + 13 * at, { size: 12, colour: colours[at], align: "left", fit: column }),
    );
  }

  drawRollout(pen, x, y, size, column = size) {
    const { moment, facts } = this;
    const { palette } = pen;
    const shown = this.pointedNode;
    const node = shown ?? moment.reached.at(-1) ?? 0;
    const isRollout = moment.step > 0 && (moment.phase ?? BACKUP) >= SIMULATION && shown === null;
    const played = isRollout ? Math.ceil(moment.rollout.length * (moment.phase === SIMULATION ? this.progress : 1)) : 0;
    const { board, ...marks } = rolledOut(moment.board(node), moment.changes, moment.rollout.slice(0, played));
    const frame = boardFrame(facts, board, x, y, column, size);
    const ending = isRollout && played === moment.rollout.length ? `: ${resultWords(moment)}` : "";
    const name = moment.rollout.length ? "Rollout" : facts.world ? "No rollout" : "Game over";
    const isJudged = isRollout && (isEstimated(moment) || (moment.evaluation && !moment.rollout.length));
    const title = isJudged
      ? "The leaf that is evaluated"
      : isRollout
        ? name + ending
        : shown === null
          ? "Where the search is"
          : "This node";
    pen.text(title, x, frame.y - 12, {
      size: 14,
      weight: 650,
      align: "left",
      colour: isRollout ? palette.imagined : palette.ink,
      fit: column,
    });
    drawBoard(pen, facts, board, frame, {
      ...marks,
      before: isRollout ? null : moment.board(moment.nodes.parent[node]),
    });
    pen.box(frame.x, frame.y, frame.width, frame.height, {
      stroke: palette.imagined,
      width: 1.5,
      dashed: true,
      radius: 6,
    });
  }
}
