// Turns the pages of a guide that Python has rendered, and tells its host which moment the picture should show.
import { allowMotionOnce, element, isPlainClick } from "../dom.js";

const SMALLEST_EQUATION = 0.72; // of its usual size; one that is wider still scrolls

function fitEquations(article) {
  for (const equation of article.querySelectorAll(".equation")) {
    equation.style.fontSize = "";
    const share = equation.clientWidth / equation.scrollWidth;
    if (share < 1) equation.style.fontSize = `${Math.max(0.98 * share, SMALLEST_EQUATION)}em`;
    if (share < SMALLEST_EQUATION) equation.tabIndex = 0;
  }
}

/** Marks the option that the reader has chosen for a prediction, and shows the answer in words and picture. */
export function reveal(option) {
  const question = option.closest(".predict");
  if (question.matches(".answered")) return;
  const answer = question.querySelector(".answer");
  const verdict = option.matches("[data-right]") ? "Right. " : "Not quite. ";
  (answer.querySelector("p") ?? answer).prepend(element("b", {}, verdict));
  option.classList.add("chosen");
  question.classList.add("answered");
  for (const each of option.parentElement.children) each.ariaDisabled = "true";
  answer.tabIndex = -1;
  answer.focus({ preventScroll: true });
  answer.scrollIntoView({ block: "nearest" });
  answer.querySelector("[data-moment]")?.click(); // the answer speaks of what that moment shows
}

export class Guide {
  #at = 0;

  /** `go` is given a step's id, and which of its moments to show. */
  constructor(node, go, signal) {
    Object.assign(this, { node, go, articles: [...node.querySelectorAll("article")] });
    node.addEventListener("click", (event) => this.#hearClick(event), { signal });
    document.addEventListener("keydown", (event) => this.#hearKey(event), { signal });
    const fit = () => fitEquations(this.articles[this.#at]);
    addEventListener("resize", fit, { signal });
    document.fonts.addEventListener("loadingdone", fit, { signal });
  }

  get step() {
    return this.articles[this.#at].dataset.step;
  }

  show(step) {
    this.#at = Math.max(this.#numberOf(step), 0);
    this.articles.forEach((article, at) => article.classList.toggle("current", at === this.#at));
    this.node.querySelectorAll("nav a").forEach((link, at) => (link.ariaCurrent = at === this.#at ? "step" : null));
    const numbers = this.node.querySelector("nav ol"); // on a phone they scroll, to save a row
    numbers.scrollLeft = numbers.children[this.#at].offsetLeft - numbers.clientWidth / 2;
    this.node.querySelector(".back").ariaDisabled = String(this.#at === 0);
    this.node.querySelector(".next").ariaDisabled = String(this.#at === this.articles.length - 1);
    fitEquations(this.articles[this.#at]);
  }

  focus() {
    this.articles[this.#at].focus({ preventScroll: true });
  }

  #numberOf(step) {
    return this.articles.findIndex((article) => article.dataset.step === step);
  }

  #turnTo(at, keepsFocus = false) {
    const article = this.articles[at];
    if (!article) return;
    this.show(article.dataset.step);
    this.go(this.step, 0);
    article.scrollTop = 0;
    // A button that has just gone out of sight cannot keep the focus.
    if (!keepsFocus || at === 0 || at === this.articles.length - 1) this.focus();
    if (this.node.getBoundingClientRect().top < 0) this.node.scrollIntoView();
  }

  #hearClick(event) {
    const [link, button] = ['a[href^="?guide="]', "button"].map((kind) => event.target.closest(kind));
    if (button?.dataset.moment && event.isTrusted) allowMotionOnce(); // and not where `reveal` has pressed it
    if (link && isPlainClick(event)) {
      event.preventDefault();
      this.#turnTo(this.#numberOf(new URLSearchParams(link.search).get("guide")));
    } else if (button?.matches(".back, .next")) this.#turnTo(this.#at + (button.matches(".next") ? 1 : -1), true);
    else if (button?.dataset.moment) this.go(this.step, Number(button.dataset.moment));
    else if (button?.closest(".options")) reveal(button);
  }

  /** The arrows work only within the guide, as the player steps with them. A presenter's clicker sends the others. */
  #hearKey(event) {
    const [target, isWithin] = [event.composedPath()[0], event.composedPath().includes(this.node)];
    const arrows = isWithin && !target.matches(".equation") ? { ArrowLeft: -1, ArrowRight: 1 } : {};
    const direction = { ...arrows, PageUp: -1, PageDown: 1 }[event.key];
    if (!direction || !isPlainClick(event) || !this.node.checkVisibility() || target.matches("select")) return;
    event.preventDefault();
    this.#turnTo(this.#at + direction);
  }
}
