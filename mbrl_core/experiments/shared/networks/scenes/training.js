// The parts of a picture of self-play: its loop, a generation's first games, and meters.
import { drawPart } from "../../../../player/js/drawing/diagram.js";
import { percent } from "../../../../player/js/numbers.js";
import { PLAYER_NAMES, boardFrame, drawBoard } from "../../search/scenes/board.js";

/**
 * Each part is { title, lines, isLit, isEntered }, and `back` is the arrow from the last to the first, as
 * { words, isLit }. Whatever is lit has the `colour`. Returns where the room below it begins.
 */
export function drawTrainingLoop(pen, width, isStacked, parts, back, colour) {
  const gap = isStacked ? 18 : 30;
  const size = isStacked
    ? { width: width - 44, height: 64 }
    : { width: (width - 4 + gap) / parts.length - gap, height: 68 };
  const boxes = parts.map((_, at) => ({
    ...size,
    x: isStacked ? 2 : 2 + at * (size.width + gap),
    y: isStacked ? 2 + at * (size.height + gap) : 10,
  }));
  const edge = (box, side) =>
    isStacked ? [box.x + box.width / 2, box.y + side * box.height] : [box.x + side * box.width, box.y + box.height / 2];
  const style = (isLit) => ({ stroke: pen.palette[isLit ? colour : "soft"], width: isLit ? 2.5 : 1.2 });
  parts.forEach(({ title, lines, isLit, isEntered }, at) => {
    drawPart(pen, boxes[at], title, lines, isLit ? colour : null);
    if (at) pen.arrow(edge(boxes[at - 1], 1), edge(boxes[at], 0), style(isEntered));
  });
  const outer = (box, reach) =>
    isStacked
      ? [box.x + box.width + reach, box.y + box.height / 2]
      : [box.x + box.width / 2, box.y + box.height + reach];
  const [first, last, line] = [boxes[0], boxes.at(-1), style(back.isLit)];
  pen.path([outer(last, 0), outer(last, 28), outer(first, 28)], line);
  pen.arrow(outer(first, 28), outer(first, 1), line);
  if (!isStacked) pen.text(back.words, width / 2, outer(first, 18)[1], { size: 12.5, colour: line.stroke });
  return isStacked ? last.y + size.height + 26 : outer(first, 66)[1];
}

/** The first games of generation `step`, each played out as far as `progress`. */
export function drawSampleGames(pen, room, { facts, tables }, step, progress) {
  const samples = facts.log[step - 1]?.samples ?? [];
  const [cells, size] = [facts.shape[0] * facts.shape[1], Math.min((room.width - 28) / 3, room.height - 44)];
  const [title, tall] = [`The first games of generation ${step}`, (size * facts.shape[0]) / facts.shape[1]];
  pen.text(samples.length ? title : "No games yet", room.x, room.y, { size: 14, weight: 650, align: "left" });
  for (const at of samples.length ? [] : [0, 1, 2])
    pen.box(room.x + at * (size + 14), room.y + 14, size, tall, { stroke: pen.palette.rule, dashed: true, radius: 6 });
  samples.forEach(({ first, length, reward }, at) => {
    const board = (moves) => tables.boards.stone.subarray((first + moves) * cells, (first + moves + 1) * cells);
    const [played, order] = [Math.ceil(progress * length), []];
    for (let move = 1; move <= played; move++)
      board(move).forEach((stone, cell) => stone !== board(move - 1)[cell] && (order[cell] = move));
    const frame = boardFrame(facts, board(0), room.x + at * (size + 14), room.y + 14, size, tall);
    drawBoard(pen, facts, board(played), frame, { order, isReal: true });
    pen.box(frame.x, frame.y, frame.width, frame.height, { stroke: pen.palette.soft, radius: 6 });
    const words =
      played < length ? `move ${played}` : reward ? `${PLAYER_NAMES[facts.game][reward > 0 ? 0 : 1]} won` : "a draw";
    pen.text(words, frame.x + frame.width / 2, frame.y + frame.height + 13, { colour: pen.palette.soft });
  });
}

export function drawMeter(pen, x, top, width, words, share, colour) {
  const { palette } = pen;
  pen.text(words, x, top, { align: "left", colour: palette.soft, fit: width - 50 });
  pen.text(percent(share, 1), x + width, top, { align: "right", weight: 650 });
  pen.box(x, top + 10, width, 12, { fill: palette.panel, stroke: palette.rule, radius: 3 });
  pen.box(x, top + 10, width * share, 12, { fill: palette[colour], radius: 3 });
}
