// The table in which columns are chosen as tests, priced, and given shared costs.

import { fill, h } from "../common/dom.js";
import { count, percent } from "../common/format.js";
import {
  button,
  checkField,
  checkbox,
  field,
  numberInput,
  select,
  setChoices,
  textInput,
} from "../parts/controls.js";
import { card } from "../parts/page.js";
import { TOOLS, frame, row } from "../parts/tables.js";
import { clearFault } from "./fields.js";
import { namedAmounts, namesIn } from "./rows.js";
import { classLegend, spreadChart, strength, strengthMeter } from "./separation.js";

const FIRST_PRICE = 1;
const CHARTS_AT_ONCE = 40;
const KINDS = [
  ["numeric", "A number"],
  ["categorical", "One of a list of results"],
];
const UNFIT = {
  empty: "No values",
  constant: "The same in every row",
  dates: "Dates, which a new case will not share",
  identifier: "Looks like an identifier",
  free_text: "Free text",
};

function groupChoices(names, chosen) {
  const several = JSON.parse(chosen).length > 1 ? [[chosen, JSON.parse(chosen).join(" and ")]] : [];
  return [["[]", "None"], ...names.map((name) => [JSON.stringify([name]), name]), ...several];
}

function testRow(summary, feature, { rows, ofCases, ticked, groupNames, columns }) {
  const { name } = summary;
  const reason = ofCases && UNFIT[summary.unfit];
  const use = checkbox(ticked ?? !reason);
  const cost = numberInput(feature.cost ?? FIRST_PRICE, { "aria-label": `Price of ${name}` });
  const chosen = JSON.stringify(feature.groups ?? []);
  const group = select(groupChoices(groupNames, chosen), chosen, {
    "aria-label": `Shared cost of ${name}`,
  });
  const [question, unit] = [textInput(feature.question), textInput(feature.unit)];
  const usualKind = `${summary.outcomes}` === "0,1" ? "categorical" : summary.kind;
  const either = ofCases && summary.kind === "numeric" && summary.outcomes;
  const kind = either ? select(KINDS, feature.kind ?? usualKind) : undefined;
  const wording = h(
    "div.fields",
    field("Question to ask", question),
    field("Unit", unit),
    kind && field("The answer is", kind),
  );
  const extra = h(
    "tr.extra",
    { hidden: true },
    h("td.tools", { colspan: columns.length }, wording),
  );
  const toggle = button(
    "Details",
    () => (toggle.ariaExpanded = !(extra.hidden = !extra.hidden)),
    ".plain",
    { "aria-expanded": "false", "aria-label": `Details of ${name}` },
  );
  const [chart, meter] = [h("div.chart-room"), h("div")];
  const gaps = ofCases && summary.missing > 0 && `${percent(summary.missing / rows)} empty`;
  const title = [
    checkField(name, use),
    h("p.hint.under-check", [reason, gaps].filter(Boolean).join(". ")),
  ];
  const line = row(columns, [title, ...(ofCases ? [chart, meter] : []), cost, group, toggle]);

  function outline() {
    const listed = feature.outcomes && kind?.value !== "numeric";
    // A column that is now read as results can have no range.
    const range = ofCases &&
      (kind?.value ?? summary.kind) !== "numeric" && { min: undefined, max: undefined };
    // Results that were declared before stay valid, and a new table may add to them.
    const outcomes = listed
      ? [...new Set([...feature.outcomes, ...((ofCases && summary.outcomes) || [])])]
      : undefined;
    return {
      ...feature,
      ...range,
      name,
      kind: ofCases ? kind : feature.kind,
      outcomes,
      cost,
      groups: JSON.parse(group.value),
      question,
      unit,
    };
  }
  return { summary, lines: [line, extra], use, cost, group, chart, meter, outline };
}

function tools(tests, body) {
  const price = numberInput("");
  function setPrices() {
    for (const { cost } of tests) clearFault(Object.assign(cost, { value: price.value }));
  }
  const tick = (checked) => () => tests.forEach(({ use }) => (use.checked = checked));
  function sort({ target }) {
    const order = target.value ? tests.toSorted((a, b) => b.strength - a.strength) : tests;
    fill(
      body,
      order.map(({ lines }) => lines),
    );
  }
  const order = select(
    [
      ["", "As in the file"],
      ["strength", "Most telling first"],
    ],
    "",
    { onchange: sort },
  );
  return h(
    "div.spread.bottom",
    h(
      "div.inline",
      field("Order", order),
      button("Tick all", tick(true)),
      button("Untick all", tick(false)),
    ),
    h("div.inline", field("One price for all", price), button("Set", setPrices)),
  );
}

function drawWhenSeen(tests, profile, sizes) {
  const draw = new Map();
  const watcher = new IntersectionObserver(
    (entries) =>
      entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => draw.get(target)()),
    { rootMargin: "100%" },
  );
  for (const test of tests) {
    const column = profile.get(test.summary.name);
    test.strength = strength(column);
    fill(test.meter, strengthMeter(test.strength));
    draw.set(test.chart, () =>
      watcher.unobserve(fill(test.chart, spreadChart(column, test.summary, sizes))),
    );
    watcher.observe(test.chart);
  }
  for (const { chart } of tests.slice(0, CHARTS_AT_ONCE)) draw.get(chart)();
}

/** `profile` maps a column to its counts by class, and is null if the rows are not cases. */
export function testCards({ summaries, rows, profile, sizes, problem, ticks }) {
  const groups = namedAmounts(
    "Shared costs",
    "Add a shared cost",
    { key: "cost", title: "Price" },
    problem.groups,
  );
  const features = new Map(problem.features?.map((feature) => [feature.name, feature]));
  const columns = [
    "Test",
    ...(profile ? ["Spread, by class", "Tells them apart"] : []),
    "Price",
    "Shared cost",
    TOOLS,
  ];
  const common = { rows, ofCases: Boolean(profile), groupNames: namesIn(groups), columns };
  const tests = summaries.map((summary) =>
    testRow(summary, features.get(summary.name) ?? {}, {
      ...common,
      ticked: ticks.get(summary.name),
    }),
  );
  const body = h(
    "tbody",
    tests.map(({ lines }) => lines),
  );
  if (profile) drawWhenSeen(tests, profile, sizes);

  let known = common.groupNames;
  groups.element.addEventListener("change", () => {
    const names = namesIn(groups);
    // A shared cost that is renamed stays with its tests.
    const renamed = (name) => (names.length === known.length ? names[known.indexOf(name)] : name);
    for (const { group } of tests) {
      const chosen = JSON.stringify(
        JSON.parse(group.value)
          .map(renamed)
          .filter((name) => names.includes(name)),
      );
      setChoices(group, groupChoices(names, chosen), chosen);
    }
    known = names;
  });

  const table = frame("Tests", columns, body);
  table.classList.add("tests");
  const hint = `Tick what can be asked of a new case, from ${count(tests.length, "column")}. A price may stand for money, time or risk, in one unit throughout.`;
  const sharedHint =
    "Paid once, however many of its tests are run, like one blood draw for several values. Add it here, then choose it for its tests above.";
  return {
    element: [
      card(
        "Tests and their prices",
        hint,
        tools(tests, body),
        profile && classLegend(sizes),
        table,
      ),
      card("Shared costs", sharedHint, groups.element),
    ],
    ticks: () => tests.map(({ summary, use }) => [summary.name, use.checked]),
    outline: (all) => ({
      groups: groups.outline(),
      features: tests.filter(({ use }) => all || use.checked).map((test) => test.outline()),
    }),
  };
}
