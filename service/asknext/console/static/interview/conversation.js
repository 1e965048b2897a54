// What is known in an interview, and what the service says comes next. It lives only in memory.

import { path, post } from "../common/api.js";

/** An entry is {feature, value, price}: with no value if it was not measured, and no price if it was not asked. */
export function evidence(entries) {
  const measured = entries.filter(({ value }) => value !== undefined);
  return {
    answers: Object.fromEntries(measured.map(({ feature, value }) => [feature, value])),
    unavailable: entries.filter(({ value }) => value === undefined).map(({ feature }) => feature),
  };
}

export function conversation({ model, version }) {
  const classify = (entries, explain) =>
    post(path`/models/${model}/classify`, { version, ...evidence(entries), explain });
  return {
    entries: [],
    reply: null,
    /** Nothing changes if the service refuses. */
    async moveTo(entries) {
      this.reply = await classify(entries);
      this.entries = entries;
    },
    /** The same reply with its explanation, which takes far longer to work out than the step. */
    explained() {
      return classify(this.entries, true);
    },
  };
}

export function spentOn(entries, features) {
  const added = ({ feature, value }) =>
    new Map(Object.entries(features.get(feature).outcome_costs ?? {})).get(value) ?? 0;
  const paid = entries.filter(({ value, price }) => value !== undefined && price !== undefined);
  return paid.reduce((total, entry) => total + entry.price + added(entry), 0);
}
