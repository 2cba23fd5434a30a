// A board that shows a share for each move: a prior, or the search's visits.
import { percent } from "../../../../player/js/numbers.js";
import { drawPosition } from "../../search/scenes/position.js";

/** The same share has the same shade on every board, so that boards can be compared. */
export function drawShares(pen, facts, position, frame, shares, chosen, before) {
  const heat = (move) => {
    const share = shares[move] ?? 0;
    return {
      level: Math.sqrt(share),
      text: share < 0.005 ? (share && facts.game !== "go" ? "<1" : "") : String(Math.round(100 * share)),
    };
  };
  drawPosition(pen, facts, position, frame, heat, chosen, before);
}

/** A pass has no place on the board. */
export const passWords = (facts, shares) =>
  facts.game === "go" && shares[facts.cellMoves.length] >= 0.005
    ? `pass ${percent(shares[facts.cellMoves.length])}`
    : "";

export const favouriteOf = (legal, shares) =>
  legal.reduce((a, b) => ((shares[b] ?? 0) > (shares[a] ?? 0) ? b : a), legal[0]);
