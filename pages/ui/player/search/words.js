// What is said about a search's moment.
import { tinted } from "../dom.js";
import { counted, figures, fixed, whole } from "../numbers.js";
import { formula } from "../panels.js";
import { PLAYER_NAMES } from "./board.js";
import { BACKUP, EXPANSION, PHASES, SELECTION } from "./moment.js";

export const UCT_LINES = [
  ["selection", "1", "Selection: descend by the highest Q + c √(ln N(s) / N(s,a)) until a move is untried"],
  ["expansion", "2", "Expansion: add one untried move as a leaf"],
  ["simulation", "3", "Simulation: play at random to the end"],
  ["backup", "4", "Backup: add the result to N and Q on the path, each for the player who moved"],
];

export const playerName = (moment, player) => PLAYER_NAMES[moment.facts.game][player];
export const moveName = (moment, node) => moment.facts.moveNames[moment.nodes.move[node]];
const moveBy = (moment, node) => `${playerName(moment, moment.moverOf(node))} ${moveName(moment, node)}`;

export function resultWords(moment) {
  const { gain } = moment.gains.at(-1);
  const mover = moment.moverOf(moment.leaf);
  return gain === 0 ? "a draw" : `a win for ${playerName(moment, gain > 0 ? mover : 1 - mover)}`;
}

export function finalWords(moment) {
  const { lastReward } = moment.facts;
  return lastReward === 0 ? "The game is drawn" : `${playerName(moment, lastReward > 0 ? 0 : 1)} has won`;
}

export function searchSentence(moment) {
  const { phase, path, leaf, grew, choices, rollout } = moment;
  if (!moment.facts.legal.length) return `${finalWords(moment)}, so there is nothing to search. Undo a move or clear the board.`;
  if (!path.length) return "The tree is only its root, the position on the board. Click the board to change it.";
  const line = (nodes) => nodes.slice(1).map((node) => moveBy(moment, node)).join(" → ");
  if (phase === null) return `Iteration ${whole(moment.step)} went ${line(path)}, and it ended in ${resultWords(moment)}.`;
  const lead = tinted(PHASES[phase], `${PHASES[phase][0].toUpperCase()}${PHASES[phase].slice(1)}: `);
  if (phase === SELECTION) {
    if (!choices.length) return [lead, "the root still has an untried move, so there is nothing to choose."];
    return [lead, `the highest scores lead ${line(moment.reached)}, where ${grew ? "a move is still untried" : "the game is over"}.`];
  }
  if (phase === EXPANSION) return [lead, grew ? `${moveBy(moment, leaf)} was untried, and joins the tree.` : "the game is over here, so nothing can be added."];
  if (phase !== BACKUP) {
    return [lead, rollout.length ? `${counted(rollout.length, "random move")} from the new leaf gave ${resultWords(moment)}.` : `no rollout is needed: this is ${resultWords(moment)}.`];
  }
  const isDraw = moment.gains.at(-1).gain === 0;
  return [lead, `${resultWords(moment)} counts ${isDraw ? "0 for both players" : "+1 for the winner's moves and −1 for the loser's, so the sign turns at each level"}.`];
}

export function scoreArithmetic(moment, candidate) {
  const parentVisits = moment.gains[candidate.depth].before.visits;
  const verdict = moment.path.includes(candidate.node) ? "chosen" : "not chosen";
  return formula(`UCB score of ${moveBy(moment, candidate.node)} (${verdict})`, [
    ["score", fixed(candidate.score, 3), "ink"], ["="], ["Q", fixed(candidate.value, 3), "accent"], ["+"],
    ["c", figures(moment.facts.c), "reward"],
    ["× √( ln N(s) / N(s,a) )", `× √( ln ${whole(parentVisits)} / ${whole(candidate.visits)} )`, "reward"],
    ["="], ["Q", fixed(candidate.value, 3), "accent"], ["+"], ["bonus", fixed(candidate.bonus, 3), "reward"],
  ]);
}

export function backupArithmetic(moment, { node, gain, visits, value, before }) {
  const old = ["Q", fixed(before.value, 3), "accent"];
  return formula(`New mean of ${moveBy(moment, node)}, for ${playerName(moment, moment.moverOf(node))}`, [
    ["Q", fixed(value, 3), "accent"], ["←", "="], old, ["+ ("], ["result", fixed(gain, 0, "+"), "backup"], ["−"], old, [") /"], ["N", whole(visits)],
  ]);
}

export function nodeArithmetic(moment, node) {
  const visits = moment.visits[node];
  if (node === 0 || visits === 0) return formula(node ? "A new leaf has no visits yet." : `The root has had ${counted(visits, "visit")}.`, []);
  const line = moment.lineTo(node).slice(1).map((each) => moveBy(moment, each)).join(" → ");
  return formula(line, [
    [`Q for ${playerName(moment, moment.moverOf(node))}`, fixed(moment.value[node], 3), "accent"], ["="],
    ["wins − losses", whole(Math.round(moment.value[node] * visits) || 0), "backup"], ["/"], ["N", whole(visits)],
  ]);
}
