// What is said about a control run's moment.
import { tinted } from "../dom.js";
import { counted, figures, signed, whole } from "../numbers.js";
import { formula } from "../panels.js";

function actionWords({ facts, taken }) {
  if (facts.isDiscrete)
    return facts.task === "own" ? `action ${taken.action}` : `a push ${facts.whatIfs[taken.action]}`;
  if (facts.task === "river") return `a stroke of (${figures(taken.action, 2)}, ${figures(taken.second, 2)})`;
  return `${facts.task === "own" ? "an action" : "a torque"} of ${signed(Number(taken.action.toFixed(2)))}`;
}

function roundWords({ facts: { planning }, round, search }) {
  const words = {
    cem: `${planning.plans} plans are drawn ${round ? "round the last round's best" : "widely"}, and imagined. The best tenth, drawn heavy, set the next mean and spread.`,
    shooting: `${whole(planning.plans * planning.rounds)} random plans are imagined, and the best one, drawn heavy, is kept.`,
    gradient: "each plan has climbed the gradient of its imagined return, through the model. The best is drawn heavy.",
  };
  return [tinted("imagined", `Round ${round + 1} of ${search.scores.length}: `), words[planning.planner]];
}

export function controlSentence(moment, whatIf) {
  const { facts, step, search, behind } = moment;
  if (!step) return "Nothing is known yet about how this system moves.";
  if (moment.round !== null) return roundWords(moment);
  if (whatIf) {
    const guess = whatIf.guessed.length
      ? [tinted("imagined", "Dashed"), " is the model's answer"]
      : "There is no model to ask yet";
    const truth = whatIf.truth
      ? ["; ", tinted("ink", "solid"), " is what would really happen."]
      : ". The truth is not known for this environment.";
    return [`What if it held the action “${whatIf.name}” for the next ${facts.whatIfSteps} steps? `, guess, truth];
  }
  const ending = moment.taken.terminated ? " That ended the episode." : "";
  if (!search)
    return [
      tinted("real", "Collecting: "),
      `${actionWords(moment)}, at random. The first model comes after ${counted(facts.randomSteps, "step")}.${ending}`,
    ];
  const model = facts.realSteps ? `a model of ${counted(behind, "real step")}` : "the true equations";
  const lead = tinted("real", moment.isTest ? "Test episode: " : "Learning: ");
  if (facts.planning.replan)
    return [
      lead,
      `the best ${facts.planning.horizon}-step plan under ${model} begins with ${actionWords(moment)}. The rest is planned again.${ending}`,
    ];
  return [
    lead,
    `action ${step - search.step + 1} of the one plan made with ${model}. It does not look at where it really is.${ending}`,
  ];
}

export function controlArithmetic({ facts, tables, search, round, taken, step, behind }) {
  if (!search) return formula(step ? `This step's reward is ${figures(taken.reward)}.` : "", []);
  const [best, median] = search.scores.at(round ?? -1);
  const { attitude, kappa, horizon } = facts.planning;
  const over =
    facts.particles > 1
      ? `: the particles' mean${attitude === "expected" ? "" : ` ${attitude === "optimistic" ? "+" : "−"} ${kappa} σ`}`
      : "";
  const canEnd = facts.realSteps ? tables.steps.terminated.subarray(0, behind).includes(1) : facts.task === "cart-pole";
  const terms = [
    ["best plan", figures(best), "imagined"],
    ["", "·"],
    ["median plan", figures(median), "soft"],
  ];
  return formula(
    `Imagined return over ${horizon} steps${canEnd ? ", and as many more at the last one's risk" : ""}${over}`,
    round === null
      ? [
          ...terms,
          ["", "·"],
          ["real reward, this step", figures(taken.reward), "real"],
          ["", "·"],
          ["real return so far", figures(taken.total), "real"],
        ]
      : terms,
  );
}
