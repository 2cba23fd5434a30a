// The model as a diagram, with what each part holds at this step.
import { drawPart } from "../../../player/js/drawing/diagram.js";
import { clamp, figures, fixed } from "../../../player/js/numbers.js";
import { framesAt } from "./film.js";
import { SIDE, drawFrame, imaginedRim, realRim } from "../../shared/control/scenes/frames.js";

function drawState(pen, values, reach, { x, y, width, height }, colour) {
  const [stride, middle] = [(width - 24) / values.length, y + 48 + (height - 56) / 2];
  pen.box(x + 10, middle, width - 20, 1, { fill: pen.palette.rule });
  values.forEach((value, at) =>
    pen.box(x + 12 + (at + 0.15) * stride, middle, 0.7 * stride, (-(height - 56) / 2) * clamp(value / reach, -1, 1), {
      fill: pen.palette[colour],
    }),
  );
}

/** Six boxes, in one row or in three. Returns the height used. */
export function drawModel(pen, { facts, tables }, step, width, isStacked) {
  const { palette } = pen;
  const { close, latents, reach, losses } = facts;
  const isOpenLoop = step > close;
  const stateIn = (column, row) => column.subarray(row * latents, (row + 1) * latents);
  const state = isOpenLoop ? stateIn(tables.rollout.state, step - close) : stateIn(tables.beliefs.mean, step);
  const [gap, height] = isStacked ? [24, 124] : [26, 138];
  const wide = isStacked ? (width - 4 - gap) / 2 : (width - 4 - 5 * gap) / 6;
  const cells = isStacked
    ? [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
        [1, 2],
        [0, 2],
      ]
    : [0, 1, 2, 3, 4, 5].map((at) => [at, 0]);
  const [frame, encoder, belief, dynamics, decoder, reward] = cells.map(([column, row]) => ({
    x: 2 + column * (wide + gap),
    y: 22 + row * (height + gap),
    width: wide,
    height,
  }));
  const [seeing, own] = [isOpenLoop ? null : "real", isOpenLoop ? "imagined" : "accent"];
  const picture = (box, table, number, rim) =>
    drawFrame(pen, table, number, box.x + (box.width - (box.height - 56)) / 2, box.y + 48, box.height - 56, rim);
  const large = (box, words, down, colour = "ink") =>
    pen.text(words, box.x + box.width / 2, box.y + down, {
      size: 17,
      weight: 650,
      colour: palette[colour],
      fit: box.width - 8,
    });
  const small = (box, words, down) =>
    pen.text(words, box.x + box.width / 2, box.y + down, { size: 12.5, colour: palette.soft, fit: box.width - 8 });
  const lossLine = (words, name) => [losses ? `${words} loss ${figures(losses[name], 2)}` : "untrained"];
  drawPart(pen, frame, "Frame o", [`${(SIDE * SIDE).toLocaleString("en-US")} numbers`], seeing);
  picture(frame, tables.real, step, realRim(pen));
  if (isOpenLoop) {
    pen.box(frame.x + 6, frame.y + 44, frame.width - 12, frame.height - 48, { fill: palette.panel, alpha: 0.8 });
    large(frame, "not shown", (frame.height + 44) / 2, "soft");
  }
  drawPart(pen, encoder, "Encoder", lossLine("KL", "kl"), seeing);
  const task = isOpenLoop
    ? ["has no frame,", "so the prior stands"]
    : step
      ? ["corrects the prior", "with the frame, by"]
      : ["has only the frame,", "and no prediction yet"];
  task.forEach((words, at) => small(encoder, words, 62 + 16 * at));
  if (step && !isOpenLoop) large(encoder, fixed(tables.filtered.correction[step]), 102, "real");
  drawPart(
    pen,
    belief,
    isOpenLoop ? "Rollout 1's state s" : "Belief s",
    [`${latents} number${latents > 1 ? "s" : ""}`],
    own,
  );
  drawState(pen, state, reach, belief, own);
  drawPart(pen, dynamics, "Dynamics p(s′|s,a)", lossLine("multi-step", "multi_step"), step ? "imagined" : null);
  if (step) drawState(pen, isOpenLoop ? state : stateIn(tables.beliefs.prior, step), reach, dynamics, "imagined");
  drawPart(pen, decoder, "Decoder p(o|s)", lossLine("frame", "reconstruction"), own);
  const [, filtered, imagined] = framesAt({ facts, tables }, step);
  picture(decoder, ...(imagined ?? filtered), imagined ? imaginedRim(pen) : { stroke: palette.accent });
  drawPart(pen, reward, "Reward p(r|s,a)", lossLine("reward", "reward"), own);
  if (step < tables.steps.length) {
    large(reward, fixed(isOpenLoop ? tables.rolloutSteps.reward[step - close] : tables.steps.believed[step]), 72, own);
    small(reward, `really ${fixed(tables.steps.reward[step])}`, 96);
  }

  const style = (colour) => ({ stroke: palette[colour ?? "rule"], width: 2 });
  const link = (from, to, colour, shift = 0) => {
    const side = (box, other) =>
      box.y === other.y
        ? [box.x + box.width * (other.x > box.x), box.y + box.height / 2 + shift]
        : [box.x + box.width / 2, box.y + box.height * (other.y > box.y)];
    pen.arrow(side(from, to), side(to, from), style(colour));
  };
  link(frame, encoder, seeing);
  link(encoder, belief, seeing);
  link(belief, dynamics, "imagined", -10);
  link(dynamics, belief, "imagined", 10);
  if (isStacked) {
    link(belief, decoder, own);
    pen.arrow([belief.x + 4, belief.y + height], [reward.x + wide - 2, reward.y + 2], style(own));
  } else {
    const top = (box) => [box.x + box.width / 2, box.y];
    pen.path([top(belief), [top(belief)[0], 5], [top(reward)[0], 5]], style(own));
    for (const box of [decoder, reward]) pen.arrow([top(box)[0], 5], top(box), style(own));
  }
  return reward.y + height;
}
