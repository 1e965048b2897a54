// Two versions side by side.

import { get, path, versionPath } from "../common/api.js";
import { h } from "../common/dom.js";
import { amount, percent, words } from "../common/format.js";
import { costBars } from "../parts/charts.js";
import { card, heading, later, notes, trailTo } from "../parts/page.js";
import { numbers, table } from "../parts/tables.js";
import { differences } from "../version/differences.js";
import { aliasBadges, promoteButton } from "../version/promotion.js";
import { BASES, decidedRightly, intervalText } from "../version/report.js";
import { treeCards } from "../version/tree.js";
import { comparePicker, newestVersions, versionLink } from "./model.js";

const signed = (change, format) =>
  Math.abs(change) < 1e-9 ? "Same" : `${change > 0 ? "+" : "−"}${format(Math.abs(change))}`;
const points = (share) => percent(share).replace("%", " points");

/** Each line is [name, before, after, format, the format of a change]. */
function figures(label, pair, lines) {
  const columns = [
    label,
    ...pair.map(({ version }) => numbers(`Version ${version}`)),
    numbers("Change"),
  ];
  function cells([name, before, after, format = amount, formatChange = format]) {
    const shown = [before, after].map((value) => (value == null ? "–" : format(value)));
    return [
      name,
      ...shown,
      before == null || after == null ? "–" : signed(after - before, formatChange),
    ];
  }
  return h("div.figures", table(label, columns, lines, cells, 8));
}

function shares(label, pair, part) {
  const [before, after] = pair.map(({ report }) => new Map(Object.entries(report[part])));
  const lines = [...new Set([...before.keys(), ...after.keys()])].map((name) => [
    name,
    before.get(name),
    after.get(name),
    percent,
    points,
  ]);
  const change = ([, a, b]) => Math.abs((b ?? 0) - (a ?? 0));
  return figures(
    label,
    pair,
    lines.sort((a, b) => change(b) - change(a)),
  );
}

function overall(pair) {
  const line = (name, read, ...formats) => [
    name,
    ...pair.map(({ report }) => read(report)),
    ...formats,
  ];
  const lines = [
    line("Cost per case", ({ expected }) => expected.total),
    line("Spent on tests", ({ expected }) => expected.measurement),
    line("Lost to mistakes", ({ expected }) => expected.loss),
    line("Tests per case", (report) => report.tests_per_case),
    line("Decided rightly", decidedRightly, percent, points),
    line("Steps in the tree", ({ size }) => size.nodes),
  ];
  const items = pair.map(({ version, report }) => ({
    name: `Version ${version}`,
    ...report.expected,
  }));
  return card("Overall", null, costBars("Cost per case", items), figures("Figure", pair, lines));
}

function summary(model, version) {
  const { expected, notes: remarks } = version.report;
  return h(
    "section.card",
    h(
      "div.spread",
      h("h2.actions", versionLink(model.name, version.version), aliasBadges(model, version)),
      promoteButton(model, version, ".small"),
    ),
    h(
      "div",
      h("p", version.description),
      h(
        "p.hint",
        `Method: ${words(version.method.name)}. ${BASES[expected.basis]}${expected.interval ? `, ${intervalText(expected.interval)}` : ""}.`,
      ),
    ),
    notes("caution", null, remarks),
  );
}

async function trees(pair) {
  const cards = await Promise.all(
    pair.map((version) => treeCards(version, `Tree of version ${version.version}`)),
  );
  return h(
    "div.columns",
    cards.map(([tree]) => tree),
  );
}

export async function comparePage({ model: name, before, after }) {
  const [earlier, next] = [before, after].map((version) => versionPath({ model: name, version }));
  const [model, versions, ...pair] = await Promise.all([
    get(path`/models/${name}`),
    newestVersions(name),
    get(earlier),
    get(next),
  ]);
  const lead = "Each version’s cost is by its own prices and losses.";
  return [
    heading(`Versions ${pair[0].version} and ${pair[1].version}`, {
      trail: trailTo(name),
      lead,
      actions: comparePicker(name, versions, before, after),
    }),
    h(
      "div.columns",
      pair.map((version) => summary(model, version)),
    ),
    overall(pair),
    h(
      "div.columns",
      card("How often each test is needed", null, shares("Test", pair, "asked")),
      card("How often each class is recognised", null, shares("Class", pair, "recall")),
    ),
    later(get(`${next}/diff`, { against: before }).then((diff) => differences(pair, diff))),
    later(trees(pair)),
  ];
}
