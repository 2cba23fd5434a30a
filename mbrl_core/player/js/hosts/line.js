// The websocket between a player and its session. It comes back by itself after a break.
import { element } from "../dom.js";
import { readAnswer } from "../packet.js";

const RETRY_MILLISECONDS = [200, 500, 1000, 3000];
const PROBLEM_MILLISECONDS = 12000;

/** Progress is a line along the window's top edge. The page's own style sheet places it. */
class StatusLine {
  bar = element("div", { role: "progressbar", "aria-label": "Progress" });
  words = element("p");
  node = document.body.appendChild(element("div.run-status", { hidden: "" }, this.bar, this.words));

  show(status) {
    this.node.hidden = !status;
    this.words.textContent = status?.words ?? "";
    this.bar.ariaValueNow = Math.round(100 * (status?.share ?? 0));
    this.bar.style.width = `${this.bar.ariaValueNow}%`;
  }
}

function tellProblem(words) {
  const node = document.body.appendChild(element("p.run-problem", { role: "alert" }, words));
  setTimeout(() => node.remove(), PROBLEM_MILLISECONDS);
}

function saveFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// While a page is laid out again, the old player lives on beside the new. The server answers one, so the newest connects.
const liveLines = (globalThis.mbrlLines ??= new Set());
const YIELDING_MILLISECONDS = 250;

export class Line {
  outdated = () => {}; // is told which part of the page to have drawn again
  #status = new StatusLine();
  #address = "";
  #socket = null;
  #failures = 0;
  #timer = 0;

  constructor(channel, root) {
    Object.assign(this, { channel, root });
    liveLines.add(this);
    channel.send = (request) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return; // it is repeated when the line is back
      this.#socket.send(JSON.stringify({ ...request, charts: channel.wantsCharts }));
    };
  }

  /** Returns whether the address is a new one. */
  connect(address) {
    if (address === this.#address) return false;
    [this.#address, this.#failures] = [address, 0];
    this.#open();
    return true;
  }

  close() {
    liveLines.delete(this);
    this.#drop();
    this.#status.node.remove();
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  #open() {
    this.#drop();
    this.#socket = Object.assign(new WebSocket(this.#address), {
      binaryType: "arraybuffer",
      onopen: () => {
        this.#failures = 0;
        this.#status.show(null);
        this.channel.repeat();
      },
      onmessage: ({ data }) => this.#hear(...readAnswer(new Uint8Array(data))),
      onclose: () => {
        if (this.#failures) this.#status.show({ words: "The line to the server is down. Trying again" });
        this.#retry(RETRY_MILLISECONDS[this.#failures++] ?? RETRY_MILLISECONDS.at(-1));
      },
    });
  }

  #retry(milliseconds) {
    this.#timer = setTimeout(() => {
      const newest = [...liveLines].findLast((line) => line.root.isConnected) ?? this;
      if (newest === this) return this.#open();
      this.#status.show(null);
      this.#retry(YIELDING_MILLISECONDS);
    }, milliseconds);
  }

  #hear(message, body) {
    if (message.link) this.channel.accept(message, body);
    else if (message.outdated) this.outdated(message.outdated);
    else if (message.file) saveFile(message.file, body);
    else if (message.problem) tellProblem(message.problem);
    else this.#status.show(message.status);
  }
}
