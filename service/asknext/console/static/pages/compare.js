// Two versions side by side.

import { get, path, versionPath } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { amount, percent, words } from "../lib/format.js";
import { costBars } from "../parts/charts.js";
import { card, heading, later, notes, trailTo } from "../parts/page.js";
import { numbers, table } from "../parts/tables.js";
import { aliasBadges, promoteButton } from "../version/promotion.js";
import { BASES, decidedRightly, intervalText } from "../version/report.js";
import { conditionText } from "../version/tree-nodes.js";
import { treeCards } from "../version/tree.js";
import { comparePicker, newestVersions, versionLink } from "./model.js";

const PARTS = { features: "Test", groups: "Shared cost", classes: "Class", cost: "price", min_recall: "Detection target" };
const LONGEST_VALUE = 120;

const signed = (change, format) => (Math.abs(change) < 1e-9 ? "Same" : `${change > 0 ? "+" : "−"}${format(Math.abs(change))}`);
const points = (share) => percent(share).replace("%", " points");

/** Each line is [name, before, after, format, the format of a change]. */
function figures(label, pair, lines) {
  const columns = [label, ...pair.map(({ version }) => numbers(`Version ${version}`)), numbers("Change")];
  function cells([name, before, after, format = amount, formatChange = format]) {
    const shown = [before, after].map((value) => (value == null ? "–" : format(value)));
    return [name, ...shown, before == null || after == null ? "–" : signed(after - before, formatChange)];
  }
  return h("div.figures", table(label, columns, lines, cells, 8));
}

function shares(label, pair, part) {
  const [before, after] = pair.map(({ report }) => new Map(Object.entries(report[part])));
  const lines = [...new Set([...before.keys(), ...after.keys()])].map((name) => [name, before.get(name), after.get(name), percent, points]);
  const change = ([, a, b]) => Math.abs((b ?? 0) - (a ?? 0));
  return figures(label, pair, lines.sort((a, b) => change(b) - change(a)));
}

function overall(pair) {
  const line = (name, read, ...formats) => [name, ...pair.map(({ report }) => read(report)), ...formats];
  const lines = [
    line("Cost per case", ({ expected }) => expected.total),
    line("Spent on tests", ({ expected }) => expected.measurement),
    line("Lost to mistakes", ({ expected }) => expected.loss),
    line("Tests per case", (report) => report.tests_per_case),
    line("Decided rightly", decidedRightly, percent, points),
    line("Steps in the tree", ({ size }) => size.nodes),
  ];
  const items = pair.map(({ version, report }) => ({ name: `Version ${version}`, ...report.expected }));
  return card("Overall", null, costBars("Cost per case", items), figures("Figure", pair, lines));
}

function valueText(value) {
  if (value == null) return "–";
  const text = typeof value === "object" ? JSON.stringify(value).replace(/["{}[\]]/g, "").replace(/[,:]/g, "$& ") : `${value}`;
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

function differences(pair, { problem, method, data, policy }) {
  const titles = pair.map(({ version }) => `Version ${version}`);
  const named = (steps) => steps.map((step, i) => (i % 2 === 0 && Object.hasOwn(PARTS, step) ? PARTS[step] : i ? step : words(step))).join(" › ");
  const changes = [...problem, ...method.map((change) => ({ ...change, path: ["method", ...change.path.map(words)] }))];
  const change = ({ path: steps, before, after }) => [named(steps), valueText(before), valueText(after)];
  const when = (conditions) => conditions.map((each) => `${each.feature}: ${conditionText(each)}`).join("; ") || "At the start";
  const step = ({ ask, decide }) => (ask ? `Ask ${ask}` : decide ? `Decide ${decide}` : "Worked out during the interview");
  const parting = (label, partings) =>
    partings.length > 0 && [h("h3", label), table(label, ["When", ...titles], partings, (each) => [when(each.when), step(each.before), step(each.after)], 6)];
  const same = policy.same_questions && policy.same_decisions;
  return [
    card(
      "What was changed",
      null,
      data.length > 0 && h("p", "They were built from different data."),
      changes.length ? table("Changes", ["What", ...titles], changes, change, 10) : h("p", "The prices, losses and method are the same."),
    ),
    card("Where they act differently", null, same && h("p", "They ask the same questions, and decide alike."), parting("Different questions", policy.questions), parting("Different decisions", policy.decisions)),
  ];
}

function summary(model, version) {
  const { expected, notes: remarks } = version.report;
  return h(
    "section.card",
    h("div.spread", h("h2.actions", versionLink(model.name, version.version), aliasBadges(model, version)), promoteButton(model, version, ".small")),
    h("div", h("p", version.description), h("p.hint", `Method: ${words(version.method.name)}. ${BASES[expected.basis]}${expected.interval ? `, ${intervalText(expected.interval)}` : ""}.`)),
    notes("caution", null, remarks),
  );
}

async function trees(pair) {
  const cards = await Promise.all(pair.map((version) => treeCards(version, `Tree of version ${version.version}`)));
  return h("div.columns", cards.map(([tree]) => tree));
}

export async function comparePage({ model: name, before, after }) {
  const [earlier, next] = [before, after].map((version) => versionPath({ model: name, version }));
  const [model, versions, ...pair] = await Promise.all([get(path`/models/${name}`), newestVersions(name), get(earlier), get(next)]);
  const lead = "Each version’s cost is by its own prices and losses.";
  return [
    heading(`Versions ${pair[0].version} and ${pair[1].version}`, { trail: trailTo(name), lead, actions: comparePicker(name, versions, before, after) }),
    h("div.columns", pair.map((version) => summary(model, version))),
    overall(pair),
    h("div.columns", card("How often each test is needed", null, shares("Test", pair, "asked")), card("How often each class is recognised", null, shares("Class", pair, "recall"))),
    later(get(`${next}/diff`, { against: before }).then((diff) => differences(pair, diff))),
    later(trees(pair)),
  ];
}
