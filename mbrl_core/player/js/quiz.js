// An exercise: what comes next stays hidden until the student has entered it. The answers are read off the tape.
//
// A scene's `question(tape, head)` gives, for a moment worth asking about, its words, and either the `number` that is
// the answer or `options` as [text, whether it is right, its short name].
import { element, fill, tinted } from "./dom.js";
import { figures } from "./numbers.js";

const TOLERANCE = 0.015; // the question shows three figures
const NO_QUESTIONS = "With these settings the run has nothing to work out. Change them, or end the exercise.";

const isLater = (a, b) => (a.step - b.step || (a.part ?? Infinity) - (b.part ?? Infinity)) > 0;

export class Quiz {
  node = element("section.card.quiz", { hidden: "", tabindex: -1 });
  #edge = null; // the last moment that may be seen
  #pending = null; // the question just past it
  #verdict = null;
  #score = { right: 0, asked: 0 };
  #shown;
  #mayRewind = true; // to the run's start, if no first question lies ahead

  constructor(player) {
    this.player = player;
    this.aside = element("span.aside");
    this.body = element("div", { "aria-live": "polite" });
    const end = element("button.quiet", { onclick: () => player.channel.endQuiz() }, "End the exercise");
    fill(this.node, element("h2", {}, "Your turn", this.aside), this.body, end);
  }

  get isOn() {
    return Boolean(this.player.scene?.question) && this.player.channel.link.quiz === "1";
  }

  hides(head) {
    return this.isOn && Boolean(this.#edge) && isLater(head, this.#edge);
  }

  limit(head) {
    return this.hides(head) ? this.#edge : head;
  }

  reset() {
    this.#edge = this.#pending = this.#verdict = null;
    this.#shown = undefined;
    this.#mayRewind = true;
  }

  /** Looks ahead for the next question. `after` and `tapeFor` are the player's. */
  refresh(after, tapeFor) {
    const { player } = this;
    const isBeginning = this.isOn && this.node.hidden;
    this.node.hidden = !this.isOn;
    player.root.classList.toggle("quizzed", this.isOn);
    if (!this.isOn) return this.reset();
    // A frame in somebody's course page must not take the keyboard from it.
    if (isBeginning && (self === top || document.hasFocus())) this.node.focus({ preventScroll: true });
    this.#edge ??= player.head;
    while (!this.#pending) {
      if (!tapeFor(this.#edge.step)) return;
      const head = after(this.#edge);
      if (!head) {
        if (!this.#mayRewind) break;
        [this.#edge, this.#mayRewind] = [{ step: player.first, part: null }, false];
        continue;
      }
      const tape = tapeFor(head.step);
      if (!tape) return;
      const question = player.scene.question(tape, head);
      if (question) this.#pending = { head, ...question };
      else this.#edge = head;
    }
    if (this.#shown !== (this.#verdict ?? this.#pending)) this.#show();
  }

  focus() {
    this.body.querySelector("input, button")?.focus({ preventScroll: true });
  }

  #show() {
    const { right, asked } = this.#score;
    this.#shown = this.#verdict ?? this.#pending;
    this.aside.textContent = asked ? `${right} of ${asked} right` : "";
    this.#mayRewind = false;
    const nothing = asked ? "Nothing more is left to predict." : NO_QUESTIONS;
    if (!this.#shown) return fill(this.body, element("p", {}, nothing));
    if (!this.#verdict) {
      fill(this.body, element("p", {}, this.#pending.words), this.#form(this.#pending));
      return this.player.seek(this.#edge.step, this.#edge.part);
    }
    const onward = () => ((this.#verdict = null), this.#show(), this.focus());
    fill(this.body, element("p", {}, this.#verdict), element("button.strong", { onclick: onward }, "Next question"));
  }

  #form({ number, options }) {
    if (options) {
      const answer = options.flatMap(([, isRight, name]) => (isRight ? name : [])).join(" or ");
      const buttons = options.map(([text, isRight]) =>
        element("button", { onclick: () => this.#reveal(isRight, answer) }, text),
      );
      return element("div.options", {}, buttons);
    }
    const input = element("input", { type: "number", step: "any", required: "", "aria-label": "The new value" });
    const onsubmit = (event) => {
      event.preventDefault();
      this.#reveal(Math.abs(input.valueAsNumber - number) <= TOLERANCE * Math.abs(number), figures(number));
    };
    return element("form", { onsubmit }, input, element("button.strong", {}, "Check"));
  }

  #reveal(isRight, answer) {
    const { head } = this.#pending;
    this.#score = { right: this.#score.right + isRight, asked: this.#score.asked + 1 };
    const lead = isRight ? tinted("real", "Right. ") : tinted("danger", "Not quite. ");
    this.#verdict = [lead, `It is ${answer}. The arithmetic is now under the picture.`];
    [this.#edge, this.#pending] = [head, null];
    this.player.seek(head.step, head.part);
    this.focus();
  }
}
