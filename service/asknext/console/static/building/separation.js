// How well one column tells the classes apart, as a chart and in words.

import { h } from "../common/dom.js";
import { amount, sum } from "../common/format.js";
import { legend, segment, track } from "../parts/charts.js";

const COLOURS = 6;
const MOST_BARS = 20;
const MOST_NAMED_BARS = 5;
const STRENGTHS = [
  [0.5, "Strongly"],
  [0.3, "Moderately"],
  [0.1, "Weakly"],
  [0, "Hardly or not"],
];

const rowsOf = (column) => Object.values(column.by_class ?? {}).map(({ counts }) => counts);

/** Cramér's V less what chance alone gives, so that a column of identifiers scores 0. */
export function strength(column) {
  const rows = rowsOf(column).filter(sum);
  if (rows.length < 2) return 0;
  const totals = rows[0].map((_, bin) => sum(rows.map((counts) => counts[bin])));
  const [n, r, c] = [sum(totals), rows.length, totals.filter(Boolean).length];
  const part = (counts) =>
    sum(counts.map((cell, bin) => cell && (cell * cell) / totals[bin])) / sum(counts);
  const excess = sum(rows.map(part)) - 1 - ((r - 1) * (c - 1)) / (n - 1);
  const room = Math.min(...[r, c].map((k) => k - 1 - (k - 1) ** 2 / (n - 1)));
  return room > 0 && excess > 0 ? Math.min(Math.sqrt(excess / room), 1) : 0;
}

export function strengthMeter(value) {
  const [, word] = STRENGTHS.find(([least]) => value >= least);
  return h("div.strength", track(segment(value, "accent")), h("span.hint", word));
}

/** The commonest classes get a colour each, and the rest share one. */
export const toneOf = (place) => (place < COLOURS ? `class${place}` : "neutral");

/** `sizes` lists each class as [name, rows], commonest first. */
export function classLegend(sizes) {
  const named = sizes.slice(0, COLOURS).map(([name], place) => [name, toneOf(place)]);
  return legend(sizes.length > COLOURS ? [...named, ["All others", "neutral"]] : named);
}

function axis({ edges, outcomes }, { min, max }) {
  if (edges) return h("div.axis", h("span", amount(min)), h("span", amount(max)));
  if (outcomes.length > MOST_NAMED_BARS)
    return h("div.axis", h("span", `${amount(outcomes.length)} different results`));
  return h(
    "div.axis.each",
    outcomes.map((outcome) => h("span", { title: outcome }, outcome)),
  );
}

/** A bar for each range or result, split by class. */
export function spreadChart(column, summary, sizes) {
  if (!column.by_class) return null;
  const rows = sizes.map(([name]) => column.by_class[name].counts);
  const places = [...column.counts.keys()];
  if (!column.edges && places.length > MOST_BARS)
    places.sort((a, b) => column.counts[b] - column.counts[a]).splice(MOST_BARS);
  const most = Math.max(...column.counts);
  function bar(place) {
    const counts = rows.map((row) => row[place]);
    const parts = [...counts.slice(0, COLOURS), sum(counts.slice(COLOURS))];
    return h(
      "span",
      parts.map((part, i) => part > 0 && segment(part / most, toneOf(i))),
    );
  }
  const chart = h("div.histogram", { "aria-hidden": "true" }, places.map(bar));
  return h(`div.spread-chart${column.edges ? "" : ".outcomes"}`, chart, axis(column, summary));
}
