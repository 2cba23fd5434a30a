// The only code that travels with a Streamlit page. It fetches the script that the component's data names.
import { readAnswer } from "../packet.js";

export default async function load(component) {
  const [facts] = readAnswer(component.data.slice());
  const base = new URL(location.pathname.replace(new RegExp(`/${facts.page}/?$|$`), "/"), location.href);
  const script = await import(new URL(facts.script, base));
  return script.default(component, facts, base);
}
