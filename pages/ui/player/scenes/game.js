// A whole game against the search, or the search by itself.
import { menu } from "../controls.js";
import { element, fill, tinted, whenChanged } from "../dom.js";
import { counted, percent, short, whole } from "../numbers.js";
import { barList, formula, storyPanel } from "../panels.js";
import { Player } from "../player.js";
import { PLAYER_NAMES, boardFrame } from "../search/board.js";
import { drawPosition, endingWords, moveAt, moveButtons, playMove } from "../search/position.js";
import { valueText } from "../search/words.js";

const END = 10_000; // past any game's last move, so that the playhead follows the game as it grows

class GameScene {
  constructor(player) {
    this.player = player;
    this.story = storyPanel(player);
    this.buttons = element("div.segments");
    fill(
      player.tools,
      menu(player.channel, "you", () => this.#restart(this.frame.moves)),
      this.buttons,
      menu(player.channel, "game", () => this.#restart([])),
    );
    player.body.classList.add("has-toolbar");
    this.explain = whenChanged((facts, step) => this.#explain(facts, step));
  }

  hasOneUnit = true;
  partsIn = () => 1;
  seconds = (tape) => (tape.facts.world ? 0.6 : 1.2);
  narrowHeight = (width) => (width < 620 ? 2 * width + 60 : 480);

  show({ facts }, { step }) {
    this.explain(facts, step);
    return `Move ${step} of ${this.player.length}`;
  }

  #restart(moves) {
    const { player } = this;
    player.channel.set("moves", moves.join("_"));
    if (player.channel.value("you") !== "neither") return player.seek(END);
    player.seek(moves.length ? player.head.step : 0);
    player.playWhenReady();
  }

  #play(move) {
    playMove(this.player.channel, this.frame.moves, move);
    this.player.seek(END);
  }

  #explain(facts, step) {
    const { channel } = this.player;
    const { frames, moveNames, game } = facts;
    const frame = frames[step];
    const thought = frames.findLastIndex((each, at) => each.result && at < Math.max(step, 1));
    Object.assign(this, { facts, frame, previous: frames[step - 1], thought: frames[thought] });
    const yours = frames.findLast((each, at) => each.isHumans && at < step);
    const button = (text, onclick, isEnabled) => element("button", { onclick, disabled: !isEnabled && "" }, text);
    const examine = () => (channel.set("moves", this.thought.moves.join("_")), channel.set("tab", "understand"));
    fill(
      this.buttons,
      button("Undo", () => this.#restart(yours.moves), yours),
      button("New game", () => this.#restart([]), true),
      [
        frame.isHumans && moveButtons(facts, frame, (move) => this.#play(move)),
        button("Open this search", examine, this.thought),
      ],
    );

    const last =
      this.previous &&
      `${this.previous.isHumans ? "You" : "The search"} played ${moveNames[frame.moves[frame.turns.at(-1)]]}. `;
    const next = !frame.legal.length
      ? `${endingWords(facts, frame)}.`
      : frame.isHumans
        ? "Your move: click the board."
        : `${PLAYER_NAMES[game][frame.player]} is to move.`;
    this.story.say(last, tinted("ink", next));
    this.story.work(formula("Step back to any of your turns and play another move to go on from there.", []));
    const body = this.thought ? this.#verdict(this.thought) : element("p.empty", {}, "It has not moved yet.");
    fill(this.player.side, element("section.card.grows", {}, element("h2", {}, "What the search thought"), body));
  }

  #verdict({ result: { visits, values, priors, move }, legal, player }) {
    const { facts } = this;
    const leaders = legal.toSorted((a, b) => visits[b] - visits[a]).slice(0, facts.guided ? 7 : 12);
    const bars = leaders.map((each) => [
      `${facts.moveNames[each]}, Q ${valueText(facts, values[each])}`,
      visits[each],
      whole(visits[each]),
      each === move ? "selection" : "soft",
    ]);
    const whose = facts.world
      ? "Q is the discounted return"
      : `Q is for ${PLAYER_NAMES[facts.game][player]}, from −1 to +1`;
    const hunches = leaders
      .slice(0, 7)
      .map((each) => [facts.moveNames[each], priors[each], percent(priors[each]), "imagined"]);
    return [
      element("p.note", {}, `Visits, of ${counted(facts.simulations, "simulation")}. ${whose}.`),
      barList(bars),
      facts.guided && [element("p.note", {}, "The priors that it started from."), barList(hunches)],
    ];
  }

  pointer(event, point) {
    const move =
      this.frame.isHumans && !this.player.channel.isChanging ? moveAt(this.facts, this.frame, this.board, point) : null;
    this.player.canvas.style.cursor = move === null ? "" : "pointer";
    if (move !== null && event.type === "pointerup") this.#play(move);
  }

  draw(pen, width, height) {
    const { facts, frame, thought } = this;
    const isStacked = width < 620;
    const [across, down] = isStacked ? [width - 4, height / 2 - 32] : [width / 2 - 14, height - 34];
    const titled = (position, x, y, words) => {
      const board = boardFrame(facts, position.stones, x, y, across, down);
      pen.text(words, board.x, board.y - 13, { size: 15, weight: 650, align: "left", fit: board.width });
      return board;
    };
    this.board = titled(frame, thought || isStacked ? 2 : (width - across) / 2, 28, "The game");
    drawPosition(pen, facts, frame, this.board, null, null, this.previous?.stones);
    if (!thought) return;
    const { visits, move } = thought.result;
    const board = titled(
      thought,
      ...(isStacked ? [2, height / 2 + 28] : [width - across - 2, 28]),
      "Where the search's visits went",
    );
    drawPosition(
      pen,
      facts,
      thought,
      board,
      (each) => ({ level: visits[each] / Math.max(...visits), text: short(visits[each]) }),
      move,
    );
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, GameScene);
