// What is known in an interview, and what the service says comes next. It lives only in memory.

import { path, post } from "../lib/api.js";

/** An entry is {feature, value, price}: with no value if it was not measured, and no price if it was not asked. */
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

export function spentOn(entries, features) {
  const added = ({ feature, value }) => new Map(Object.entries(features.get(feature).outcome_costs ?? {})).get(value) ?? 0;
  const paid = entries.filter(({ value, price }) => value !== undefined && price !== undefined);
  return paid.reduce((total, entry) => total + entry.price + added(entry), 0);
}
