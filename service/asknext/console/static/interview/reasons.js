// Why this question, or why this decision.

import { h } from "../lib/dom.js";
import { amount, count } from "../lib/format.js";
import { bars, segment } from "../parts/charts.js";

const FEW_ROWS = 20;
const OVERWHELMING = 1000;

function options({ ask, explanation: { stop_cost: stop, expected_cost: expected, alternatives } }) {
  const items = [
    ...(ask ? [[`Ask ${ask.feature}`, expected]] : []),
    ...alternatives.filter(({ feature }) => feature !== ask?.feature).map((other) => [`Ask ${other.feature}`, other.expected_cost]),
  ];
  const deciding = ["Decide now", stop];
  items.splice(ask ? 1 : 0, 0, deciding);
  const most = Math.max(...items.map(([, cost]) => cost)) || 1;
  const bar = ([name, cost], place) => ({ name, text: amount(cost), segments: segment(cost / most, place ? "neutral" : "accent") });
  const gist =
    ask && expected < stop
      ? `Deciding now would cost ${amount(stop)} on average, through mistakes. Going on with this question brings that down to ${amount(expected)}, tests included.`
      : `Deciding now costs ${amount(stop)} on average, through mistakes.`;
  return [h("p", gist), items.length > 1 && [h("h3", "Expected cost from here, for each choice"), bars("Choices", items.map(bar), 5)]];
}

function weighing({ leading_class: leading, evidence }) {
  if (!evidence.length) return null;
  const odds = ({ weight }) => Math.min(Math.exp(Math.abs(weight)), OVERWHELMING);
  const most = Math.max(...evidence.map((entry) => Math.log(odds(entry)))) || 1;
  function bar(entry) {
    const times = odds(entry) === OVERWHELMING ? `over ${amount(OVERWHELMING)}` : Number(odds(entry).toPrecision(2));
    return {
      name: entry.feature,
      text: times === 1 ? "neither way" : `${times}× ${entry.weight > 0 ? "for" : "against"}`,
      segments: segment(Math.log(odds(entry)) / most, entry.weight > 0 ? "accent" : "warm"),
    };
  }
  return [h("h3", `How each answer changes the odds of ${leading}`), bars("Answers", evidence.map(bar))];
}

export function reasons(reply) {
  const rows = reply.explanation.training_rows;
  const support = rows != null && h("p.hint", `${count(rows, "past case")} came this way.`);
  return [options(reply), weighing(reply.explanation), support];
}

/** What whoever acts on the reply must see. */
export function cautions({ warnings = [], explanation: { training_rows: rows } }) {
  const thin = rows != null && rows < FEW_ROWS && `Only ${count(rows, "past case")} came this way, so these figures are uncertain.`;
  return [...warnings.map(({ detail }) => detail), thin].filter(Boolean);
}
