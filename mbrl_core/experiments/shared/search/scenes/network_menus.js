// The self-play pages' Game and Network menus. Python gives their options, as they depend on the network in use.
import { element, fill, whenChanged } from "../../../../player/js/dom.js";

function actionMenu(channel, key, changed) {
  const { label } = channel.controls[key];
  const select = element("select", { "aria-label": label, disabled: !channel.canChange(key) && "" });
  select.onchange = () => {
    channel.act(key, select.value);
    changed?.();
  };
  const setOptions = whenChanged((text) =>
    fill(
      select,
      JSON.parse(text).map(([value, words]) => element("option", { value, disabled: !value && "" }, words)),
    ),
  );
  return {
    node: element("label.menu", { "data-key": key }, element("span", {}, label), select),
    show({ options, value }) {
      setOptions(JSON.stringify(options));
      if (!channel.isChanging) select.value = value;
    },
  };
}

export function networkMenus({ channel, body }, gameChanged) {
  body.classList.add("has-networks");
  const menus = { game: actionMenu(channel, "game", gameChanged), network: actionMenu(channel, "network") };
  return {
    node: element("div.networks", {}, menus.game.node, menus.network.node),
    show: (facts) => Object.entries(menus).forEach(([key, each]) => each.show(facts.menus[key])),
  };
}
