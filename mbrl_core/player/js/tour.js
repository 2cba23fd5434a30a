// A short walk round the page. Each card rings a real control, which stays usable.
import { element, fill } from "./dom.js";
import { float, placeBy } from "./overlay.js";

export class Tour {
  #host = null;
  #frame = 0;

  constructor(root, style) {
    Object.assign(this, { root, style });
    this.ring = element("div.ring");
    this.words = element("div", { "aria-live": "polite" });
    this.count = element("span.aside");
    this.back = element("button", { onclick: () => this.#show(this.at - 1) }, "Back");
    this.next = element("button.strong", { onclick: () => this.#show(this.at + 1) });
    this.card = element(
      "div.tour",
      { role: "dialog", "aria-label": "Tour" },
      this.words,
      element(
        "div.buttons",
        {},
        this.count,
        element("button", { onclick: this.#end }, "End tour"),
        this.back,
        this.next,
      ),
    );
  }

  start(cards) {
    this.close();
    this.cards = cards.filter((card) => this.#find(card));
    this.opener = document.activeElement;
    this.#host = float(this.root, this.style, this.ring, this.card);
    document.addEventListener("keydown", this.#hearEscape);
    this.#show(0);
    this.next.focus();
    this.#follow();
  }

  close() {
    cancelAnimationFrame(this.#frame);
    document.removeEventListener("keydown", this.#hearEscape);
    this.#host?.remove();
  }

  #end = () => (this.close(), this.opener.focus());
  #hearEscape = (event) => event.key === "Escape" && this.#end();

  #find({ target }) {
    const found = [this.root, document].flatMap((place) => [...place.querySelectorAll(target)]);
    return found.find((node) => node.getBoundingClientRect().height);
  }

  #show(at) {
    if (at === this.cards.length) return this.#end();
    this.at = Math.max(at, 0);
    const card = this.cards[this.at];
    fill(this.words, element("h2", {}, card.title), element("p", {}, card.words));
    this.count.textContent = `${this.at + 1} of ${this.cards.length}`;
    this.next.textContent = this.at + 1 < this.cards.length ? "Next" : "Done";
    this.back.style.visibility = this.at ? "" : "hidden";
    if (!this.at) this.next.focus();
    const box = this.#find(card)?.getBoundingClientRect();
    if (box && (box.top < 0 || box.bottom > innerHeight)) this.#find(card).scrollIntoView({ block: "center" });
  }

  /** The page may scroll or lay itself out again at any time. */
  #follow = () => {
    const box = this.#find(this.cards[this.at])?.getBoundingClientRect();
    this.ring.hidden = !box;
    if (box) {
      for (const side of ["left", "top", "width", "height"]) this.ring.style[side] = `${box[side]}px`;
      placeBy(this.card, box, 14);
    }
    this.#frame = requestAnimationFrame(this.#follow);
  };
}
