// Where each node goes. Every depth is a row, laid out on its own so that it can use the whole width.
// Nodes on a featured line always get a full board. The rest share what is left by their visits, and those
// that would be too small to see are folded into their parent. Nodes in a row never overlap.
import { clamp } from "../numbers.js";

export const [SMALLEST_BOARD, LABELLED_BOARD] = [26, 36];
const [FEATURED, LARGEST, SMALLEST] = [48, 70, 4];
const LABEL_HEIGHT = 26;

const roomFor = (size) => size + clamp(size / 6, 1.5, 8);

/** Sizes for one row's nodes, given most important first. Those that do not fit get none. */
function sizesInRow(moment, row, featured, width) {
  const share = (node) => moment.visits[node] / Math.max(moment.visits[0], 1);
  const largest = (node) => LABELLED_BOARD + 8 + (LARGEST - LABELLED_BOARD - 8) * Math.sqrt(share(node));
  const smallest = (node) => (featured.has(node) ? FEATURED : SMALLEST);
  let spare = width;
  const kept = row.filter((node) => (spare -= roomFor(smallest(node))) >= 0 || featured.has(node));
  const sizeAt = (scale, node) => Math.max(Math.min(scale * (moment.visits[node] || 1) ** 0.35, largest(node)), smallest(node));
  let [low, high] = [0, LARGEST];
  for (let round = 0; round < 12; round++) {
    const scale = (low + high) / 2;
    if (kept.reduce((total, node) => total + roomFor(sizeAt(scale, node)), 0) <= width) low = scale;
    else high = scale;
  }
  return new Map(kept.map((node) => [node, Math.floor(sizeAt(low, node) * 2) / 2]));
}

/** Puts each node as near below its parent as order and room allow, by pooling neighbours that collide. */
function spread(row, width) {
  const pools = [];
  const used = row.reduce((total, spot) => total + roomFor(spot.size), 0);
  const stretch = clamp((0.9 * width) / used, 1, row[0].depth === 1 ? 2.4 : 1.15);
  for (const spot of row) {
    const room = roomFor(spot.size) * stretch;
    let pool = { spots: [spot], width: room, sum: spot.parent.x - room / 2 };
    const leftOf = (group) => clamp(group.sum / group.spots.length, 0, Math.max(width - group.width, 0));
    while (pools.length && pools.at(-1).left + pools.at(-1).width > leftOf(pool)) {
      const last = pools.pop();
      const sum = last.sum + pool.sum - last.width * pool.spots.length;
      last.spots.push(...pool.spots);
      pool = { spots: last.spots, width: last.width + pool.width, sum };
    }
    pools.push({ ...pool, left: leftOf(pool) });
  }
  for (let { left, spots } of pools) {
    for (const spot of spots) {
      spot.x = left + (roomFor(spot.size) * stretch) / 2;
      left += roomFor(spot.size) * stretch;
    }
  }
}

function stack(rows, height) {
  const sizes = rows.map((row) => Math.max(...row.map((spot) => spot.size)));
  const tall = sizes.map((size) => size + (size >= LABELLED_BOARD ? LABEL_HEIGHT : 0));
  const gap = clamp((height - tall.reduce((total, each) => total + each, 8)) / Math.max(rows.length - 1, 1), 14, 70);
  let top = 6;
  rows.forEach((row, depth) => {
    for (const spot of row) Object.assign(spot, { y: top + spot.size / 2, rowBottom: top + tall[depth] });
    top += tall[depth] + gap;
  });
  return top - gap;
}

/** Returns the rows of spots, each spot by its node, and the height of it all. */
export function layOutTree(moment, featured, folded, width, height) {
  const root = { node: 0, depth: 0, x: width / 2, size: FEATURED + 6 };
  const rows = [[root]];
  for (let depth = 1; ; depth++) {
    const parents = rows.at(-1);
    const families = parents.map((parent) => moment.childrenOf(parent.node));
    const open = families.flatMap((children, at) => children.filter((node) => featured.has(node) || !folded.has(moment.nodes.id[parents[at].node])));
    const rank = (node) => 2 * featured.has(node) + featured.has(moment.nodes.parent[node]);
    const sizes = sizesInRow(moment, open.sort((a, b) => rank(b) - rank(a) || moment.visits[b] - moment.visits[a]), featured, width);
    const row = parents.flatMap((parent, at) => {
      const shown = families[at].filter((node) => sizes.has(node));
      // A node's first visit is its own; each later one went to a child, drawn or not.
      const accounted = shown.reduce((total, node) => total + moment.visits[node], parent.node ? 1 : 0);
      parent.hasMore = moment.nodes.player[parent.node] < 3 && accounted < moment.visits[parent.node];
      return shown.map((node) => ({ node, depth, parent, size: sizes.get(node) }));
    });
    if (!row.length) break;
    spread(row, width);
    rows.push(row);
  }
  return { rows, spots: new Map(rows.flat().map((spot) => [spot.node, spot])), height: stack(rows, height) };
}
