// A version's tree, beside the particulars of the step that is selected.

import { fill, h } from "../common/dom.js";
import { amount, count, percent, sum } from "../common/format.js";
import { largestFirst, shareBars } from "../parts/charts.js";
import { button } from "../parts/controls.js";
import { facts, failure } from "../parts/page.js";
import { answerText, outline, stepText } from "./outline.js";
import { ancestry, asks, loadTree } from "./tree-nodes.js";

const FIRST_ROWS = 40;
const MOST_ROWS = 2000;

function particulars(node, problem) {
  const way = ancestry(node).slice(1);
  const paid = sum(way.map(({ parent }) => parent.cost));
  const byOutcome = problem.features.some(
    (feature) => feature.outcome_costs && way.some(({ parent }) => parent.feature === feature.name),
  );
  const answer = (step) => h("li", answerText(step, true));
  const likely = node.probabilities && largestFirst(node.probabilities);
  return [
    h(
      "div",
      h("h2", stepText(node)),
      h("p.hint", problem.features.find(({ name }) => name === node.feature)?.question),
    ),
    facts([
      ["Cases that come here", percent(node.share)],
      asks(node) && ["Price here", amount(node.cost)],
      way.length > 0 && ["Paid on the way", [amount(paid), byOutcome && ", and what results add"]],
    ]),
    way.length > 0 && h("div", h("h3", "How a case gets here"), h("ol.way", way.map(answer))),
    likely && [h("h3", "How likely each class is"), shareBars("Classes", likely, 4)],
  ];
}

/** Gives the tree's card, and a card that describes its selected step. */
export async function treeCards(version, name = "Questions and decisions") {
  const { root, childrenOf } = await loadTree(version);
  const [aside, holder, faults, remark] = [
    h("aside.card", { "aria-label": "The selected step" }),
    h("div.scrolls"),
    h("div"),
    h("p.hint", { role: "status" }),
  ];
  const whole = button("Show the whole tree", () => startAt(root), ".small");
  const columns = h(
    "div.node.titles",
    { "aria-hidden": "true" },
    h("span.step", "Step"),
    h("span.price", "Price"),
    h("span.share", "Cases"),
  );
  let tree, top;

  function attempt(work) {
    fill(faults);
    return work().catch((error) => fill(faults, failure(error)));
  }

  function describe(node) {
    const narrow =
      node !== top &&
      asks(node) &&
      h(
        "div",
        button("Show only this branch", () => startAt(node), ".small"),
      );
    fill(aside, particulars(node, version.problem), narrow);
  }

  const unfold = (rows) =>
    attempt(async () => {
      const all = await tree.unfold(rows);
      fill(
        remark,
        !all && rows > 1 && "The commonest paths are open. Open any other with its arrow.",
      );
    });

  async function startAt(node) {
    top = node;
    whole.hidden = node === root;
    tree = outline(node, childrenOf, describe, attempt);
    fill(holder, h("div.tree-frame", columns, tree.element));
    await unfold(FIRST_ROWS);
    if (holder.isConnected) tree.focus();
  }

  await startAt(root);
  const { nodes, leaves } = version.report.size;
  const title = h("div", h("h2", name), h("p.hint", `${count(leaves, "path")}.`));
  const openAll = button(
    nodes > MOST_ROWS ? "Open more" : "Open all",
    () => unfold(MOST_ROWS),
    ".small",
  );
  const tools = h(
    "div.actions",
    whole,
    openAll,
    button("Fold all", () => unfold(1), ".small"),
  );
  return [h("section.card", h("div.spread", title, tools), faults, holder, remark), aside];
}
