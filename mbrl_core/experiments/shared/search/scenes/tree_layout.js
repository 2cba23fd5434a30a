// Where each node goes. Every depth is a row, laid out on its own so that it can use the whole width.
// Nodes on a featured line always get a full board, and their children are always offered a place. Of the
// rest only the most visited are shown; the others are folded into their parent. Nodes never overlap.
import { clamp } from "../../../../player/js/numbers.js";

export const SMALLEST_BOARD = 26;
export const [LABEL_HEIGHT, LABEL_WIDTH] = [26, 46];
const [FEATURED, LABELLED, LARGEST, SMALLEST] = [48, 36, 70, 7];
const SKIP_HEIGHT = 20;
const PIXELS_A_NODE = 7; // of the width, for choosing how many nodes to show

const roomFor = ({ size, width, label }) => width + clamp(size / 6, 2, 8) + (label === "beside" ? LABEL_WIDTH : 0);

/** Sizes one row's spots, given most important first, and returns those that fit. */
function fitRow(moment, row, width, zoom, isShort) {
  const total = moment.visits[0] + 1;
  const visits = (spot) => moment.visits[spot.node] || 1;
  const resize = (spot, scale) => {
    const largest = Math.max(
      LARGEST * Math.min((visits(spot) * zoom ** 2) / total, 1) ** 0.21,
      spot.depth === 1 ? 40 : 0,
    );
    const size = Math.min(
      scale * visits(spot) ** (spot.depth === 1 ? 0.1 : 0.3),
      largest,
      isShort ? FEATURED : LARGEST,
    );
    Object.assign(spot, moment.shapeOf(spot.node, Math.floor(Math.max(size, spot.isFeatured ? FEATURED : SMALLEST))));
    return roomFor(spot);
  };
  let spare = width;
  const kept = row.filter((spot) => (spare -= resize(spot, 0)) >= 0 || spot.isFeatured);
  let [low, high] = [0, LARGEST];
  for (let round = 0; round < 12; round++) {
    const scale = (low + high) / 2;
    if (kept.reduce((used, spot) => used + resize(spot, scale), 0) <= width) low = scale;
    else high = scale;
  }
  for (const spot of kept) resize(spot, low);
  return new Set(kept);
}

/** Puts each node as near below its parent as order and room allow, by pooling neighbours that collide. */
function spread(row, width) {
  const pools = [];
  const used = row.reduce((total, spot) => total + roomFor(spot), 0);
  const stretch = clamp((0.95 * width) / used, 1, row[0].depth === 1 ? 2.4 : 1.15);
  const leftOf = (pool) => clamp(pool.sum / pool.spots.length, 0, Math.max(width - pool.width, 0));
  const middleOf = (spot) => (roomFor(spot) * stretch - (spot.label === "beside" ? LABEL_WIDTH : 0)) / 2;
  for (const spot of row) {
    let pool = { spots: [spot], width: roomFor(spot) * stretch, sum: spot.parent.x - middleOf(spot) };
    while (pools.length && leftOf(pools.at(-1)) + pools.at(-1).width > leftOf(pool)) {
      const last = pools.pop();
      const sum = last.sum + pool.sum - last.width * pool.spots.length;
      pool = { spots: [...last.spots, ...pool.spots], width: last.width + pool.width, sum };
    }
    pools.push(pool);
  }
  for (const pool of pools) {
    let left = leftOf(pool);
    for (const spot of pool.spots) {
      spot.x = left + middleOf(spot);
      left += roomFor(spot) * stretch;
    }
  }
}

export const heightOf = (spot) => spot.size + (spot.label === "below" ? LABEL_HEIGHT : 0);

function stack(rows, height, leastGap) {
  const tall = rows.map((row) => Math.max(...row.map(heightOf)));
  const gap = clamp(
    (height - tall.reduce((total, each) => total + each, 14)) / Math.max(rows.length - 1, 1),
    leastGap,
    70,
  );
  let top = 7;
  rows.forEach((row, depth) => {
    for (const spot of row) Object.assign(spot, { y: top + spot.size / 2, rowBottom: top + tall[depth] });
    top += tall[depth] + gap;
  });
  return top - gap + 7;
}

/** `lines` are the featured ones. Returns the rows of spots, each spot by its node, and the whole height. */
export function layOutTree(moment, lines, folded, width, height, zoom) {
  const featured = new Set(lines.flat());
  const tooFew = moment.visits.toSorted().at(-1 - Math.round(width / PIXELS_A_NODE)) ?? 0;
  const isShort = Math.max(...lines.map((line) => line.length)) * (FEATURED + LABEL_HEIGHT + 24) > height;
  const rows = [
    [{ node: 0, depth: 0, x: width / 2, ...moment.shapeOf(0, FEATURED + 4), label: "beside", isFeatured: true }],
  ];
  for (let depth = 1; ; depth++) {
    const labelsBeside = isShort && depth > 1;
    const offered = rows.at(-1).flatMap((parent) => {
      const isOpen = (node) =>
        !folded.has(moment.nodes.id[parent.node]) && (parent.isFeatured || moment.visits[node] > tooFew);
      return moment
        .childrenOf(parent.node)
        .filter((node) => featured.has(node) || isOpen(node))
        .map((node) => {
          const isFeatured = featured.has(node);
          return { node, depth, parent, isFeatured, label: isFeatured && labelsBeside ? "beside" : null };
        });
    });
    const rank = (spot) => 2 * spot.isFeatured + spot.parent.isFeatured;
    const byImportance = offered.toSorted((a, b) => rank(b) - rank(a) || moment.visits[b.node] - moment.visits[a.node]);
    const kept = fitRow(moment, byImportance, width, zoom, isShort && zoom === 1);
    const row = offered.filter((spot) => kept.has(spot));
    // Each visit that is not a node's own went to a child, which is either shown or folded.
    for (const parent of rows.at(-1)) parent.foldedVisits = moment.visits[parent.node] - moment.ownVisits(parent.node);
    for (const spot of row) {
      spot.parent.foldedVisits -= moment.visits[spot.node];
      if (!labelsBeside && spot.size >= LABELLED) spot.label = "below";
    }
    if (!row.length) break;
    spread(row, width);
    rows.push(row);
  }
  return {
    rows,
    spots: new Map(rows.flat().map((spot) => [spot.node, spot])),
    height: stack(rows, height, moment.names ? 28 : 13),
  };
}

/**
 * A tree that is too tall keeps its root in view, and skips the rows just under it: as many as scroll it by `pan`, or,
 * if that is null, as few as bring `target` into view. Skipped spots shrink to points on one level.
 * Returns how far the rest has risen, how many rows are skipped, and that level.
 */
export function skipRows({ rows, height: whole }, height, target, pan) {
  const topOf = ([spot]) => spot.y - spot.size / 2;
  // The root's moves stay too, if that leaves room for one more row.
  const kept = rows[2] && topOf(rows[2]) + SKIP_HEIGHT + FEATURED + LABEL_HEIGHT + 7 > height ? 1 : 2;
  const rises = rows.slice(kept).map((row, count) => count && topOf(row) - topOf(rows[kept]) - SKIP_HEIGHT);
  const enough = (bottom) => rises.findIndex((rise, at) => bottom - rise <= height || at === rises.length - 1);
  const nearest = rises.findLastIndex((rise, at) => !at || pan > (rise + rises[at - 1]) / 2);
  const count =
    pan === null ? Math.min(enough(target.rowBottom + 7), target.depth - kept) : Math.min(nearest, enough(whole));
  if (count <= 0) return { rise: 0, count: 0 };
  const [y, rise] = [rows[kept - 1][0].rowBottom + 14, rises[count]];
  rows.slice(kept).forEach((row, at) => {
    for (const spot of row)
      Object.assign(
        spot,
        at < count
          ? { y, rowBottom: y, size: 0, label: null, isSkipped: true }
          : { y: spot.y - rise, rowBottom: spot.rowBottom - rise },
      );
  });
  return { rise, count, y };
}
