// What is said about a search's moment.
import { element, tinted } from "../dom.js";
import { counted, figures, fixed, signed, whole } from "../numbers.js";
import { formula } from "../panels.js";
import { PLAYER_NAMES } from "./board.js";
import { BACKUP, CHANCE, EXPANSION, PHASES, SELECTION } from "./moment.js";
import { endingWords } from "./position.js";

export function uctLines({ world, expandsAll, rolloutPolicy }) {
  return [
    [
      "selection",
      "1",
      `Selection: descend by the highest Q + c √(ln(N(s)) / N(s,a))${world ? "; chance draws by its odds" : " until a move is untried"}`,
    ],
    [
      "expansion",
      "2",
      expandsAll ? "Expansion: add every move, and step into one" : "Expansion: add one untried move as a leaf",
    ],
    ["simulation", "3", `Simulation: play ${rolloutPolicy === "random" ? "at random" : "by the heuristic"} to the end`],
    [
      "backup",
      "4",
      world
        ? "Backup: G ← R + γG; add G to N and Q on the path"
        : "Backup: add the result to N and Q on the path, each for the player who moved",
    ],
  ];
}

export const playerName = (moment, player) => PLAYER_NAMES[moment.facts.game][player];
export const valueText = ({ world }, value, places = 2) => (world ? figures(value, places) : fixed(value, places));

export function moveName(moment, node) {
  return moment.moverOf(node) === CHANCE ? moment.stateName(node) : moment.facts.moveNames[moment.nodes.move[node]];
}

export const moveBy = (moment, node) =>
  moment.facts.world ? moveName(moment, node) : `${playerName(moment, moment.moverOf(node))} ${moveName(moment, node)}`;

export function lineWords(moment, nodes) {
  const names = nodes.slice(1).map((node) => moveBy(moment, node));
  return (names.length > 7 ? [...names.slice(0, 4), "…", ...names.slice(-2)] : names).join(" → ");
}

export function resultWords(moment) {
  const { gain } = moment.gains.at(-1);
  if (moment.facts.world) return `a return of ${figures(gain)}`;
  const mover = moment.moverOf(moment.leaf);
  return gain === 0 ? "a draw" : `a win for ${playerName(moment, gain > 0 ? mover : 1 - mover)}`;
}

function backupWords(moment) {
  if (moment.facts.world)
    return `${resultWords(moment)} travels up. Each step adds its reward and discounts the rest, and the root's move gets ${figures(moment.gains[1].gain)}.`;
  const isDraw = moment.gains.at(-1).gain === 0;
  return `${resultWords(moment)} counts ${isDraw ? "0 for both players" : "+1 for the winner's moves and −1 for the loser's, so the sign turns at each level"}.`;
}

export function searchSentence(moment) {
  const { phase, path, leaf, grew, rollout, facts } = moment;
  if (!facts.legal.length)
    return `${endingWords(facts, facts)}, so there is nothing to search. Undo a move, or start again.`;
  const inherited = moment.nodes.inherited[0];
  if (!path.length)
    return inherited
      ? `The tree begins with the ${counted(inherited, "visit")} that the last turn's search gave this position.`
      : "The tree is only its root, the position on the board. Click the board to change it.";
  if (phase === null)
    return `Iteration ${whole(moment.step)} went ${lineWords(moment, path)}, and it ended in ${resultWords(moment)}.`;
  const lead = tinted(PHASES[phase], `${PHASES[phase][0].toUpperCase()}${PHASES[phase].slice(1)}: `);
  if (phase === SELECTION) {
    if (moment.reached.length < 2) return [lead, "the root still has an untried move, so there is nothing to choose."];
    return [
      lead,
      `the highest scores lead ${lineWords(moment, moment.reached)}, where ${grew ? "something is still untried" : "the game is over"}.`,
    ];
  }
  if (phase === EXPANSION)
    return [
      lead,
      grew
        ? `${moveBy(moment, leaf)} was untried, and gets its first visit.`
        : "the game is over here, so nothing can be added.",
    ];
  if (phase === BACKUP) return [lead, backupWords(moment)];
  return [
    lead,
    rollout.length
      ? `a rollout from the new leaf gave ${resultWords(moment)}.`
      : `no rollout is needed: this is ${resultWords(moment)}.`,
  ];
}

/** Sets a root move against the most visited one. */
export function whyNotWords(moment, node) {
  const best = moment.bestLine[1];
  const standing = (each) =>
    `${moveName(moment, each)} has Q ${valueText(moment.facts, moment.value[each])} from ${counted(moment.visits[each], "visit")}`;
  if (node === best) return [tinted("ink", "This is the search's choice: "), `${standing(node)}.`];
  const line = moment.bestLineFrom(node);
  const expects = line.length > 1 ? ` After it the search expects ${lineWords(moment, line.slice(0, 4))}.` : "";
  return [
    tinted("ink", `Why not ${moveName(moment, node)}? `),
    `For ${playerName(moment, moment.moverOf(node))}, ${standing(node)}, and ${standing(best)}.${expects}`,
  ];
}

export function choiceQuestion(moment) {
  const { facts, nodes } = moment;
  const candidates = moment.choices[0].toSorted((a, b) => nodes.move[a.node] - nodes.move[b.node]);
  const best = candidates.find(({ node }) => node === moment.path[1]);
  const words = [
    `Iteration ${whole(moment.step)} takes the highest Q + c √(ln(N(s)) / N(s,a)), with `,
    `c = ${figures(best.c)}${facts.world ? " after scaling" : ""} and N(s) = ${whole(moment.visitsBefore(0))}. `,
    tinted("ink", "Which move will it try from the root?"),
  ];
  const options = candidates.map(({ node, visits, value, score }) => [
    [element("b", {}, moveName(moment, node)), ` N ${whole(visits)}, Q ${valueText(facts, value, 3)}`],
    score === best.score,
    moveName(moment, node),
  ]);
  return { words, options };
}

export function scoreArithmetic(moment, candidate) {
  const parentVisits = moment.visitsBefore(moment.nodes.parent[candidate.node]);
  const caption = `UCB score of ${moveBy(moment, candidate.node)} (${moment.path.includes(candidate.node) ? "chosen" : "not chosen"})`;
  if (!candidate.visits) return formula(`${caption}: infinite, as it has never been visited.`, []);
  const [q, number] = [
    ["Q", valueText(moment.facts, candidate.value, 3), "accent"],
    (value) => valueText(moment.facts, value, 3),
  ];
  return formula(caption, [
    ["score", number(candidate.score), "ink"],
    ["="],
    q,
    ["+"],
    [moment.facts.world ? "c × scale" : "c", figures(candidate.c), "reward"],
    ["× √( ln(N(s)) / N(s,a) )", `× √( ln(${whole(parentVisits)}) / ${whole(candidate.visits)} )`, "reward"],
    ["="],
    q,
    ["+"],
    ["bonus", number(candidate.bonus), "reward"],
  ]);
}

export function backupArithmetic(moment, { node, gain, visits, value, before }) {
  const old = ["Q", valueText(moment.facts, before.value, 3), "accent"];
  return formula(`New mean of ${moveBy(moment, node)}, for ${moment.viewpointOf(node)}`, [
    ["Q", valueText(moment.facts, value, 3), "accent"],
    ["←", "="],
    old,
    ["+ ("],
    [moment.facts.guided ? "value" : "result", signed(gain), "backup"],
    ["−"],
    old,
    [") /"],
    ["N", whole(visits)],
  ]);
}

export function nodeArithmetic(moment, node) {
  const [visits, inherited] = [moment.visits[node], moment.nodes.inherited[node]];
  const legacy = inherited ? `, ${whole(inherited)} of them inherited` : "";
  if (node === 0 || visits === 0)
    return formula(
      node ? "This node has no visits yet." : `The root has had ${counted(visits, "visit")}${legacy}.`,
      [],
    );
  const total = moment.value[node] * visits;
  return formula(`${lineWords(moment, moment.lineTo(node))}: ${counted(visits, "visit")}${legacy}`, [
    [`Q for ${moment.viewpointOf(node)}`, valueText(moment.facts, moment.value[node], 3), "accent"],
    ["="],
    moment.facts.world || moment.facts.guided
      ? [moment.facts.world ? "sum of returns" : "sum of values", figures(total), "backup"]
      : ["wins − losses", whole(Math.round(total) || 0), "backup"],
    ["/"],
    ["N", whole(visits)],
  ]);
}
