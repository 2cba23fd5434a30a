// The maps that a control run's phase portraits can show.
import { clamp } from "../../../player/js/numbers.js";
import { byteShare, returnText } from "../../shared/control/scenes/portrait.js";

const [FAINTEST, STRONGEST] = [-1.5, 0.5]; // powers of ten, of a typical step's size
const [UNKNOWN, VALUED] = [-0.7, 0.68]; // the strongest shades
const NO_MODEL = "It comes with the first model";

export function noveltyMap({ tables, noveltyNumber }) {
  const map = { title: "Novelty", shade: UNKNOWN, ends: ["0", "1"], share: byteShare };
  return noveltyNumber < 0
    ? { ...map, words: [NO_MODEL] }
    : { ...map, column: tables.novelty.level, number: noveltyNumber };
}

export function errorMap({ facts, tables, behind }, name) {
  const [title, number] = [name === "epistemic" ? "Disagreement" : "True error", facts.maps.indexOf(behind)];
  const share = (size) => clamp((Math.log10(size || 1e-9) - FAINTEST) / (STRONGEST - FAINTEST), 0, 1);
  const map = { title, shade: UNKNOWN, ends: ["3%", "300%"], share, unit: "100% is a typical step" };
  return number < 0 ? { ...map, words: [NO_MODEL] } : { ...map, column: tables.maps[name], number };
}

export function valueMap({ facts, tables, search, sweep, isAimless }) {
  const title = search?.isExploring ? "V of novelty" : "Terminal value V";
  const number = sweep?.map ?? search?.valueMap ?? null;
  if (number === null) return { title, words: [facts.realSteps ? NO_MODEL : "It is being learned"] };
  const { low, high, isFlat } = facts.valueMaps[number];
  if (isFlat) return { title, words: [`V is ${returnText(low)} everywhere`, isAimless && "Nothing to aim for"] };
  const ends = [low, high].map(returnText);
  return { title, shade: VALUED, ends, share: byteShare, column: tables.values.level, number };
}
