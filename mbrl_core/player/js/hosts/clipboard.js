// Streamlit's copy buttons call `navigator.clipboard`. A browser withholds it over plain HTTP, and refuses it in a
// frame whose host has not allowed it. The older copy command needs only the viewer's click.
import { element } from "../dom.js";

async function copyByCommand(text) {
  const giveText = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  // Some browsers copy only while something is selected. A text field would take the focus from the open panel.
  const selected = element("span", { style: { position: "fixed", opacity: 0, "user-select": "text" } }, text);
  document.body.append(selected);
  getSelection().selectAllChildren(selected);
  addEventListener("copy", giveText, true);
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", giveText, true);
  selected.remove();
  if (!isCopied) throw new Error("The browser refused to copy.");
}

export function allowCopying() {
  if (!navigator.clipboard) Object.defineProperty(navigator, "clipboard", { value: { writeText: copyByCommand } });
  else if (window.parent !== window) navigator.clipboard.writeText = copyByCommand;
}
