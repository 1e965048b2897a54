// Charts. Each shows its figures as text too, so none depends on sight or colour.

import { h } from "../common/dom.js";
import { amount, percent } from "../common/format.js";
import { inPortions } from "./tables.js";

export const segment = (share, tone) => h(`span.segment.${tone}`, { "--share": share });
export const track = (...segments) => h("span.track", { "aria-hidden": "true" }, segments);

export const legend = (entries) =>
  h(
    "ul.legend",
    entries.map(([name, tone]) => h("li", h(`span.swatch.${tone}`), name)),
  );

/** Each item is {name, text, segments}. */
export function bars(label, items, first = 8) {
  const list = h("ul.bars", { "aria-label": label });
  const bar = ({ name, text, segments }) =>
    h("li", h("span.name", name), track(segments), h("span.figure", text));
  return h("div", list, inPortions(list, items, bar, first));
}

export const largestFirst = (byName) => Object.entries(byName).sort(([, a], [, b]) => b - a);

/** `shares` lists [name, share]. */
export function shareBars(label, shares, first) {
  const item = ([name, share]) => ({
    name,
    text: percent(share),
    segments: segment(share, "accent"),
  });
  return bars(label, shares.map(item), first);
}

/** Each item is {name, total}, and may split that into `measurement` and `loss`. */
export function costBars(label, items) {
  const most = Math.max(...items.map(({ total }) => total)) || 1;
  const item = ({ name, total, measurement, loss }) => ({
    name,
    text: amount(total),
    segments:
      loss == null
        ? segment(total / most, "neutral")
        : [segment(measurement / most, "accent"), segment(loss / most, "warm")],
  });
  const unsplit = items.some(({ loss }) => loss == null) ? [["Both together", "neutral"]] : [];
  return [
    bars(label, items.map(item), 20),
    legend([["Tests", "accent"], ["Mistakes", "warm"], ...unsplit]),
  ];
}

export const tile = (name, value, hint) =>
  h("div.card.tile", h("dt", name), h("dd.value", value), h("dd.hint", hint));
