// A system under model-based control, beside its phase portrait and the ladder of methods.
import { ControlMoment, roundsIn } from "./moment.js";
import { Portrait } from "./portrait.js";
import { SYSTEMS } from "./systems.js";
import { controlArithmetic, controlSentence, returnText } from "./words.js";
import { flagButton, menu, segments } from "../../../player/js/controls.js";
import { element, fill, whenChanged } from "../../../player/js/dom.js";
import { counted, whole } from "../../../player/js/numbers.js";
import { algorithmBox, barList, storyPanel } from "../../../player/js/drawing/panels.js";
import { Player } from "../../../player/js/player.js";

const RUNGS = [
  [null, "The base: random data, one fit, and one plan run open loop"],
  ["aggregate", "Add the planner's own steps to the data, and refit"],
  ["replan", "Replan at every step (MPC)"],
  ["ensemble", "Plan with an ensemble's particles (PETS)"],
];

const LISTED_EPISODES = 30;

/** `leaveOut` takes the keys of the settings that make no difference to the run on show. */
function ladder(channel) {
  const rungs = RUNGS.map(([key, words], at) => {
    const input = element("input", {
      type: "checkbox",
      role: "switch",
      onchange: () => channel.set(key, Number(input.checked)),
    });
    const refresh = () => (input.checked = !key || channel.value(key) === "1");
    channel.listeners.push(refresh);
    refresh();
    return { key, input, node: element("label.rung", {}, input, element("b", {}, at + 1), words) };
  });
  const menus = ["reward", "dynamics", "attitude"].map((key) => menu(channel, key));
  const leaveOut = (keys) => {
    for (const { key, input } of rungs) input.disabled = !key || !channel.canChange(key) || keys.includes(key);
    for (const node of menus) node.hidden = keys.includes(node.dataset.key);
  };
  const node = element(
    "section.card.ladder",
    {},
    element("h2", {}, "The ladder"),
    rungs.map((rung) => rung.node),
    element("div.choices", {}, menus),
  );
  return { node, leaveOut };
}

class ControlScene {
  portrait = new Portrait();

  constructor(player) {
    const { channel } = (this.player = player);
    this.story = storyPanel(player);
    this.box = algorithmBox();
    this.ladder = ladder(channel);
    this.truth = flagButton(channel, "truth", "True error", () => player.redraw());
    this.note = element("p.note");
    this.episodes = element("div.scroller", { tabindex: 0, role: "group", "aria-label": "Episodes" });
    this.whatIfs = element("div.menu");
    fill(
      player.side,
      this.ladder.node,
      this.box.node,
      element("section.card.grows", {}, element("h2", {}, "Return of each episode"), this.episodes),
      this.note,
    );
    fill(player.tools, menu(channel, "task"), menu(channel, "planner"), this.whatIfs, this.truth);
    player.body.classList.add("has-toolbar");
    this.offer = whenChanged((names) => this.#offer(names.split("\n")));
    this.describe = whenChanged((facts) => this.#describe(facts));
    this.explain = whenChanged((tape, step, part, choice) =>
      this.#explain(new ControlMoment(tape, { step, part }), choice),
    );
  }

  partsIn = (tape, step) => roundsIn(tape, step) + 1;
  seconds = (tape, head, unit) => (unit === "part" ? 0.9 : tape.facts.seconds);
  narrowHeight = (width) => (width < 620 ? 2 * width + 40 : 500);

  #offer(names) {
    const { channel } = this.player;
    const current = () => Number(channel.value("whatif"));
    const choose = (at) => (
      this.player.pause(),
      channel.set("whatif", at === current() ? -1 : at),
      this.player.redraw()
    );
    this.choices = segments(
      "What if",
      names.map((name, at) => [at, name]),
      current,
      choose,
    );
    fill(this.whatIfs, element("span", {}, "What if"), this.choices.node);
  }

  show(tape, { step, part }) {
    this.offer(tape.facts.whatIfs.join("\n"));
    this.describe(tape.facts);
    this.explain(tape, step, part, Number(this.player.channel.value("whatif")));
    const { realSteps } = tape.facts;
    return this.moment.episode.isTest
      ? `Test episode, step ${step - realSteps}`
      : `Real step ${whole(step)} of ${whole(realSteps)}`;
  }

  #describe(facts) {
    this.box.write(
      "The loop",
      facts.loop.map(([id, text], at) => [id, at + 1, text]),
    );
    this.ladder.leaveOut(facts.unused);
    this.truth.hidden = !facts.knowsTruth || facts.particles === 1; // then there is only one map, or none
    this.note.textContent = facts.realSteps
      ? `The dynamics are learned from observations alone. The reward function is ${facts.isRewardGiven ? "given" : "learned too"}.`
      : "The ceiling: the planner is given the true equations and the reward, and learns nothing.";
  }

  #explain(moment, choice) {
    this.moment = moment;
    this.whatIf = moment.whatIf(choice);
    this.choices.refresh();
    this.story.say(controlSentence(moment, this.whatIf));
    this.story.work(controlArithmetic(moment));
    const justFitted = moment.behind > 0 && moment.step - moment.behind <= 3;
    this.box.light({
      collect: moment.step > 0 && !moment.search && "real",
      fit: justFitted && "accent",
      plan: moment.search?.step === moment.step && (moment.round !== null || this.player.unit !== "part") && "imagined",
      act: moment.search && moment.hasActed && "real",
    });
    const { episodes } = moment;
    const bars = episodes.slice(-LISTED_EPISODES).map(({ start, last, total, name, isTest, isUnderWay }) => {
      const label = isUnderWay ? `so far, in ${counted(last - start + 1, "step")}` : name;
      return [label, total, returnText(total), isTest ? "accent" : "real", isUnderWay];
    });
    const unlisted = episodes.length - bars.length;
    fill(
      this.episodes,
      barList(bars.reverse()),
      unlisted > 0 && element("p.note", {}, `And ${counted(unlisted, "earlier episode")}.`),
    );
  }

  draw(pen, width, height) {
    const { moment } = this;
    const { palette } = pen;
    const isStacked = width < 620;
    const [wide, tall] = isStacked ? [width, height / 2 - 24] : [width / 2, height];
    const system = { x: 2, y: 22, width: wide - (isStacked ? 4 : 30), height: tall - (isStacked ? 26 : 44) };
    const plane = isStacked
      ? { x: 30, y: tall + 42, width: width - 32, height: height - tall - 94 }
      : { x: wide + 14, y: 22, width: wide - 16, height: height - 72 };
    const title = (words, room) => pen.text(words, room.x, room.y - 12, { size: 14, weight: 650, align: "left" });
    const key = (entries, room, y) => {
      let x = room.x + room.width;
      for (const [words, colour] of entries.filter(([words]) => words).reverse()) {
        pen.text(words, x, y, { size: 12, colour: palette[colour], align: "right" });
        x -= pen.context.measureText(words).width + 12;
      }
    };
    title("The system", system);
    const { hint } = this.#within(pen, system, () => SYSTEMS[moment.facts.task](pen, system, moment));
    key(
      [
        ["— real", "real"],
        [
          moment.round !== null
            ? `${moment.facts.shownPlans} of the plans`
            : moment.facts.particles > 1
              ? "- - each member's trajectory"
              : "- - imagined",
          "imagined",
        ],
      ],
      system,
      system.y - 12,
    );
    key([[hint, "soft"]], system, system.y + system.height + 10);

    const { particles, knowsTruth, randomSteps } = moment.facts;
    const wantsError = particles === 1 || this.player.channel.value("truth") === "1";
    const place = this.portrait.draw(
      pen,
      plane,
      moment,
      wantsError && knowsTruth ? "error" : particles > 1 && "epistemic",
    );
    title(moment.facts.task === "river" ? "What it knows" : "Phase portrait", plane);
    key(
      [
        [randomSteps && "○ random data", "ink"],
        [moment.behind > randomSteps && "• planner's data", "ink"],
        ["— now", "real"],
      ],
      plane,
      plane.y - 12,
    );
    this.#within(pen, plane, () => {
      this.#trace(pen, moment.trail.slice(-60), place, { stroke: palette.real, width: 2.2 });
      pen.disc(...place(moment.pose), 5.5, { fill: palette.real, stroke: palette.page });
      return { place };
    });
  }

  /** Draws a picture, clipped to its room, and then the trajectories where it says that they go. */
  #within(pen, room, drawPicture) {
    const { moment, whatIf } = this;
    const { palette, context } = pen;
    context.save();
    context.beginPath();
    context.rect(room.x, room.y, room.width, room.height);
    context.clip();
    const picture = drawPicture();
    const trace = (path, style) => this.#trace(pen, path, picture.place, style);
    const imagined = { stroke: palette.imagined, dashed: true };
    moment.candidates.forEach((path, at) =>
      trace(
        path,
        at < moment.facts.shownElites ? { stroke: palette.imagined, width: 2.2 } : { ...imagined, alpha: 0.6 },
      ),
    );
    for (const path of whatIf?.guessed ?? moment.trajectories) trace(path, { ...imagined, width: 1.8 });
    if (whatIf?.truth) trace(whatIf.truth, { stroke: palette.ink, width: 2 });
    context.restore();
    pen.box(room.x, room.y, room.width, room.height, { stroke: palette.rule });
    return picture;
  }

  /** An angle that wraps round breaks the line in the portrait, where the two sides are far apart. */
  #trace(pen, path, place, style) {
    const points = path.map((pose, at) => place(pose, at / (path.length - 1 || 1)));
    const isSplit = this.moment.facts.task === "pendulum" && place.length === 1;
    pen.context.beginPath();
    points.forEach((point, at) =>
      pen.context[at && !(isSplit && Math.abs(path[at][0] - path[at - 1][0]) > Math.PI) ? "lineTo" : "moveTo"](
        ...point,
      ),
    );
    pen.paint(style);
    if (style.stroke !== pen.palette.real) pen.disc(...points.at(-1), 2.5, { fill: style.stroke, alpha: style.alpha });
  }
}

export const mount = (root, channel, moved) => new Player(root, channel, moved, ControlScene);
