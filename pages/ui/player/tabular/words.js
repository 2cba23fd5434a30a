// What is said about a tabular agent's moment.
import { tinted } from "../dom.js";
import { counted, figures, signed, whole } from "../numbers.js";
import { formula } from "../panels.js";

const UPDATE = "Q(S,A) ← Q(S,A) + α[R + γ max Q(S′,·) − Q(S,A)]";

export const DYNA_LINES = [
  ["act", "1", "Take an ε-greedy A in S; observe R, S′"],
  ["direct", "2", UPDATE],
  ["model", "3", "Model(S,A) ← R, S′"],
  ["loop", "4", "Repeat n times:"],
  ["recall", "", "pick a tried S, A;  R, S′ ← Model(S,A)", true],
  ["plan", "", UPDATE, true],
];

export function litLines(moment) {
  const planning = moment.replayed.length ? { loop: "imagined", recall: "imagined", plan: "imagined" } : {};
  if (!moment.real) return {};
  if (moment.part === null) return { act: "real", direct: "real", model: "real", ...planning };
  if (!moment.current) return { act: "real" };
  if (moment.current === moment.written) return { model: "real" };
  return moment.current.imagined ? planning : { direct: "real" };
}

export function namesIn(facts) {
  const width = facts.rows[0].length;
  return {
    state: (state) => facts.names?.[state] ?? `(${Math.floor(state / width)},${state % width})`,
    action: (action) => facts.actions[action],
  };
}

const qName = (row, names) => `Q(${names.state(row.state)}, ${names.action(row.action)})`;

function moveWords(row, names) {
  const where = row.next_state === row.state ? "stays put" : `reaches ${names.state(row.next_state)}`;
  const reward = row.reward ? tinted("reward", `reward ${signed(row.reward)}`) : "reward 0";
  return [`${names.action(row.action)} from ${names.state(row.state)} ${where}, `, reward, row.terminated ? ", and the episode ends" : ""];
}

function changeWords(update, names) {
  if (update.new === update.old) return `${qName(update, names)} stays at ${figures(update.old)}`;
  return `${qName(update, names)} ${update.new > update.old ? "rises" : "falls"} to ${figures(update.new)}`;
}

const CHOICES = ["It has the highest Q here.", "The best actions tie, so it picked one at random.", "It is exploring at random."];

export function sentence(moment, names, facts) {
  const { real, current, part } = moment;
  if (!real) return "The agent knows nothing yet: every Q-value is 0 and its model is empty.";
  const move = [tinted("real", "Real step: "), moveWords(real, names), ". "];
  if (part === null) {
    const changed = moment.replayed.filter((update) => update.new !== update.old).length;
    const outcome = changed ? `${whole(changed)} changed a value.` : "no value changed.";
    return [move, facts.n ? [tinted("imagined", "Planning "), `replayed ${counted(moment.replayed.length, "remembered move")}; ${outcome}`] : "With n = 0 it does no planning."];
  }
  if (!current) return [move, CHOICES[real.choice]];
  if (current === moment.written) return [tinted("real", "Model update: "), "it remembers that ", moveWords(current, names), "."];
  if (!current.imagined) return [tinted("real", "Direct update: "), `from the real step, ${changeWords(current, names)}.`];
  const number = moment.stepUpdates.filter((update) => update.imagined).length;
  return [tinted("imagined", `Planning update ${number} of ${facts.n}: `), "the model says ", moveWords(current, names), `. ${changeWords(current, names)}.`];
}

export function arithmetic(update, lead, names, facts) {
  const source = update.imagined ? "imagined" : "real";
  const caption = [`${lead} `, tinted(source, qName(update, names)), `, from ${update.imagined ? "an imagined" : "the real"} move at step ${whole(update.step)}`];
  return formula(caption, [
    ["Q(S,A)", figures(update.new), source], ["←", "="], ["Q(S,A)", figures(update.old), source], ["+"],
    ["α", figures(facts.alpha)], ["× ["], ["R", figures(update.reward), "reward"], ["+"], ["γ", figures(facts.gamma)], ["×"],
    [update.terminated ? "0 at the end" : "max Q(S′,·)", figures(update.next_value), "accent"],
    ["−"], ["Q(S,A)", figures(update.old), source], ["]"],
  ]);
}

export function neverUpdated(pair, names, nActions) {
  return formula(`${qName({ state: Math.floor(pair / nActions), action: pair % nActions }, names)} has never been updated, so it is still 0.`, []);
}

export const HINT = "Point at any triangle, or any row of the model, to see its last update.";
