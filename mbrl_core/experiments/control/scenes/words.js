// What is said about a control run's moment.
import { element, tinted } from "../../../player/js/dom.js";
import { tex } from "../../../player/js/formulas.js";
import { counted, figures, whole } from "../../../player/js/numbers.js";
import { formula } from "../../../player/js/drawing/panels.js";
import { returnText } from "../../shared/control/scenes/portrait.js";

const scoreText = (score) => (score === null ? "diverged" : returnText(score));

/** A line of the algorithm's box. Python words it, and the formula that ends it is typeset here. */
export function withFormula(id, words, { isRewardGiven, hasValue }) {
  const ending = {
    fit: isRewardGiven ? tex`\hat f(s,a) \approx s' - s` : tex`\hat f(s,a) \approx (s' - s, r)`,
    plan: hasValue ? tex`\sum_t \gamma^t r_t + \gamma^H V(s_H)` : tex`\sum_t r_t`,
  }[id];
  return ending ? [words, " ", ending] : words;
}

export function planWords({ facts, step, search, behind, actionWords, episode }) {
  const model = facts.realSteps ? `the model of ${counted(search.behind, "real step")}` : "the true equations";
  const rest = episode.last === step ? "" : " The rest is planned again.";
  if (facts.replans) return `the ${facts.horizon}-step plan chosen with ${model} begins with ${actionWords}.${rest}`;
  const newer = behind > search.behind ? ` The newer model, of ${whole(behind)}, has made no plan.` : "";
  return `action ${step - search.step + 1} of the open-loop plan made at ${search.when}, with ${model}.${newer}`;
}

export function controlSentence(moment, whatIf) {
  const { facts, step, search, sweep, round, episode } = moment;
  if (!step)
    return facts.realSteps
      ? "Nothing is known yet about how this system moves."
      : `The planner is given the true equations, so there is ${facts.hasValue ? "only a terminal value" : "nothing"} to learn.`;
  if (sweep)
    return [
      tinted("imagined", `Value iteration, sweep ${sweep.count} of ${search.sweeps.at(-1).count}: `),
      "V is backed up at many imagined states. No real step is taken.",
    ];
  if (round !== null)
    return [tinted("imagined", `Round ${round + 1} of ${facts.rounds.length}: `), facts.rounds[round]];
  if (whatIf) {
    const guess = whatIf.guessed.length
      ? [tinted("imagined", "Dashed"), " is the model's answer"]
      : "There is no model to ask yet";
    const truth = whatIf.truth
      ? ["; ", tinted("ink", "solid"), " is that of the true equations."]
      : ". The truth is not known for this environment.";
    const what = episode.last === step ? "The episode stops here. What if it went on, and" : "What if it";
    return [`${what} held the action “${whatIf.name}” for the next ${facts.whatIfSteps} steps? `, guess, truth];
  }
  const ending = episode.last === step ? ` ${episode.ending}` : "";
  if (!search)
    return [
      tinted("real", "Collecting: "),
      `${moment.actionWords}, at random. The first model comes after ${counted(facts.randomSteps, "step")}.${ending}`,
    ];
  const aimless = moment.isAimless && !episode.isTest && !ending ? " Nothing to aim for has been seen yet." : "";
  const learning = facts.explores ? (search.isExploring ? "Exploring" : "Exploiting") : "Learning";
  return [tinted("real", `${episode.isTest ? "Test episode" : learning}: `), planWords(moment), ending, aimless];
}

const GAP = ["", "\u2003"]; // after a sum, a dot would be read as a product
const DIVERGED = ". Diverged: the model's errors have grown far past any real reward.";

/** The two parts to one scale, the terminal value hatched. */
function splitBar({ horizon, terminal }) {
  const part = (look, size) =>
    element(`span.${look}`, { style: { flex: Math.abs(size) / (Math.abs(horizon) + Math.abs(terminal) || 1) } });
  return element("span.split", { "aria-hidden": "true" }, part("solid", horizon), part("hatched", terminal));
}

export function splitTerms({ hasValue, riskTerm }, { split, isExploring }) {
  if (!split) return [["chosen plan", "diverged", "imagined"]];
  const added = (name, value, sign = "+") => [
    ["", sign],
    [name, whole(value), "imagined"],
  ];
  const more = [
    ...(hasValue ? added("terminal value", split.terminal) : []),
    ...(riskTerm ? added(riskTerm.slice(2), Math.abs(split.risk), riskTerm[0]) : []),
  ];
  const score = ["chosen plan", whole(split.score), "imagined"];
  const horizon = [`horizon ${isExploring ? "novelty" : "return"}`, whole(split.horizon), "imagined"];
  return more.length ? [horizon, ...more, ["", "="], score] : [score];
}

export function controlArithmetic({ facts, search, sweep, round, taken, step }) {
  if (!search) return formula(step ? `This step's reward is ${figures(taken.reward)}.` : "", []);
  if (sweep) {
    const [before, now] = [search.sweeps[search.sweeps.indexOf(sweep) - 1], sweep].map(
      (each) => each && [`V here, sweep ${each.count}`, returnText(each.here), "imagined"],
    );
    const rule = [
      tex`V(s) \leftarrow \max_a [R + \gamma^k V(s')]`,
      ", over a few actions that are each held for ",
      tex`k`,
      " steps",
    ];
    return formula(rule, before ? [before, ["", "→"], now] : [now]);
  }
  if (round !== null) {
    const [best, median] = search.scores[round];
    return formula(search.caption + (best === null || median === null ? DIVERGED : ""), [
      ["best plan", scoreText(best), "imagined"],
      GAP,
      ["median plan", scoreText(median), "soft"],
    ]);
  }
  const [caption, terms] = formula(search.caption + (search.split ? "" : DIVERGED), [
    ...splitTerms(facts, search),
    GAP,
    ["real reward", figures(taken.reward), "real"],
  ]);
  if (facts.hasValue && search.split) terms.prepend(splitBar(search.split));
  return [caption, terms];
}
