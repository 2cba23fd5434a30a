// The player's other home: one HTML file, whose windows are already in it. The bundled scene defines `mount`.
/* global mount */
import { Channel } from "../channel.js";
import { element } from "../dom.js";
import { useGlossary, watchTerms } from "../glossary.js";

function playOffline({ answer, views, windows, glossary, style }) {
  const [channel, root] = [new Channel(), element("div.root")];
  const shadow = document.querySelector("main").attachShadow({ mode: "open" });
  shadow.append(element("style", {}, style), root);
  useGlossary(...glossary);
  watchTerms(root, style);
  channel.canChange = (key) => views.includes(key);
  channel.refuse = () => (document.querySelector("[role=status]").textContent = "A recording cannot change that.");
  channel.send = ({ id, changes, actions, wanted, holds }) => {
    const packed = holds ? "" : windows.find(([first, last]) => first <= wanted && wanted <= last)[2];
    answer = { ...answer, answered: id, link: { ...answer.link, ...changes } };
    if (actions?.some(([name]) => name === "end-quiz")) delete answer.link.quiz;
    channel.accept(
      answer,
      Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0)),
    );
  };
  const player = mount(root, channel, () => {});
  matchMedia("(prefers-color-scheme: dark)").onchange = () => player.restyle();
  channel.send({ wanted: answer.seek.step });
}

playOffline(JSON.parse(document.getElementById("run").textContent));
