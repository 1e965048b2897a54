// A version's report, as charts.

import { h } from "../common/dom.js";
import { amount, percent, sum } from "../common/format.js";
import { bars, costBars, largestFirst, segment, shareBars, tile } from "../parts/charts.js";
import { card, notes } from "../parts/page.js";
import { MOST_MATRIX_COLUMNS, matrix } from "../parts/tables.js";

export const BASES = {
  exact: "Worked out exactly from the figures given",
  simulated: "Estimated from simulated cases",
  cross_validated: "Estimated on rows left out of the build",
  training: "From the rows it was built on, so too low for new cases",
};

export const classNames = (problem) => problem.classes.map(({ name }) => name);
export const decisionNames = (problem) =>
  [...problem.classes, ...(problem.extra_decisions ?? [])].map(({ name }) => name);
export const intervalText = (interval) => `95% interval ${interval.map(amount).join(" to ")}`;

/** For a list of costs, in which one from training rows would otherwise look the cheapest. */
export const costCell = ({ total, basis, interval }) => [
  amount(total),
  h("p.hint", basis === "training" ? "Too low for new cases" : interval && intervalText(interval)),
];

export function decidedRightly({ confusion }) {
  return confusion && sum(Object.entries(confusion).map(([name, decided]) => decided[name]));
}

function headline({ problem, report }) {
  const { expected, savings, baselines } = report;
  const rightly = decidedRightly(report);
  // Against the dearer of the two, any tree would look good.
  const rival = baselines.no_features < baselines.all_features ? "no_features" : "all_features";
  const saved = savings[rival] / baselines[rival] || 0;
  return h(
    "dl.tiles",
    tile(
      "Cost per case",
      amount(expected.total),
      expected.interval ? intervalText(expected.interval) : "Tests and mistakes together",
    ),
    tile(
      saved < 0 ? "Extra cost" : "Saving",
      Number.isFinite(saved) ? percent(Math.abs(saved)) : amount(expected.total),
      `Against running ${rival === "no_features" ? "no" : "every"} test`,
    ),
    tile(
      "Tests per case",
      amount(report.tests_per_case),
      `On average, out of ${amount(problem.features.length)}`,
    ),
    rightly != null && tile("Decided rightly", percent(rightly), "Of all cases"),
  );
}

function proof({ dataset, problem, report: { objective } }) {
  const rows = dataset && !problem.table ? " on the rows it was built from" : "";
  if (objective.proven_optimal)
    return `The search proved that no tree within its limits costs less${rows}.`;
  if (!objective.lower_bound)
    return "This is the best policy that was found. A cheaper one may exist.";
  return `This is the best tree that was found. It costs ${amount(objective.value)}${rows}, and none can cost less than ${amount(objective.lower_bound)}.`;
}

function costs(version) {
  const { expected, baselines } = version.report;
  const items = [
    { name: "This version", ...expected },
    { name: "Run every test", total: baselines.all_features },
    {
      name: "Run no test",
      total: baselines.no_features,
      measurement: 0,
      loss: baselines.no_features,
    },
  ];
  const split = `Tests take ${amount(expected.measurement)} and mistakes ${amount(expected.loss)}. `;
  return card(
    "Cost per case",
    `${BASES[expected.basis]}.`,
    costBars("Cost per case", items),
    h("p.hint", split, proof(version)),
  );
}

function asked({ report }) {
  const used = largestFirst(report.asked).filter(([, share]) => share > 0);
  const unused = Object.keys(report.asked).length - used.length;
  const never =
    unused > 0 &&
    h("p.hint", `Never asked for: ${amount(unused)} of ${amount(unused + used.length)} tests.`);
  return card(
    "How often each test is needed",
    "The share of cases that are asked for it.",
    shareBars("Tests", used),
    never,
  );
}

function recall({ report }) {
  const shares = largestFirst(report.recall)
    .filter(([, share]) => share != null)
    .reverse();
  return card(
    "How often each class is recognised",
    "The share of its cases that are decided rightly, lowest first.",
    shareBars("Classes", shares),
  );
}

function confusion({ problem, report: { confusion: shares } }) {
  if (!shares) return null;
  const decisions = decisionNames(problem);
  if (decisions.length > MOST_MATRIX_COLUMNS) {
    const mistakes = Object.entries(shares).flatMap(([actual, row]) =>
      Object.entries(row)
        .filter(([decided, share]) => decided !== actual && share > 0)
        .map(([decided, share]) => [`${actual}, taken for ${decided}`, share]),
    );
    mistakes.sort(([, a], [, b]) => b - a);
    const bar = ([name, share]) => ({
      name,
      text: percent(share),
      segments: segment(share / mistakes[0][1], "warm"),
    });
    return (
      mistakes.length > 0 &&
      card(
        "The commonest mistakes",
        "As shares of all cases.",
        bars("Mistakes", mistakes.map(bar), 6),
      )
    );
  }
  function cell(actual, decided) {
    const share = shares[actual][decided] / sum(Object.values(shares[actual]));
    if (Number.isNaN(share)) return h("td", "–");
    return h(
      `td.heat.${actual === decided ? "accent" : "warm"}`,
      { "--share": Math.sqrt(share) },
      percent(share),
    );
  }
  const title = "What is decided for each class";
  return card(
    title,
    "Each row adds up to 100%.",
    matrix(title, classNames(problem), decisions, cell),
  );
}

export function reportCards(version) {
  return [
    notes("caution", "Before you rely on it", version.report.notes),
    headline(version),
    h("div.columns", costs(version), asked(version), recall(version), confusion(version)),
  ];
}
