// The network as a diagram, from the position to the two heads, with this position's own numbers in every box.
import { element, fill, tinted, whenChanged } from "../../../player/js/dom.js";
import { tex } from "../../../player/js/formulas.js";
import { counted, fixed, percent, whole } from "../../../player/js/numbers.js";
import { algorithmBox, formula, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";
import { PLAYER_NAMES, boardFrame } from "../../shared/search/scenes/board.js";
import { networkMenus } from "../../shared/search/scenes/network_menus.js";
import { PositionTools, endingWords } from "../../shared/search/scenes/position.js";
import { NARROW_BELOW, NARROW_PASS_HEIGHT, PART_COLOURS, drawPass } from "./network_diagram.js";
import { drawShares } from "../../shared/networks/scenes/shares.js";

const PASS_LINES = [
  [1, "1", ["Input: write the position ", tex`s`, " as planes of 0 and 1"]],
  [2, "2", ["Trunk: compute features ", tex`h`, " for both heads"]],
  [3, "3", ["Policy head: ", tex`p = \operatorname{softmax}(W h)`]],
  [4, "4", ["Value head: ", tex`v = \tanh(w^\top h)`]],
];

function stageWords(facts, { player, planes, layers, priors, ranking, value }, stage) {
  const mover = PLAYER_NAMES[facts.game][player];
  return [
    `${mover} is to move, and has ${counted(ranking.length, "legal move")}. The network judges this position without any search.`,
    `the position becomes ${whole(facts.inputs)} numbers. Most are in ${planes.length} planes of 0 and 1, seen from ${mover}'s side. A filled cell is a 1.`,
    `${counted(layers.length, "layer")} of ${whole(layers[0].length)} units compute features that both heads share. The whole network has ${whole(facts.weights)} weights.`,
    `it gives each move a probability, and its first choice is ${facts.moveNames[ranking[0]]}, at ${percent(priors[ranking[0]])}.`,
    `it expects a result of ${fixed(value, 2, "+")} for ${mover}, where +1 is a win and −1 is a loss.`,
  ][stage];
}

function historyWords({ freed, moveNames, passes: [, second] }) {
  const [move] = freed;
  return `The stones are the same in both, but ${moveNames[move]} is legal only after the second history, where it gets ${percent(second.priors[move])}.`;
}

function outputRows({ moveNames, passes, freed }) {
  const row = (kind, texts, bar) =>
    element(
      `div.row${kind}`,
      {},
      texts.map((text) => element("span", {}, text)),
      bar,
    );
  const { ranking, logits, priors } = passes.at(-1) ?? { ranking: [] };
  const priorIn = (pass, move) => (pass.legal.includes(move) ? percent(pass.priors[move]) : "illegal");
  const numbers = (move) =>
    passes.length > 1 ? passes.map((pass) => priorIn(pass, move)) : [fixed(logits[move]), percent(priors[move])];
  return [
    row(".head", ["move", ...(passes.length > 1 ? ["history 1", "history 2"] : ["logit", "p"])]),
    ranking.map((move) => {
      const style = { left: "0", width: `${100 * priors[move]}%`, color: "var(--imagined)" };
      const bar = element("span.bar", {}, element("span.solid", { style }));
      return row(freed.includes(move) ? ".chosen" : "", [moveNames[move], ...numbers(move)], bar);
    }),
  ];
}

class ForwardPassScene {
  boards = []; // the frames in which a click plays a move

  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("One call of the network", PASS_LINES);
    this.tools = new PositionTools(player.channel);
    this.menus = networkMenus(player);
    this.rows = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "The policy head's output" });
    const title = element("h2", {}, "The policy head's output", element("span.aside", {}, "legal moves only"));
    fill(player.tools, this.tools.node, this.menus.node);
    fill(player.side, this.box.node, element("section.card.fits.logits", {}, title, this.rows));
    this.open = whenChanged((facts) => (this.tools.show(facts), fill(this.rows, outputRows(facts))));
    this.explain = whenChanged((facts, stage) => this.#explain(facts, stage));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = () => 2.5;
  narrowHeight = (width) => (width < NARROW_BELOW ? NARROW_PASS_HEIGHT * (this.facts.passes.length || 1) : 480);

  show({ facts }, { step }) {
    Object.assign(this, { facts, stage: step });
    this.open(facts);
    this.menus.show(facts);
    this.explain(facts, step);
    return facts.passes.length ? `The ${facts.stages[step]}` : "";
  }

  #explain(facts, stage) {
    const [pass, twin] = facts.passes;
    this.box.light(pass ? { [stage]: PART_COLOURS[stage] } : {});
    if (!pass) return (this.story.say(`${endingWords(facts, facts)}. Undo a move.`), this.story.work());
    const name = facts.stages[stage].replace(/^./, (first) => first.toUpperCase());
    this.story.say(
      stage > 0 && tinted(PART_COLOURS[stage], `${name}${twin ? " of history 1" : ""}: `),
      stageWords(facts, pass, stage),
    );
    const hint = this.tools.titled(
      "The softmax turns the legal moves' logits into probabilities.",
      " Click the board to play a move.",
    );
    this.story.work(formula(twin ? historyWords(facts) : hint, []));
  }

  pointer(event, point) {
    const act = this.boards.map((board) => this.tools.actionAt(board, point)).find(Boolean);
    this.player.canvas.style.cursor = act ? "pointer" : "";
    if (event.type === "pointerup") act?.(event);
  }

  draw(pen, width, height) {
    const { facts, stage } = this;
    const tall = (height + 12) / facts.passes.length;
    const rooms = facts.passes.map((_, at) => ({ x: 2, y: 2 + at * tall, width: width - 4, height: tall - 16 }));
    this.boards = rooms.map((room, at) => drawPass(pen, facts, at, room, stage))[0] ?? [];
    if (!rooms.length)
      drawShares(pen, facts, facts, boardFrame(facts, facts.stones, 2, 2, Math.min(width, height) - 4), []);
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, ForwardPassScene);
