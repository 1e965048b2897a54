// What is known in an interview, and what the service says comes next. It lives only in memory.

import { path, post } from "../lib/api.js";

/** An entry is {feature, value, cost}. It has no value if it could not be measured. */
export function evidence(entries) {
  const measured = entries.filter(({ value }) => value !== undefined);
  return {
    answers: Object.fromEntries(measured.map(({ feature, value }) => [feature, value])),
    unavailable: entries.filter(({ value }) => value === undefined).map(({ feature }) => feature),
  };
}

export function conversation({ model, version }) {
  return {
    entries: [],
    reply: null,
    /** Nothing changes if the service refuses. */
    async moveTo(entries) {
      const request = { version, ...evidence(entries), explain: true };
      this.reply = await post(path`/models/${model}/classify`, request);
      this.entries = entries;
    },
  };
}

export function priceOf(ask, feature, value) {
  return ask.cost + (new Map(Object.entries(feature.outcome_costs ?? {})).get(value) ?? 0);
}
