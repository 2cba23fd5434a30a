// Draws a laid-out tree, and lets the viewer move about in it.
import { clamp, counted, figures, fixed, short } from "../../../../player/js/numbers.js";
import { density, isInside, Pen } from "../../../../player/js/drawing/pen.js";
import { GLYPHS } from "../../tabular/scenes/cells.js";
import { boardFrame, drawBoard, hasOwnScale } from "./board.js";
import { BACKUP, EXPANSION, PHASES, SELECTION, SIMULATION } from "./moment.js";
import { legiblePart, shortened, textsIn } from "./text_board.js";
import { LABEL_WIDTH, SMALLEST_BOARD, heightOf, layOutTree, skipRows } from "./tree_layout.js";
import { isEstimated } from "./words.js";

const GUTTER = 46; // on the left, saying whose viewpoint each row takes
const MOST_ZOOM = 32;
const [NAME_FONT, NAME_HEIGHT] = [10, 16];

export class TreeView {
  zoom = 1; // widens the rows, which makes room for more and larger nodes
  folded = new Set(); // by node id, which outlasts a window
  #pan = null; // null while the view follows the search
  #offset = { x: 0, y: 0 };
  #skipped = { rise: 0, count: 0 };
  #hasCutTexts = false;
  #layer = document.createElement("canvas");
  #key = [];
  #hasNames = false; // above its nodes, which a badge must not hide

  reset() {
    Object.assign(this, { zoom: 1, folded: new Set() });
    this.#pan = null;
  }

  panBy(across, down) {
    this.#pan = { x: (this.#pan ?? this.#offset).x - across, y: (this.#pan ?? this.#offset).y - down };
  }

  zoomBy(factor, aboutX = this.room.x + this.room.width / 2) {
    const [zoom, anchor] = [clamp(this.zoom * factor, 1, MOST_ZOOM), aboutX - this.room.x - GUTTER];
    this.#pan = { x: ((this.#offset.x + anchor) * zoom) / this.zoom - anchor, y: this.#offset.y };
    this.zoom = zoom;
  }

  toggleFold(id) {
    this.folded = new Set(this.folded);
    if (!this.folded.delete(id)) this.folded.add(id);
  }

  /** The node nearest a point, if one is within a finger's reach. */
  find({ x, y }) {
    let [found, nearest] = [null, 8];
    for (const spot of this.#shownSpots) {
      const [spotX, spotY] = this.#onCanvas(spot);
      const distance = Math.max(Math.abs(spotX - x) - spot.width / 2, Math.abs(spotY - y) - spot.size / 2);
      if (distance < nearest) [found, nearest] = [spot.node, distance];
    }
    return found;
  }

  get #shownSpots() {
    return [...this.layout.spots.values()].filter((spot) => !spot.isSkipped);
  }

  #onCanvas(spot) {
    return [this.room.x + GUTTER + spot.x - this.#offset.x, this.room.y + spot.y];
  }

  /** `lit` is how many nodes of the path the animation has got through. */
  draw(pen, room, moment, lit, hovered, selected) {
    this.room = room;
    this.#hasNames = Boolean(moment.names);
    const isInTree = selected !== null && moment.visits[selected] > 0;
    const width = room.width - GUTTER;
    const key = [
      moment,
      this.zoom,
      this.folded,
      selected,
      room.width,
      room.height,
      pen.palette,
      density.pixels,
      this.#pan,
      document.fonts.status,
    ];
    if (key.some((part, at) => part !== this.#key[at])) {
      this.#key = key;
      const path = moment.phase === null ? [] : moment.reached;
      const lines = [
        moment.bestLine,
        moment.step === moment.facts.simulations && moment.result ? [0, moment.playedNode] : [],
        path,
        isInTree ? [...moment.lineTo(selected), ...moment.bestLineFrom(selected).slice(1)] : [],
      ];
      this.layout = layOutTree(moment, lines, this.folded, width * this.zoom, room.height, this.zoom);
      const newest =
        moment.facts.puct &&
        moment.phase > SELECTION &&
        moment.children[moment.leaf]?.find((node) => this.layout.spots.has(node));
      const centre =
        this.layout.spots.get(isInTree ? selected : newest || (path.at(-1) ?? 0)) ?? this.layout.spots.get(0);
      this.#skipped = skipRows(this.layout, room.height, centre, this.#pan?.y ?? null);
      this.#offset = {
        x: clamp(this.#pan?.x ?? centre.x - width / 2, 0, width * (this.zoom - 1)),
        y: this.#skipped.rise,
      };
      this.#paintLayer(pen, moment, selected);
    }
    pen.context.drawImage(
      this.#layer,
      room.x,
      room.y,
      this.#layer.width / density.pixels,
      this.#layer.height / density.pixels,
    );
    if (pen.targets) this.#listTargets(pen, moment);
    pen.context.save();
    pen.context.beginPath();
    pen.context.rect(room.x + GUTTER - 6, room.y, width + 6, room.height);
    pen.context.clip();
    this.#drawIteration(pen, moment, lit);
    const leaf = this.layout.spots.get(moment.leaf);
    if (leaf && this.#isNamed(leaf) && moment.phase === SIMULATION) this.#drawName(pen, moment, leaf); // over its ring
    for (const node of [isInTree ? selected : null, hovered])
      this.#ring(pen, node, { stroke: pen.palette.ink, width: 1.5 }, 4.5);
    pen.context.restore();
  }

  #listTargets(pen, moment) {
    for (const spot of this.#shownSpots) {
      const [x, y] = this.#onCanvas(spot);
      if (isInside(this.room, { x, y })) pen.targets.push({ x, y, name: `Node at depth ${moment.depth[spot.node]}` });
    }
  }

  /** The tree itself changes once a phase at most, so it is painted once and reused by every frame. */
  #paintLayer({ palette, font }, moment, selected) {
    const { room } = this;
    Object.assign(this.#layer, {
      width: Math.round(room.width * density.pixels),
      height: Math.round(room.height * density.pixels),
    });
    const pen = new Pen(this.#layer.getContext("2d"), palette, font);
    pen.context.setTransform(density.pixels, 0, 0, density.pixels, -room.x * density.pixels, -room.y * density.pixels);
    const isNear = (spot) => Math.abs(this.#onCanvas(spot)[0] - room.x - room.width / 2) < room.width / 2 + spot.width;
    const spots = this.#shownSpots.filter((spot) => isNear(spot) || (spot.parent && isNear(spot.parent)));
    this.#drawEdges(
      pen,
      moment,
      spots.filter((spot) => spot.parent),
    );
    if (selected > 0 && moment.visits[selected]) {
      for (const node of moment.bestLineFrom(selected))
        this.#edge(pen, node, { stroke: palette.danger, width: 2.2, dashed: true });
    }
    this.#hasCutTexts = false;
    for (const spot of spots) this.#drawNode(pen, moment, spot);

    pen.box(room.x, room.y, GUTTER - 6, room.height, { fill: palette.page });
    for (const row of this.layout.rows.slice(1).filter(([spot]) => !spot.isSkipped)) {
      // With dice or extra turns, a row may hold both players' moves.
      const [spot, viewpoints] = [row[0], new Set(row.map(({ node }) => moment.viewpointOf(node)))];
      const y = this.#onCanvas(spot)[1] - spot.size / 2;
      pen.text("Q for", room.x + 2, y + 6, { size: 11, colour: palette.soft, align: "left" });
      const whose = viewpoints.size > 1 ? "mixed" : shortened(moment.viewpointOf(spot.node), 7);
      pen.text(whose, room.x + 2, y + 19, { size: 12, weight: 650, align: "left", fit: GUTTER - 5 });
    }
    const key = [
      moment.nodes.inherited[0] && "green rim: reused",
      moment.facts.puct && "edge width: prior",
      moment.nodes.isChance.includes(1) && "circle: chance node",
      this.#hasCutTexts && "nodes show part of the board",
    ];
    const clearsRoot = (words) => words && 5.6 * words.length < (room.width - GUTTER) / 2 - 40;
    key.filter(clearsRoot).forEach((words, at) => {
      const [right, y, width] = [room.x + room.width, room.y + 9 + 14 * at, 5.6 * words.length + 6];
      pen.text(words, right - 2, y, { size: 12, colour: palette.soft, align: "right", fit: width - 4 });
    });
    if (this.#skipped.count) this.#drawSkipped(pen);
    const below = this.layout.rows.filter(([spot]) => this.#onCanvas(spot)[1] > room.y + room.height).length;
    if (below) {
      const [right, bottom] = [room.x + room.width, room.y + room.height];
      const style = { size: 12, colour: palette.soft, align: "right", fit: 126 };
      pen.box(right - 132, bottom - 17, 132, 17, { fill: palette.page });
      pen.text(`${below} deeper: drag to see ↓`, right - 2, bottom - 8, style);
    }
  }

  #drawSkipped(pen) {
    const [{ room }, { palette }, { count, y }] = [this, pen, this.#skipped];
    const [words, level] = [`${counted(count, "level")} hidden`, room.y + y];
    const ends = [room.x + 2, room.x + room.width].map((x) => [x, level]);
    pen.path(ends, { stroke: palette.soft, dashed: true, alpha: 0.6 });
    pen.box(room.x, level - 7, 92, 14, { fill: palette.page });
    pen.text(words, room.x + 2, level, { size: 12, colour: palette.soft, align: "left", fit: 86 });
  }

  #drawEdges(pen, moment, spots) {
    const { palette } = pen;
    const thin = { stroke: palette.soft, width: 0.7, alpha: 0.45 };
    const isUnjudged = (node) => moment.phase === EXPANSION && moment.nodes.parent[node] === moment.leaf;
    const byPrior = (node) => 0.7 + 8 * (isUnjudged(node) ? 0 : moment.nodes.prior[node]);
    if (moment.facts.puct)
      for (const { node } of spots)
        this.#edge(pen, node, { stroke: palette.imagined, width: byPrior(node), alpha: 0.5 });
    else {
      pen.context.beginPath();
      for (const spot of spots) this.#traceEdge(pen, spot);
      pen.paint(thin);
    }
    for (const node of moment.bestLine.slice(1)) this.#edge(pen, node, { stroke: palette.ink, width: 2.2 });
  }

  #isNamed(spot) {
    return this.#hasNames && spot.size >= SMALLEST_BOARD;
  }

  #traceEdge({ context }, spot) {
    let { parent } = spot;
    while (spot.isFeatured && parent.isSkipped) parent = parent.parent; // a featured line is never broken
    const [[fromX, parentY], [toX, y]] = [this.#onCanvas(parent), this.#onCanvas(spot)];
    const gap = parent.label && parent.label !== "beside" ? 4 : 0; // a thick edge would touch the label
    const fromY = parentY - parent.size / 2 + heightOf(parent) + gap;
    const [bendY, toY] = [
      Math.max(parentY + parent.rowBottom - parent.y, fromY),
      y - spot.size / 2 - (this.#isNamed(spot) ? NAME_HEIGHT : 0),
    ];
    context.moveTo(fromX, fromY);
    context.lineTo(fromX, bendY);
    context.bezierCurveTo(fromX, (bendY + toY) / 2, toX, (bendY + toY) / 2, toX, toY);
  }

  #edge(pen, node, style) {
    const spot = this.layout.spots.get(node);
    if (!spot?.parent || spot.isSkipped) return;
    pen.context.beginPath();
    this.#traceEdge(pen, spot);
    pen.paint(style);
  }

  #ring(pen, node, style, margin = 2.5) {
    const spot = this.layout.spots.get(node);
    if (!spot || spot.isSkipped) return;
    const [[x, y], side] = [this.#onCanvas(spot), spot.size + 2 * margin];
    pen.box(x - spot.width / 2 - margin, y - side / 2, spot.width + 2 * margin, side, {
      radius: Math.min(side / 4, 8),
      ...style,
    });
  }

  #drawNode(pen, moment, spot) {
    const { palette } = pen;
    const { node, size } = spot;
    const [x, y] = this.#onCanvas(spot);
    const hasValue = node > 0 && moment.visits[node] > 0;
    const fill = hasValue ? palette.shade(moment.level(moment.value[node])).fill : palette.fog;
    const isChance = moment.nodes.isChance[node];
    const rim = moment.nodes.inherited[node]
      ? { stroke: palette.real, width: 2 }
      : { stroke: palette.soft, width: 0.6 };
    pen.box(x - spot.width / 2, y - size / 2, spot.width, size, {
      fill,
      ...rim,
      radius: isChance ? size / 2 : Math.min(size / 4, 6),
    });
    if (moment.names) this.#drawTexts(pen, moment, spot);
    else if (isChance) {
      const colour = palette.shade(moment.level(moment.value[node])).text;
      if (size >= 14)
        pen.text(GLYPHS[moment.facts.moveNames[moment.nodes.move[node]]], x, y, {
          size: size / 2,
          weight: 700,
          colour,
        });
    } else this.drawFace(pen, moment, spot, x, y);
    if (spot.label && (moment.visits[node] || node !== moment.leaf)) {
      const isBeside = spot.label === "beside";
      const [labelX, labelY] = isBeside ? [x + spot.width / 2 + 6, y + 2] : [x, y + size / 2 + 11];
      const style = {
        size: 11,
        halo: palette.page,
        align: isBeside ? "left" : "center",
        fit: isBeside ? LABEL_WIDTH - 4 : spot.width + 4,
      };
      pen.text(`N ${short(moment.visits[node])}`, labelX, labelY, { ...style, weight: 650 });
      if (hasValue)
        pen.text(
          `Q ${hasOwnScale(moment.facts) ? figures(moment.value[node], 2) : fixed(moment.value[node], 2, "+")}`,
          labelX,
          labelY + 11,
          { ...style, colour: palette.soft },
        );
    }
    if (spot.foldedVisits > 0) {
      const top = y - size / 2 + heightOf(spot) + 1.5;
      const reach = Math.min(size / 2, 4);
      pen.path(
        [
          [x, top],
          [x + reach, top + 1.5 * reach],
          [x - reach, top + 1.5 * reach],
        ],
        { fill: palette.soft, alpha: 0.7 },
      );
    }
  }

  /** What a node shows within its rim. */
  drawFace(pen, moment, { node, size }, x, y) {
    if (size < SMALLEST_BOARD) return;
    const inner = size - (size >= 36 ? 8 : 6);
    const frame = boardFrame(moment.facts, moment.board(node), x - inner / 2, y - inner / 2, inner);
    drawBoard(pen, moment.facts, moment.board(node), frame, { before: moment.board(moment.nodes.parent[node]) });
  }

  /** In a user's game: the position's text within the node, and the move's name above it. */
  #drawTexts(pen, moment, spot) {
    const [{ node, size }, [x, y]] = [spot, this.#onCanvas(spot)];
    if (!this.#isNamed(spot)) return;
    const inner = moment.nodes.isChance[node] ? 0.68 * size : size - (size >= 36 ? 8 : 6);
    const { text, before, isCut } = legiblePart(moment.board(node), moment.board(moment.nodes.parent[node]), inner);
    drawBoard(pen, moment.facts, text, boardFrame(moment.facts, text, x - inner / 2, y - inner / 2, inner), { before });
    this.#hasCutTexts ||= isCut;
    this.#drawName(pen, moment, spot);
  }

  #drawName(pen, moment, spot) {
    const [{ node, size }, [x, y]] = [spot, this.#onCanvas(spot)];
    const name = shortened(textsIn(moment.names)[node], (size + 4) / (0.46 * NAME_FONT));
    pen.text(name, x, y - size / 2 - 10, { size: NAME_FONT, weight: 650, halo: pen.palette.page, fit: size + 4 });
  }

  #drawIteration(pen, moment, lit) {
    const { palette } = pen;
    const { phase, path, leaf } = moment;
    if (!path.length) return;
    const colour = palette[PHASES[phase ?? BACKUP]];
    const mark = (node, stroke) => this.#ring(pen, node, { stroke, width: 2.5 });
    if (phase === null || phase === BACKUP) {
      for (const { node, gain } of moment.gains.slice(-lit)) {
        this.#edge(pen, node, { stroke: colour, width: 3 });
        mark(node, colour);
        if (node > 0 && phase === BACKUP)
          this.#badge(pen, node, (gain > 0 ? "+" : "") + figures(gain, 2), palette.shade(moment.level(gain)));
      }
      return;
    }
    const chosen = path.slice(0, phase === SELECTION ? lit : path.length - moment.grew);
    chosen.forEach((node, depth) => {
      if (phase === SELECTION && depth > 0) {
        for (const rival of moment.choices[depth - 1] ?? [])
          this.#edge(pen, rival.node, { stroke: colour, width: 1, alpha: 0.6 });
      }
      this.#edge(pen, node, { stroke: palette.selection, width: 3.5 });
      mark(node, palette.selection);
    });
    if (phase !== SELECTION && moment.grew) {
      this.#edge(pen, leaf, { stroke: palette.expansion, width: 3.5 });
      mark(leaf, palette.expansion);
      if (phase === EXPANSION && (moment.facts.puct || moment.expandsToLeaf))
        this.#badge(pen, leaf, "new", { fill: palette.expansion, text: palette.page });
    }
    if (phase === SIMULATION && (moment.rollout.length || moment.evaluation || isEstimated(moment))) {
      this.#ring(pen, leaf, { stroke: colour, width: 2.5, dashed: true }, 6.5);
      this.#badge(
        pen,
        leaf,
        moment.own.evaluator ? "evaluator" : moment.facts.puct?.valueWeight ? "network" : "rollout",
        {
          fill: colour,
          text: palette.page,
        },
      );
    }
  }

  #badge(pen, node, words, { fill, text }) {
    const spot = this.layout.spots.get(node);
    if (!spot || spot.isSkipped) return;
    const [[x, y], width] = [this.#onCanvas(spot), 14 + 5.5 * words.length];
    const [left, top] = [
      Math.min(x + spot.width / 2 - 12, this.room.x + this.room.width - width - 1),
      y - spot.size / 2 - (this.#hasNames ? 2 : 11),
    ];
    pen.box(left, top, width, 18, { fill, stroke: pen.palette.ink, width: 0.8, radius: 9 });
    pen.text(words, left + width / 2, top + 9.5, { size: 12, weight: 700, colour: text });
  }
}
