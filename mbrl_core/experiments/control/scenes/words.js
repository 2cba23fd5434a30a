// What is said about a control run's moment.
import { tinted } from "../../../player/js/dom.js";
import { counted, figures, whole } from "../../../player/js/numbers.js";
import { formula } from "../../../player/js/drawing/panels.js";

/** Three figures, with a large number's thousands marked. */
export const returnText = (value) => (Math.abs(value) < 1000 ? figures(value) : whole(Math.round(value)));
const scoreText = (score) => (score === null ? "diverged" : returnText(score));

function planWords({ facts, step, search, behind, actionWords }) {
  const model = facts.realSteps ? `the model of ${counted(search.behind, "real step")}` : "the true equations";
  if (facts.replans)
    return `the ${facts.horizon}-step plan chosen with ${model} begins with ${actionWords}. The rest is planned again.`;
  const newer = behind > search.behind ? ` The newer model, of ${whole(behind)}, has made no plan.` : "";
  return `action ${step - search.step + 1} of the open-loop plan made at ${search.when}, with ${model}.${newer}`;
}

export function controlSentence(moment, whatIf) {
  const { facts, step, search, round, episode } = moment;
  if (!step)
    return facts.realSteps
      ? "Nothing is known yet about how this system moves."
      : "The planner is given the true equations, so there is nothing to learn.";
  if (round !== null)
    return [tinted("imagined", `Round ${round + 1} of ${facts.rounds.length}: `), facts.rounds[round]];
  if (whatIf) {
    const guess = whatIf.guessed.length
      ? [tinted("imagined", "Dashed"), " is the model's answer"]
      : "There is no model to ask yet";
    const truth = whatIf.truth
      ? ["; ", tinted("ink", "solid"), " is that of the true equations."]
      : ". The truth is not known for this environment.";
    return [`What if it held the action “${whatIf.name}” for the next ${facts.whatIfSteps} steps? `, guess, truth];
  }
  const ending = episode.last === step ? ` ${episode.ending}` : "";
  if (!search)
    return [
      tinted("real", "Collecting: "),
      `${moment.actionWords}, at random. The first model comes after ${counted(facts.randomSteps, "step")}.${ending}`,
    ];
  return [tinted("real", episode.isTest ? "Test episode: " : "Learning: "), planWords(moment), ending];
}

export function controlArithmetic({ search, round, taken, step }) {
  if (!search) return formula(step ? `This step's reward is ${figures(taken.reward)}.` : "", []);
  const scores = search.scores.at(round ?? -1);
  const which = round === null && search.scores.length > 1 ? "last round's " : "";
  const imagined = [
    [`${which}best plan`, scoreText(scores[0]), "imagined"],
    ["median plan", scoreText(scores[1]), "soft"],
  ];
  const real = [
    ["real reward, this step", figures(taken.reward), "real"],
    ["real return so far", returnText(taken.total), "real"],
  ];
  const diverged = scores.includes(null) ? ". Diverged: the model's errors have grown far past any real reward." : "";
  return formula(
    search.caption + diverged,
    [...imagined, ...(round === null ? real : [])].flatMap((term, at) => (at ? [["", "·"], term] : [term])),
  );
}
