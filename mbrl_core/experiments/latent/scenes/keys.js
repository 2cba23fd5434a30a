// Arrow keys for the whole page. A click leaves the focus on a slider, a menu or a tab, which would take them.

const TYPED_IN = "textarea, input:not([type=range], [type=checkbox]), [role=dialog], [role=listbox]";

/**
 * Runs `actions[key]` while the picture is in view, until `signal` is aborted. Someone who reaches a control with the
 * Tab key has no other way to work it, so that control keeps its arrows, unless it is one of `own`.
 */
export function takeKeys(actions, picture, own, signal) {
  let isTabbing = document.activeElement.matches(":focus-visible");
  const hear = (event) => {
    isTabbing ||= event.key === "Tab";
    if (!actions[event.key] || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    const path = event.composedPath();
    const isOurs = path[0] === document.body || [picture, own].some((node) => path.includes(node));
    if (!isOurs && (isTabbing || path.some((node) => node.matches?.(TYPED_IN)))) return;
    const { top, bottom } = picture.getBoundingClientRect();
    if (bottom < 0 || top > innerHeight) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  };
  addEventListener("keydown", hear, { capture: true, signal });
  addEventListener("pointerdown", () => (isTabbing = false), { capture: true, signal });
}
