// What is said about a moment of a policy's learning.
import { tinted } from "../../../player/js/dom.js";
import { tex } from "../../../player/js/formulas.js";
import { counted, figures, fixed, whole } from "../../../player/js/numbers.js";
import { formula } from "../../../player/js/drawing/panels.js";
import { returnText } from "../../shared/control/scenes/portrait.js";

const APART = ["", "\u2003"];

/** The lines of the algorithm's box, as [id, words]. */
export function loopLines({ method, explores, seesFrames }) {
  const learning = {
    dreamer: [
      ["critic", ["Critic: fit ", tex`V(s_t)`, " to the λ-return ", tex`G_t`]],
      ["actor", ["Actor: ascend ", tex`\nabla_\theta G_t`, ", through the model"]],
    ],
    mbpo: [
      ["critic", ["Critic: fit ", tex`Q(s,a)`, " to ", tex`r + \gamma V(s')`]],
      ["actor", ["Actor: ascend ", tex`\nabla_\theta [Q(s,a) - \alpha \log \pi]`]],
    ],
  };
  return [
    ["act", explores ? "Act: explore first, then take turns with the actor" : "Act: follow the actor"],
    ["fit", seesFrames ? "Encode the frame. The model is already trained" : "Every so often, refit the model"],
    ["imagine", ["Imagine ", tex`H`, " steps from real states, with ", tex`a \; \sim \; \pi(s)`]],
    ...learning[method],
  ];
}

function realStepSentence({ facts, taken, rowInWindow, stretch, step }) {
  const action = facts.actions[rowInWindow];
  const ending = taken.terminated ? " That ended the episode." : "";
  if (stretch === "testing")
    return [tinted("real", "Test episode: "), `the actor chooses ${action}, with no model and no search.${ending}`];
  if (step <= facts.randomSteps)
    return [
      tinted("real", "Collecting: "),
      `${action}, at random. Imagining begins after ${counted(facts.randomSteps, "step")}.${ending}`,
    ];
  return taken.explored
    ? [tinted("real", "Exploring: "), `${action}, planned to reach states that are new to the model.${ending}`]
    : [tinted("real", "Acting: "), `${action}, drawn from the actor.${ending}`];
}

export function policySentence(moment, showsTruth) {
  const { facts, step, phase, snapshot, branch, stretch } = moment;
  if (!step) return "Nothing is known yet about this system, and the actor and the critic have random weights.";
  if (stretch === "testing" || !branch || phase === "act") {
    return stretch === "imagining" ? "No batch has been imagined yet." : realStepSentence(moment);
  }
  const isMbpo = facts.method === "mbpo";
  if (phase === "critic")
    return [
      tinted("accent", "Critic: "),
      isMbpo
        ? `the batch joins the replay buffer, and Q is fitted to one-step targets on ${facts.updates} minibatches from it.`
        : "V is moved towards the λ-return of every state on every branch.",
    ];
  if (phase === "actor")
    return [
      tinted("reward", "Actor: "),
      `the bold branch began with ${snapshot.drawn[branch.number]}. `,
      `After this update the likeliest action there is ${snapshot.likeliest[branch.number]}.`,
    ];
  if (showsTruth && branch.truth)
    return [
      tinted("imagined", "Dashed"),
      " is a branch in the model. ",
      tinted("ink", "Solid"),
      " is what the real world would have done with the same actions.",
    ];
  if (stretch === "acting" && !moment.isNew) return realStepSentence(moment);
  const model = facts.seesFrames ? "the latent model" : `a model fitted to ${counted(moment.behind, "real step")}`;
  return [
    tinted("imagined", `Batch ${whole(snapshot.number)} of ${whole(facts.allBatches)}: `),
    `${counted(snapshot.rollouts, "rollout")} of ${counted(facts.horizon, "step")} branch from real states, in ${model}. `,
    stretch === "imagining" ? "The actor and the critic were reset after the last real step." : "",
  ];
}

/** The target is worked out from the figures as they are shown, so that the line adds up. */
export function targetTerms({ method, horizon }, { reward, discount, onward, estimate }) {
  const places = Math.abs(onward) < 10 ? 2 : 1;
  const [r, gamma, rest] = [reward.toFixed(places), discount.toFixed(2), onward.toFixed(places)].map(Number);
  const isMbpo = method === "mbpo";
  const next = isMbpo ? tex`V(s')` : horizon > 1 ? tex`(1-\lambda) V(s_1) + \lambda G_1` : tex`V(s_1)`;
  return [
    [isMbpo ? tex`r` : tex`r_0`, fixed(r, places), "reward"],
    ["", "+"],
    [gamma < 0.99 ? "γ × going on" : tex`\gamma`, fixed(gamma)],
    ["", "×"],
    [next, fixed(rest, places), "imagined"],
    ["", "="],
    [isMbpo ? "target" : tex`G_0`, fixed(r + gamma * rest, places), "imagined"],
    APART,
    [isMbpo ? tex`Q(s,a)` : tex`V(s_0)`, fixed(estimate, places), "accent"],
  ];
}

export function policyArithmetic(moment, showsTruth) {
  const { facts, step, phase, snapshot, branch, branches, taken } = moment;
  if (!step || (!branch && !moment.hasActed)) return formula("", []);
  const test = `A return depends much on its start, and the chart has the mean of ${facts.evaluationEpisodes} other starts.`;
  if (!branch || phase === "act")
    return formula(moment.stretch === "testing" ? test : "The real world pays for this step.", [
      ["reward", figures(taken.reward), "reward"],
      APART,
      ["this episode's return so far", returnText(taken.total), "real"],
    ]);
  if (showsTruth && branch.truth && phase !== "critic") {
    const sum = (some, name) => some.reduce((total, each) => total + each[name], 0);
    const mean = (some, name) => fixed(sum(some, name) / sum(some, "steps"));
    const caption = `The mean reward of a step: on all ${branches.length} branches that are drawn, and on the bold one's ${counted(branch.steps, "step")}.`;
    return formula(caption, [
      ["all, model", mean(branches, "rewards"), "imagined"],
      ["all, real world", mean(branches, "trueRewards"), "real"],
      APART,
      ["bold, model", mean([branch], "rewards"), "imagined"],
      ["bold, real world", mean([branch], "trueRewards"), "real"],
    ]);
  }
  if (phase === "imagine")
    return formula(`A batch has about ${whole(facts.batchSteps)} steps. ${snapshot.shown} of its rollouts are drawn.`, [
      ["rollouts", whole(snapshot.rollouts), "imagined"],
      ["", "×"],
      [tex`H`, whole(facts.horizon)],
      ["", "="],
      ["imagined steps", whole(snapshot.rollouts * facts.horizon), "imagined"],
    ]);
  const caption = "The critic's target at the start of the bold branch, beside its estimate before this batch.";
  return formula(caption, targetTerms(facts, branch));
}
