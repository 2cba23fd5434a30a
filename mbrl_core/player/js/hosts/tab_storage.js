// Keeps a text for Python in this browser tab, and hands it back to a session that has lost it.
const held = (globalThis.mbrlTabStorage ??= new Map());

/** Session storage also outlasts a reload. A browser refuses it in a foreign frame, or when it is full. */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function keep(name, text) {
  if (held.get(name) === text) return;
  held.set(name, text);
  withStorage((storage) => {
    storage.removeItem(name); // or a refusal of the new text would leave the old one
    if (text) storage.setItem(name, text);
  });
}

export default function exchange({ data, setTriggerValue }) {
  const { name, text } = JSON.parse(new TextDecoder().decode(data.slice()));
  if (text !== null) return keep(name, text);
  const kept = held.get(name) ?? withStorage((storage) => storage.getItem(name));
  if (kept) setTriggerValue("kept", kept);
}
