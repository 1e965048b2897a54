// A foldable outline of a tree, with the keys that a tree view is expected to have.

import { h, newId } from "../common/dom.js";
import { amount, percent } from "../common/format.js";
import { segment, track } from "../parts/charts.js";
import { ancestry, asks, asksAgain, conditionText } from "./tree-nodes.js";

// Deeper rows would be indented out of sight, so they open only by hand.
const MOST_UNFOLDED_LEVELS = 25;

export function stepText(node) {
  if (node.kind === "plan") return [h("span.verb", "Worked out during the interview")];
  if (!asks(node)) return [h("span.verb", "Decide "), h("span.decision", node.decision)];
  return [h("span.verb", asksAgain(node) ? "Look again at " : "Ask "), h("strong", node.feature)];
}

export const answerText = ({ parent, branch }, exact) => [
  h("span.verb", `${parent.feature}: `),
  conditionText(branch, parent.unit, exact),
];

function rowOf(node) {
  const condition = node.parent && h("span.condition", answerText(node));
  return h(
    "div.node",
    h("span.twisty"),
    h("span.step", condition, " ", h("span.act", condition && h("span.then"), stepText(node))),
    h("span.price", node.cost > 0 && [h("span.unseen", "price "), amount(node.cost)]),
    h(
      "span.share",
      track(segment(node.share, "accent")),
      h("span.figure", percent(node.share), h("span.unseen", " of cases")),
    ),
  );
}

/** `attempt` runs what may have to fetch, and shows its failure. */
export function outline(root, childrenOf, onSelect, attempt) {
  const [nodeOf, itemOf] = [new WeakMap(), new WeakMap()];
  let selected;

  function item(node) {
    const element = h(
      "li",
      { role: "treeitem", tabindex: -1, "aria-expanded": asks(node) && "false" },
      rowOf(node),
    );
    // Or its name would take in all the rows below it.
    element.setAttribute("aria-labelledby", (element.firstChild.id = newId()));
    nodeOf.set(element, node);
    itemOf.set(node, element);
    return element;
  }

  const isOpen = (node) => itemOf.get(node).ariaExpanded === "true";

  async function open(node) {
    const children = await childrenOf(node);
    if (isOpen(node)) return;
    itemOf.get(node).ariaExpanded = "true";
    itemOf.get(node).append(h("ul", { role: "group" }, children.map(item)));
  }

  function close(node) {
    if (!isOpen(node)) return;
    const group = itemOf.get(node).lastChild;
    if (group.contains(itemOf.get(selected))) select(node);
    itemOf.get(node).ariaExpanded = "false";
    group.remove();
  }

  function select(node) {
    if (selected) Object.assign(itemOf.get(selected), { tabIndex: -1, ariaSelected: null });
    Object.assign(itemOf.get((selected = node)), { tabIndex: 0, ariaSelected: "true" });
    onSelect(node);
  }

  function visit(element) {
    if (!element) return;
    select(nodeOf.get(element));
    // The item holds its whole branch, and only its own row should come into view.
    element.focus({ preventScroll: true });
    element.firstChild.scrollIntoView({ block: "nearest" });
  }

  /** Opens the likeliest paths until about `rows` are shown. Says whether that was all of them. */
  async function unfold(rows) {
    close(root);
    const [closed, deepest] = [[root].filter(asks), ancestry(root).length + MOST_UNFOLDED_LEVELS];
    let tooDeep = false;
    for (let shown = 1; closed.length && shown < rows;) {
      const likeliest = closed.reduce(
        (best, node, i) => (node.share > closed[best].share ? i : best),
        0,
      );
      const [node] = closed.splice(likeliest, 1);
      await open(node);
      shown += node.children.length;
      const next = node.children.filter(asks);
      if (ancestry(node).length < deepest) closed.push(...next);
      else tooDeep ||= next.length > 0;
    }
    return closed.length === 0 && !tooDeep;
  }

  const toggle = (node) => asks(node) && (isOpen(node) ? close(node) : attempt(() => open(node)));

  function onkeydown(event) {
    const items = [...element.querySelectorAll("li")];
    const place = items.indexOf(itemOf.get(selected));
    const act = {
      ArrowDown: () => visit(items[place + 1]),
      ArrowUp: () => visit(items[place - 1]),
      Home: () => visit(items[0]),
      End: () => visit(items.at(-1)),
      ArrowRight: () => (isOpen(selected) ? visit(items[place + 1]) : toggle(selected)),
      ArrowLeft: () =>
        isOpen(selected)
          ? close(selected)
          : selected !== root && visit(itemOf.get(selected.parent)),
      Enter: () => toggle(selected),
      " ": () => toggle(selected),
    }[event.key];
    if (!act || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act();
  }

  function onclick({ target }) {
    const clicked = target.closest(".node")?.parentElement;
    if (!clicked) return;
    const node = nodeOf.get(clicked);
    const folds = target.matches(".twisty") || node === selected || !isOpen(node);
    visit(clicked);
    if (folds) toggle(node);
  }

  const element = h(
    "ul.tree",
    { role: "tree", "aria-label": "Questions and decisions", onkeydown, onclick },
    item(root),
  );
  select(root);
  return { element, unfold, focus: () => visit(itemOf.get(root)) };
}
