// The self-play loop, one stage at a time, with sample games and the gate match.
import { element, fill, tinted, whenChanged } from "../../../player/js/dom.js";
import { tex } from "../../../player/js/formulas.js";
import { counted, fixed, percent, whole } from "../../../player/js/numbers.js";
import { algorithmBox, formula, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";
import { drawMeter, drawSampleGames, drawTrainingLoop } from "../../shared/networks/scenes/training.js";
import { networkMenus } from "../../shared/search/scenes/network_menus.js";

const STAGES = ["self-play", "learn", "gate"];
const [SELF_PLAY, LEARN, GATE] = [0, 1, 2];
const STAGE_COLOURS = ["real", "imagined", "reward"];
const STAGE_LINES = [
  [
    0,
    "1",
    [
      "Self-play: the champion's search plays itself; keep each position ",
      tex`s`,
      ", its visit shares ",
      tex`\pi`,
      " and the result ",
      tex`z`,
    ],
  ],
  [1, "2", ["Learn: train the challenger to lower ", tex`(z - v)^2 - \pi^\top \ln p + \beta \|\theta\|^2`]],
  [2, "3", "Gate: the challenger takes over if it scores more than 55% against the champion"],
];

const championName = (number) => (number ? `of generation ${number}` : "untrained");

function gateWords({ wins, draws, losses, set_aside: setAside, scored, score, passed }) {
  const rest = setAside
    ? ` With so many draws, pairs that ended level are set aside, and the other ${counted(scored, "game")} give`
    : " That is";
  return `the challenger won ${wins}, drew ${draws} and lost ${losses}.${rest} ${percent(score, 1)}, so ${passed ? "it is the new champion" : "the champion stays"}.`;
}

class SelfPlayScene {
  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.box.write("Each generation", STAGE_LINES);
    this.rows = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "Generations" });
    this.source = element("span.aside");
    this.menus = networkMenus(player);
    fill(player.tools, this.menus.node);
    this.head = element("div.row.head");
    fill(
      player.side,
      this.box.node,
      element("section.card.fits.generations", {}, element("h2", {}, "The log", this.source), this.head, this.rows),
    );
    this.explain = whenChanged((facts, step, stage) => this.#explain(facts, step, stage));
  }

  partsIn = () => STAGES.length;
  seconds = (tape, { part }, unit) => (unit === "part" ? [2.6, 1.6, 2.2][part ?? GATE] : 0.7);
  narrowHeight = (width) => (width < 620 ? 740 : 470);

  show(tape, { step, part }, progress) {
    Object.assign(this, { tape, step, stage: step ? (part ?? GATE) : null });
    this.progress = part === SELF_PLAY ? Math.min(progress / 0.8, 1) : 1;
    this.isMoving = this.progress < 1;
    this.explain(tape.facts, step, this.stage);
    this.menus.show(tape.facts);
    return `Generation ${step} of ${tape.facts.recipe.generations}${part === null || !step ? "" : ` · ${STAGES[part]}`}`;
  }

  #explain(facts, step, stage) {
    const { log, shares, recipe } = facts;
    const line = log[step - 1];
    const cells = (...texts) => texts.map((text) => element("span", {}, text));
    const rowOf = ({ policy_loss: policy, value_loss: value, verdict }, at) => {
      const reached = at + 1 < step ? GATE : stage;
      const score = [percent(verdict.score), verdict.passed ? " ✓" : ""];
      return element(
        at + 1 === step ? "div.row.focus" : "div.row",
        {},
        cells(at + 1, reached >= LEARN && fixed(policy, 3), reached >= LEARN && fixed(value, 3)),
        cells(reached === GATE && (verdict.passed ? tinted("real", score) : score)),
        cells(reached === GATE && shares[at + 1] && percent(shares[at + 1][0], 1)),
      );
    };
    fill(this.source, shares.length ? "of this run, trained just now" : "recorded when this network was trained");
    fill(this.head, cells("", "policy loss", "value loss", "gate", shares.length > 0 && "optimal"));
    fill(this.rows, log.slice(0, step).map(rowOf));
    this.rows.scrollTop = this.rows.scrollHeight;
    this.box.light({ [stage]: STAGE_COLOURS[stage] });
    if (!line)
      return (
        this.story.say("The network starts with random weights, and is told nothing but the rules."),
        this.story.work()
      );
    const words = [
      `the champion played ${whole(recipe.games)} games against itself, searching ${counted(recipe.simulations, "simulation")} a move. They gave ${whole(line.positions)} positions.`,
      `the challenger took ${whole(recipe.steps)} gradient steps on the replay buffer's ${whole(line.window.positions)} positions, rotated and mirrored at random.`,
      gateWords(line.verdict),
    ];
    this.story.say(tinted(STAGE_COLOURS[stage], `${["Self-play", "Learn", "Gate"][stage]}: `), words[stage]);
    const { points, scored, score } = line.verdict;
    const working = [
      ["The first few moves of a game are random or drawn from π, so that no two games need be alike.", []],
      [
        "The mean loss over those steps, without the L2 penalty",
        [
          ["loss", fixed(line.value_loss + line.policy_loss, 3), "ink"],
          ["="],
          [tex`(z - v)^2`, fixed(line.value_loss, 3), "accent"],
          ["+"],
          [tex`-\pi^\top \ln p`, fixed(line.policy_loss, 3), "imagined"],
        ],
      ],
      scored
        ? [
            "The challenger's score",
            [
              ["score", percent(score, 1), "ink"],
              ["="],
              ["wins + draws / 2", whole(points), "reward"],
              ["/"],
              ["games scored", whole(scored)],
            ],
          ]
        : ["Every pair of games ended level, so nothing tells the two apart.", []],
    ];
    this.story.work(formula(...working[stage]));
  }

  draw(pen, width, height) {
    const isStacked = width < 620;
    const below = this.#drawLoop(pen, width, isStacked);
    const games = isStacked
      ? { x: 2, y: below, width: width - 4, height: width / 3 + 40 }
      : { x: 2, y: below, width: width * 0.62, height: height - below };
    const hasGames = this.tape.facts.game;
    if (hasGames) drawSampleGames(pen, games, this.tape, this.step, this.progress);
    const left = isStacked || !hasGames ? 2 : games.width + 34;
    this.#drawScores(pen, left, isStacked && hasGames ? below + games.height + 14 : below, width - left - 2);
  }

  /** Returns where the room below it begins. */
  #drawLoop(pen, width, isStacked) {
    const { step, stage, tape } = this;
    const { log, recipe } = tape.facts;
    const line = log[step - 1];
    const when = (first, lines) => (line && stage >= first ? lines() : []);
    const parts = [
      [
        "Champion",
        [championName(line?.champions[stage === GATE ? 1 : 0])],
        stage === GATE && line.verdict.passed ? GATE : SELF_PLAY,
      ],
      [
        "Self-play",
        when(SELF_PLAY, () => [counted(recipe.games, "game"), `${percent(line.outcomes[1] / recipe.games)} drawn`]),
        SELF_PLAY,
      ],
      [
        "Replay buffer",
        when(SELF_PLAY, () => [
          counted(line.window.positions, "position"),
          `from ${counted(line.window.generations, "generation")}`,
        ]),
        LEARN,
      ],
      [
        "Challenger",
        when(LEARN, () => [`policy loss ${fixed(line.policy_loss, 3)}`, `value loss ${fixed(line.value_loss, 3)}`]),
        LEARN,
      ],
      [
        "Gate",
        when(GATE, () => [
          `scores ${percent(line.verdict.score, 1)}`,
          line.verdict.passed ? "passes" : "does not pass",
        ]),
        GATE,
      ],
    ];
    const entered = [null, SELF_PLAY, SELF_PLAY, LEARN, GATE];
    const boxes = parts.map(([title, lines, own], at) => ({
      title,
      lines,
      isLit: own === stage,
      isEntered: entered[at] === stage,
    }));
    const back = { words: "over 55%: the challenger becomes champion", isLit: stage === GATE && line.verdict.passed };
    return drawTrainingLoop(pen, width, isStacked, boxes, back, STAGE_COLOURS[stage]);
  }

  #drawScores(pen, x, y, width) {
    const { palette } = pen;
    const { log, shares, passMark } = this.tape.facts;
    const judged = this.stage === GATE ? this.step : Math.max(this.step - 1, 0);
    const meter = (top, ...rest) => drawMeter(pen, x, top, width, ...rest);
    const title = (words, top) => pen.text(words, x, top, { size: 14, weight: 650, align: "left", fit: width });
    title(judged ? `Gate match ${judged}` : "No gate match yet", y);
    if (judged) {
      const { wins, draws, losses, score, passed } = log[judged - 1].verdict;
      meter(y + 22, `${wins} won, ${draws} drawn, ${losses} lost`, score, passed ? "real" : "soft");
      pen.box(x + width * passMark - 1, y + 29, 2, 18, { fill: palette.ink });
      pen.text("55%", x + width * passMark, y + 56, { size: 11, colour: palette.soft });
    }
    if (!shares.length) return;
    title("The champion's optimal moves", y + 84);
    meter(y + 106, "the policy head alone", shares[judged][0], "imagined");
    meter(y + 146, "with a short search", shares[judged][1], "accent");
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, SelfPlayScene);
