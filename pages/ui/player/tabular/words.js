// What is said about a tabular agent's moment.
import { tinted } from "../dom.js";
import { counted, figures, signed, whole } from "../numbers.js";
import { formula } from "../panels.js";
import { stateName } from "./names.js";
import { AVERAGED, DIRECT } from "./moment.js";

const UPDATE = "Q(S,A) ← Q(S,A) + α[R + γ max Q(S′,·) − Q(S,A)]";
const ACT = ["act", "1", "Take an ε-greedy A in S; observe R, S′"];
const dynaLines = (recall, update) => [
  ACT,
  ["direct", "2", UPDATE],
  ["model", "3", "Model(S,A) ← R, S′"],
  ["loop", "4", "Repeat n times:"],
  ["recall", "", recall, true],
  ["plan", "", update, true],
];

export const ALGORITHM_LINES = {
  dyna: dynaLines("pick a tried S, A; R, S′ ← Model(S,A)", UPDATE),
  "dyna-plus": dynaLines("pick a visited S and any A; R, S′ ← Model(S,A)", "update Q(S,A) as in 2, with R + κ√τ for R"),
  sweeping: [
    ACT,
    ["model", "2", "Model(S,A) ← R, S′; queue S, A if its error > θ"],
    ["loop", "3", "Repeat n times, while the queue is not empty:"],
    ["recall", "", "S, A ← the first in the queue", true],
    ["plan", "", UPDATE, true],
    ["queue", "", "queue each move into S whose error > θ", true],
  ],
};

export function litLines(moment) {
  const planning = Object.fromEntries(
    moment.replayed.length ? ["loop", "recall", "plan", "queue"].map((id) => [id, "imagined"]) : [],
  );
  if (!moment.real) return {};
  if (moment.part === null) return { act: "real", direct: "real", model: "real", ...planning };
  if (!moment.current) return moment.part === 0 ? { act: "real" } : {};
  if (moment.current === moment.written) return { model: "real" };
  return moment.current.source === DIRECT ? { direct: "real" } : planning;
}

const qName = (world, { state, action }) => `Q(${stateName(world, state)}, ${world.actions[action]})`;

function moveWords(world, row) {
  const where = row.next_state === row.state ? "stays put" : `reaches ${stateName(world, row.next_state)}`;
  const reward = row.reward ? tinted("reward", `reward ${signed(row.reward)}`) : "reward 0";
  return [
    `${world.actions[row.action]} from ${stateName(world, row.state)} ${where}, `,
    reward,
    row.terminated ? ", and the episode ends" : "",
  ];
}

function changeWords(world, update) {
  if (update.new === update.old) return `${qName(world, update)} stays at ${figures(update.old)}`;
  return `${qName(world, update)} ${update.new > update.old ? "rises" : "falls"} to ${figures(update.new)}`;
}

const CHOICES = [
  "It has the highest Q here.",
  "The best actions tie, so it picked one at random.",
  "It is exploring at random.",
];

function stepSummary({ replayed, learner }) {
  if (!learner.planning_steps) return "With n = 0 it does no planning.";
  if (!replayed.length) return "The queue is empty, so there is nothing to plan.";
  const changed = replayed.filter((update) => update.new !== update.old).length;
  return [
    tinted("imagined", "Planning "),
    `made ${counted(replayed.length, "update")}; ${changed ? whole(changed) : "none"} changed a value.`,
  ];
}

function planningWords(moment) {
  const { current, world, learner } = moment;
  const number = moment.stepUpdates.filter((update) => update.source > DIRECT).length;
  const lead = tinted(
    "imagined",
    `Planning update ${number} of ${learner.planner === "sweeping" ? "at most " : ""}${learner.planning_steps}: `,
  );
  const says = moment.tries[moment.pairOf(current)] ? "the model says " : "never tried, so it assumes ";
  const source =
    current.source === AVERAGED ? "averaging over the model's outcomes, " : [says, moveWords(world, current), ". "];
  return [lead, source, `${changeWords(world, current)}.`];
}

export function sentence(moment) {
  const { real, current, part, world } = moment;
  if (!real) return "The agent knows nothing yet: every Q-value is 0 and its model is empty.";
  const move = [
    moment.wasMoved && "Its cell was painted over, so it is back at the start. ",
    tinted("real", "Real step: "),
    moveWords(world, real),
    ". ",
  ];
  if (part === null) return [move, stepSummary(moment)];
  if (!current)
    return part === 0 ? [move, CHOICES[real.choice]] : "This agent has finished the step; the other is still planning.";
  const queued = moment.stepPriorities.filter((row) => row.part === part && row.priority > 0).length;
  const queueing = queued ? ` It queues ${counted(queued, "move")}.` : "";
  if (current === moment.written)
    return [tinted("real", "Model update: "), "it remembers that ", moveWords(world, current), ".", queueing];
  if (current.source === DIRECT)
    return [tinted("real", "Direct update: "), `from the real step, ${changeWords(world, current)}.`];
  return [planningWords(moment), queueing];
}

/** `best` is Q* for this pair, if it is on show. */
export function arithmetic({ world, learner }, update, lead, best) {
  const colour = update.source === DIRECT ? "real" : "imagined";
  const origin = ["the real move", "an imagined move", "the model's average"][update.source];
  const truth = best === undefined ? "" : `. Q* is ${figures(best)}, so the error is ${signed(update.new - best)}`;
  const caption = [
    `${lead} `,
    tinted(colour, qName(world, update)),
    `, from ${origin} at step ${whole(update.step)}${truth}`,
  ];
  const mean = update.source === AVERAGED ? "mean " : "";
  const target = [
    [`${mean}R`, figures(update.reward), "reward"],
    ...(update.bonus ? [["+"], ["κ√τ", figures(update.bonus), "reward"]] : []),
    ["+"],
    ["γ", figures(learner.gamma)],
    ["×"],
    [update.terminated && !mean ? "0 at the end" : `${mean}max Q(S′,·)`, figures(update.next_value), "accent"],
  ];
  const [result, old] = [
    [
      ["Q(S,A)", figures(update.new), colour],
      ["←", "="],
    ],
    ["Q(S,A)", figures(update.old), colour],
  ];
  if (mean) return formula(caption, [...result, ...target]);
  return formula(caption, [
    ...result,
    old,
    ["+"],
    ["α", figures(learner.alpha)],
    ["× ["],
    ...target,
    ["−"],
    old,
    ["]"],
  ]);
}

export function updateQuestion({ world, learner, featured: update }, namesAgent) {
  const isAveraged = update.source === AVERAGED;
  const lead = update.source === DIRECT ? tinted("real", "Direct update. ") : tinted("imagined", "Planning update. ");
  const move = isAveraged
    ? `The update is an expected one, with no step size. The model's mean reward is ${figures(update.reward)}`
    : [update.source === DIRECT ? "Going " : "The model says that ", moveWords(world, update)];
  const next = update.terminated && !isAveraged ? "" : ` The best Q there is ${figures(update.next_value)}.`;
  return [
    namesAgent && `${learner.title}: `,
    lead,
    move,
    update.bonus ? `, and the bonus is ${figures(update.bonus)}.` : ".",
    `${next} With α = ${learner.alpha} and γ = ${learner.gamma}, `,
    tinted("ink", `what does ${qName(world, update)} become`),
    `? It is ${figures(update.old)} now.`,
  ];
}

export function neverUpdated({ world, nActions }, pair, best) {
  const name = qName(world, { state: Math.floor(pair / nActions), action: pair % nActions });
  return formula(
    `${name} has never been updated, so it is still 0.${best === undefined ? "" : ` Q* is ${figures(best)}.`}`,
    [],
  );
}

export function hint({ isPaintable }) {
  const painting = isPaintable ? " Click the real world to paint it." : "";
  return formula(`Point at any value, or any row of the model, to see its last update.${painting}`, []);
}
