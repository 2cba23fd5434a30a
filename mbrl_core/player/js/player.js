// Plays a tape, forwards and backwards. It holds the playhead and the windows; a scene does the drawing.
//
// A scene has:
//   partsIn(tape, step)       how many updates or phases a step has
//   seconds(tape, head, unit) how long to stay on a frame at normal speed
//   show(tape, head, progress) bring its panels to this moment, and return the timeline's caption
//   draw(pen, width, height)  paint the canvas
//   isMoving                  whether the picture would change with more progress
// and may have hasOneUnit, pointer(event, point), wheel(event, point), narrowHeight(width) and question(tape, head).
// While paused, `progress` is 1 and the picture depends on nothing but the tape and the playhead.
import { applyLook, mainSliders } from "./controls.js";
import { element, fill, mayMoveNow } from "./dom.js";
import { clamp, firstAtLeast } from "./numbers.js";
import { Quiz } from "./quiz.js";
import { Stage } from "./stage.js";
import { transportBar, transportKeys } from "./transport.js";

const UNITS = { update: "part", phase: "part", round: "part", episode: "chapter" };
const KEPT_WINDOWS = 8;

export class Player {
  length = 0;
  plays = false;
  #held = [[0, 0]]; // the stretches of steps that can be shown: the whole run, unless it was too large to store
  #asked = { step: 0, part: null }; // may lie past the end, and is kept for when the run grows again
  #tapes = [];
  #shown = null; // the last tape drawn, which stays up until the next one arrives
  #run = "";
  #seek = 0;
  #wanted = null;
  #elapsed = 0;
  #lastTime = 0;
  #frame = 0;
  #isStale = false;
  #isGrowing = false; // more steps are on their way, so the end is no reason to stop
  #playsWhenReady = false;

  constructor(root, channel, moved, Scene) {
    Object.assign(this, { root, channel, moved, Scene });
    this.stage = new Stage(
      root,
      () => this.restyle(),
      (place) => requestAnimationFrame(() => this.announce(`${place}. ${this.story.innerText}`)),
    );
    this.canvas = this.stage.canvas;
    this.canvas.onkeydown = transportKeys(this);
    this.quiz = new Quiz(this);
    this.account = element("p.unseen", { role: "status" });
    this.tools = element("div.tools");
    this.story = element("div.story");
    this.side = element("div.side");
    this.body = element("div.player", {}, mainSliders(channel), this.tools, this.stage.node);
    fill(root, this.body, this.account);
    channel.describe = () => {
      const wanted = this.#wanted ?? this.head.step;
      const holds = this.#tapeAt(wanted) ? this.#run : "";
      return { ...(this.#isGrowing ? this.#asked : this.head), wanted, holds, seek: this.#seek, plays: this.plays };
    };
    channel.listeners.push((answer, tape) => this.#receive(answer, tape));
    document.fonts.ready.then(() => this.redraw());
  }

  get first() {
    return this.#held[0][0];
  }

  get last() {
    return this.#held.at(-1)[1];
  }

  get head() {
    const asked = this.#asked.step;
    const [before, after] = [this.#heldFrom(asked, -1), this.#heldFrom(asked, 1)];
    const step = after - asked < asked - before ? after : before;
    return step === this.#asked.step ? this.#asked : { step, part: null };
  }

  get unit() {
    if (this.quiz.isOn) return "part";
    return this.scene?.hasOneUnit ? "step" : (UNITS[this.channel.value("by")] ?? "step");
  }

  close() {
    cancelAnimationFrame(this.#frame);
    this.#frame = -1;
    this.stage.resizing.disconnect();
  }

  toggle() {
    if (this.plays) return this.#rest(this.head);
    if (this.#isAtQuestion) return this.quiz.focus();
    if (!this.#next(this.head, 1)) this.#asked = { step: 0, part: null };
    if (this.unit !== "part") this.#asked = { step: this.head.step, part: null };
    this.plays = true;
    this.#elapsed = this.#lastTime = 0;
    this.redraw();
  }

  /** Starts playing once the changes under way have been answered. */
  playWhenReady() {
    this.#playsWhenReady = true;
  }

  pause() {
    if (this.plays) this.toggle();
  }

  step(direction) {
    if (direction > 0 && this.#isAtQuestion) return this.quiz.focus();
    this.#rest(this.#next(this.head, direction) ?? this.head);
  }

  seek(step, part = null) {
    this.#rest({ step, part });
  }

  unitChanged() {
    if (this.unit !== "part") this.#asked = { step: this.head.step, part: null };
    this.redraw();
  }

  redraw() {
    this.#isStale = true;
    this.#nextFrame();
  }

  restyle() {
    this.stage.mostZoom = applyLook(this.root, this.channel);
    this.stage.restyle();
    this.#paint();
  }

  picture() {
    return this.stage.picture();
  }

  /** For a screen reader. Nothing is said while playing, as it could never keep up. */
  announce(words) {
    if (this.account.textContent !== words) this.account.textContent = words;
  }

  get #isAtQuestion() {
    return this.quiz.hides(this.#next(this.head, 1) ?? this.head);
  }

  /** This step if it is held, or else the next that is, in this direction. There may be none short of infinity. */
  #heldFrom(step, direction) {
    const stretch =
      direction > 0 ? this.#held.find(([, last]) => last >= step) : this.#held.findLast(([first]) => first <= step);
    return stretch ? clamp(step, ...stretch) : direction * Infinity;
  }

  #nextFrame() {
    this.#frame ||= requestAnimationFrame((time) => this.#tick(time));
  }

  #rest(head) {
    this.plays = false;
    this.#asked = this.quiz.limit(head);
    this.#paint();
    this.moved();
    this.channel.restSoon();
  }

  #receive(answer, tape) {
    if (answer.run !== this.#run) this.#tapes = [];
    if (answer.run !== this.#run || answer.seek.id !== this.#seek) this.quiz.reset();
    this.#run = answer.run;
    [this.length, this.#held] = [answer.length, answer.held ?? [[0, answer.length]]];
    this.#isGrowing = answer.isGrowing;
    if (tape) this.#tapes = [tape, ...this.#tapes.filter((kept) => kept.first !== tape.first)].slice(0, KEPT_WINDOWS);
    this.#wanted = null;
    if (answer.seek.id !== this.#seek) {
      this.#seek = answer.seek.id;
      this.#asked = { step: answer.seek.step, part: answer.seek.part };
      this.plays = mayMoveNow() && answer.seek.plays;
      this.#elapsed = this.#lastTime = 0;
    }
    if (this.#playsWhenReady && !this.channel.isChanging) [this.plays, this.#playsWhenReady] = [true, false];
    if (!this.scene) this.#build();
    this.restyle();
    if (this.plays) this.redraw();
  }

  #build() {
    this.scene = new this.Scene(this);
    this.transport = transportBar(this);
    this.body.append(this.transport.node, this.story, element("div.column", {}, this.quiz.node, this.side));
  }

  #tapeAt(step) {
    return this.#tapes.find((tape) => tape.first <= step && step <= tape.last);
  }

  /** The step's tape. If that is not here, it is sent for. */
  #need(step) {
    if (this.#tapeAt(step)) return this.#tapeAt(step);
    this.#wanted = step;
    this.channel.fetch();
  }

  /** The playhead one unit away, or null at either end. */
  #next({ step, part }, direction) {
    const tape = this.#tapeAt(step);
    if (this.unit === "part" && step > 0) {
      if (!tape) return { step, part };
      const last = this.scene.partsIn(tape, step) - 1;
      const moved = Math.min(part ?? last, last) + direction;
      if (moved >= 0 && moved <= last) return { step, part: moved };
    }
    if (direction > 0 ? step >= this.last : step <= this.first) return null;
    const neighbour = this.#heldFrom(step + direction, direction);
    if (this.unit === "part") return { step: neighbour, part: direction > 0 ? 0 : null };
    if (this.unit === "step") return { step: neighbour, part };
    const ends = this.#shown.facts.chapters;
    const end =
      direction > 0 ? (ends[firstAtLeast(ends, step + 1)] ?? this.length) : ends[firstAtLeast(ends, step) - 1];
    return { step: this.#heldFrom(clamp(end ?? 0, this.first, this.last), direction), part: null };
  }

  #seconds() {
    const tape = this.#tapeAt(this.head.step);
    return tape && this.scene.seconds(tape, this.#within(tape), this.unit) / Number(this.channel.value("speed"));
  }

  /** The playhead with its part made definite, unless the step is shown whole. */
  #within(tape) {
    const { step, part } = this.head;
    if (step === 0 || (part === null && this.unit !== "part")) return { step, part: null };
    return { step, part: Math.min(part ?? Infinity, this.scene.partsIn(tape, step) - 1) };
  }

  #tick(time) {
    this.#frame = 0;
    const before = this.#asked;
    if (this.plays) {
      this.#elapsed += this.#lastTime ? Math.min(time - this.#lastTime, 100) / 1000 : 0;
      this.#lastTime = time;
      this.#advance();
    }
    if (this.#isStale || this.#asked !== before || this.scene.isMoving) this.#paint();
    if (this.plays) this.#nextFrame();
  }

  #advance() {
    let seconds = this.#seconds();
    for (; seconds && this.#elapsed >= seconds; seconds = this.#seconds()) {
      const next = this.#next(this.head, 1);
      if (next && this.quiz.hides(next)) return this.#rest(this.head);
      if (!next) return this.#isGrowing ? void (this.#elapsed = seconds) : this.#rest(this.head);
      this.#elapsed -= seconds;
      this.#asked = next;
      this.moved();
    }
    if (!seconds) return void (this.#elapsed = 0);
    // Ask for the next window a second before it is needed.
    const { last } = this.#tapeAt(this.head.step);
    const stepsASecond = { part: 2, step: 1 / seconds, chapter: Infinity }[this.unit];
    if (last < this.last && last - this.head.step <= stepsASecond) this.#need(this.#heldFrom(last + 1, 1));
  }

  #paint() {
    if (!this.scene) return;
    this.#isStale = false;
    const tape = this.#tapeAt(this.head.step);
    if (tape) {
      const progress = this.plays ? Math.min(this.#elapsed / this.#seconds(), 1) : 1;
      [this.#shown, this.stage.scene] = [tape, this.scene];
      const caption = this.scene.show(tape, this.#within(tape), progress);
      this.transport.refresh(caption);
      if (!this.plays && !this.stage.isPointing) this.announce(`${caption}. ${this.canvas.ariaLabel ?? ""}`);
    } else {
      this.transport.refresh();
      this.#need(this.head.step);
    }
    if (!this.#shown) return;
    this.body.style.setProperty("--narrow-height", `${this.scene.narrowHeight?.(this.stage.width) ?? 520}px`);
    this.stage.draw();
    if (tape)
      this.quiz.refresh(
        (head) => this.#next(head, 1),
        (step) => this.#need(step),
      );
  }
}
