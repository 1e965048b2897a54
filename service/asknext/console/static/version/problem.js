// The prices and losses that a version was built from.

import { versionPath } from "../common/api.js";
import { h, saveJson } from "../common/dom.js";
import { amount, listed, percent } from "../common/format.js";
import { button, link } from "../parts/controls.js";
import { card } from "../parts/page.js";
import { MOST_MATRIX_COLUMNS, matrix, numbers, table } from "../parts/tables.js";
import { classNames, decisionNames } from "./report.js";

function tests({ features, groups = [] }) {
  const shared = new Map(groups.map(({ name, cost }) => [name, cost]));
  const terms = ({
    groups: own = [],
    cost_after: after = {},
    outcome_costs: extra = {},
    requires = [],
  }) => [
    ...own.map((name) => `Plus ${amount(shared.get(name))} for ${name}, paid once`),
    ...Object.entries(after).map(([name, cost]) => `${amount(cost)} once ${name} is known`),
    ...Object.entries(extra).map(
      ([outcome, cost]) => `Plus ${amount(cost)} if the result is ${outcome}`,
    ),
    ...(requires.length ? [`Only after ${listed(requires)}`] : []),
  ];
  const cells = (feature) => [
    [feature.name, h("p.hint", feature.question)],
    amount(feature.cost),
    terms(feature).map((term) => h("p.hint", term)),
  ];
  const termed = features.some((feature) => terms(feature).length);
  const columns = ["Test", numbers("Price"), "Terms"].slice(0, termed ? 3 : 2);
  return card(
    "Tests",
    "Each is paid for once in a case.",
    table("Tests", columns, features, (feature) => cells(feature).slice(0, columns.length)),
  );
}

function losses(problem) {
  const { default: usual, entries = [] } = problem.loss;
  const [decisions, extras] = [decisionNames(problem), problem.extra_decisions ?? []];
  const hint = "What each decision costs, in the same unit as the prices.";
  if (decisions.length > MOST_MATRIX_COLUMNS) {
    const all = [
      ...extras.map(({ name, loss }) => ({ actual: "Any class", decided: name, loss })),
      ...entries,
    ];
    const cells = ({ actual, decided, loss }) => [actual, decided, amount(loss)];
    const exceptions =
      all.length > 0 && table("Losses", ["Really", "Decided", numbers("Loss")], all, cells);
    return card(
      "Losses",
      hint,
      h(
        "p",
        `A wrong class loses ${amount(usual)}${exceptions ? ", with these exceptions." : "."}`,
      ),
      exceptions,
    );
  }
  const lossOf = (actual, decided) =>
    entries.find((entry) => entry.actual === actual && entry.decided === decided)?.loss ??
    extras.find(({ name }) => name === decided)?.loss ??
    (actual === decided ? 0 : usual);
  const most = Math.max(usual, ...[...entries, ...extras].map(({ loss }) => loss)) || 1;
  function cell(actual, decided) {
    const loss = lossOf(actual, decided);
    return h("td.heat.warm", { "--share": loss / most }, amount(loss));
  }
  return card("Losses", hint, matrix("Losses", classNames(problem), decisions, cell));
}

function classes({ classes: all, min_recall: floors = {} }) {
  const floorOf = new Map(Object.entries(floors));
  const columns = [
    "Class",
    numbers("Share of cases"),
    floorOf.size > 0 && numbers("Detection target"),
  ].filter(Boolean);
  const cells = ({ name, description, prior }) =>
    [
      [name, h("p.hint", description)],
      prior == null ? "As in the table" : percent(prior),
      floorOf.has(name) && percent(floorOf.get(name)),
    ].slice(0, columns.length);
  return card("Classes", null, table("Classes", columns, all, cells, 10));
}

export function problemCards(version) {
  const { problem } = version;
  const download = () => saveJson(problem, `${version.model}-${version.version}.json`);
  const rebuild = link("Change and rebuild", `${versionPath(version)}/rebuild`, ".button");
  return [
    h(
      "div.spread",
      h("p.hint", problem.description),
      h("div.actions", button("Download", download), rebuild),
    ),
    h("div.columns", tests(problem), classes(problem)),
    losses(problem),
  ];
}
