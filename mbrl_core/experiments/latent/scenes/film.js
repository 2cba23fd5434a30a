// The film strip: real frames, and the model's.
import { range } from "../../../player/js/numbers.js";

/** The table and frame number for each row of the film strip at this step: real, filtered, and any rollouts. */
export function framesAt({ facts: { close, rollouts }, tables }, step) {
  const imagined = range(step > close ? rollouts : 0).map((at) => [tables.rollouts, (step - close) * rollouts + at]);
  return [[tables.real, step], [tables.redrawn, step], ...imagined];
}
