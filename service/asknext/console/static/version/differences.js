// What was changed between two versions, and where they act differently.

import { h } from "../common/dom.js";
import { percent, words } from "../common/format.js";
import { card } from "../parts/page.js";
import { table } from "../parts/tables.js";
import { conditionText } from "./tree-nodes.js";

const PARTS = {
  features: "Test",
  groups: "Shared cost",
  classes: "Class",
  min_recall: "Detection target",
};
const LONGEST_VALUE = 120;

function named([part, name, ...rest]) {
  if (part === "method") return name === "name" ? "Method" : `Method: ${words(name).toLowerCase()}`;
  if (part === "loss" && name === "default") return "Loss for a wrong decision";
  if (part === "loss" && rest.length === 2) return `Loss when ${rest[0]} is taken for ${rest[1]}`;
  if (rest[0] === "cost") return `Price of ${name}`;
  if (rest[0] === "prior") return `Share of ${name}`;
  return [PARTS[part] ?? words(part), name, ...rest].filter(Boolean).join(" › ");
}

/** Losses that only one version lists come as one change. This gives one for each. */
function eachLoss(change) {
  const [part, , actual, decided] = change.path;
  const side = change.before == null ? "after" : "before";
  const value = change[side];
  if (part !== "loss" || decided || typeof value !== "object") return change;
  const entries = actual
    ? Object.entries(value).map(([name, loss]) => ({ actual, decided: name, loss }))
    : value;
  return entries.map((entry) => ({
    path: ["loss", "entries", entry.actual, entry.decided],
    [side]: entry.loss,
  }));
}

function valueText(value) {
  if (value == null) return "Not set";
  const text =
    typeof value === "object"
      ? JSON.stringify(value)
          .replace(/["{}[\]]/g, "")
          .replace(/[,:]/g, "$& ")
      : `${value}`;
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function verdict({
  same_questions: questions,
  same_decisions: decisions,
  decided_differently: share,
}) {
  if (decisions === false)
    return share
      ? `About ${percent(share)} of cases get another decision.`
      : "Some cases get another decision.";
  if (questions === false)
    return decisions
      ? "They ask different questions, and decide alike."
      : "They ask different questions.";
  return questions && decisions
    ? "They ask the same questions, and decide alike."
    : "The trees could not be compared in full, and the parts that could be agree. An evaluation of one version against the other compares every case.";
}

export function differences(pair, { problem, method, data, policy, truncated }) {
  const titles = pair.map(({ version }) => `Version ${version}`);
  const changes = [
    ...problem.flatMap(eachLoss),
    ...method.map((change) => ({ ...change, path: ["method", ...change.path] })),
  ];
  const change = ({ path: steps, before, after }) => [
    named(steps),
    valueText(before),
    valueText(after),
  ];
  const condition = (each) => [
    h("span.condition", h("span.verb", `${each.feature}: `), conditionText(each)),
    " ",
  ];
  const when = (conditions) => (conditions.length ? conditions.map(condition) : "At the start");
  const step = ({ ask, decide }) =>
    ask ? `Ask ${ask}` : decide ? `Decide ${decide}` : "Worked out during the interview";
  const parting = (label, partings) =>
    partings.length > 0 && [
      h("h3", label),
      h(
        "div.partings",
        table(
          label,
          ["When", ...titles],
          partings,
          (each) => [when(each.when), step(each.before), step(each.after)],
          6,
        ),
      ),
    ];
  return [
    card(
      "What was changed",
      null,
      data.some(({ path: [part] }) => part === "sha256") &&
        h("p", "They were built from different data."),
      changes.length
        ? table("Changes", ["What", ...titles], changes, change, 10)
        : h("p", "The prices, losses and method are the same."),
      truncated && h("p.hint", "There may be more changes than are listed."),
    ),
    card(
      "Where they act differently",
      null,
      h("p", verdict(policy)),
      parting("Different questions", policy.questions),
      parting("Different decisions", policy.decisions),
    ),
  ];
}
