// Why this question, or why this decision.

import { fill, h } from "../common/dom.js";
import { amount, count } from "../common/format.js";
import { bars, segment } from "../parts/charts.js";
import { disclosure, failure, notice } from "../parts/page.js";

const FEW_ROWS = 20;
const STRONG = 20;
const OVERWHELMING = 1000;
const UNDERCUT =
  "Another choice looks cheaper by this quick estimate. The interview keeps to the model’s plan, which is what its report measures.";

function options({ ask, explanation: { stop_cost: stop, expected_cost: expected, alternatives } }) {
  const items = [
    ...(ask ? [[`Ask ${ask.feature}`, expected]] : []),
    ...alternatives
      .filter(({ feature }) => feature !== ask?.feature)
      .map((other) => [`Ask ${other.feature}`, other.expected_cost]),
  ];
  items.splice(ask ? items.length : 0, 0, ["Decide now", stop]);
  const most = Math.max(...items.map(([, cost]) => cost)) || 1;
  const bar = ([name, cost], place) => ({
    name,
    text: amount(cost),
    segments: segment(cost / most, place ? "neutral" : "accent"),
  });
  const gist =
    ask && expected < stop
      ? `Deciding now would cost ${amount(stop)} on average, through mistakes. Going on with this question brings that down to ${amount(expected)}, tests included.`
      : `Deciding now costs ${amount(stop)} on average, through mistakes.`;
  const undercut = items.some(([, cost]) => cost < 0.99 * items[0][1]) && h("p.hint", UNDERCUT);
  return [
    h("p", gist),
    items.length > 1 && [
      h("h3", "Expected cost from here, for each choice"),
      bars("Choices", items.map(bar)),
      undercut,
    ],
  ];
}

function weighing({ leading_class: leading, evidence }) {
  if (!evidence.length) return null;
  const odds = ({ weight }) => Math.min(Math.exp(Math.abs(weight)), OVERWHELMING);
  const most = Math.log(Math.max(STRONG, ...evidence.map(odds)));
  function bar(entry) {
    const times =
      odds(entry) === OVERWHELMING
        ? `over ${amount(OVERWHELMING)}`
        : Number(odds(entry).toPrecision(2));
    return {
      name: entry.feature,
      text: times === 1 ? "neither way" : `${times}× ${entry.weight > 0 ? "for" : "against"}`,
      segments: segment(Math.log(odds(entry)) / most, entry.weight > 0 ? "accent" : "warm"),
    };
  }
  return [
    h("h3", `How each answer changes the odds of ${leading}`),
    bars("Answers", evidence.map(bar)),
  ];
}

function reasons(reply) {
  const rows = reply.explanation.training_rows;
  const support = rows != null && h("p.hint", `This step rests on ${count(rows, "past case")}.`);
  return [options(reply), weighing(reply.explanation), support];
}

/** Fills `cautions` if the step rests on few cases. A decision is always checked for that. */
export function whyCard(talk, isOpen, cautions) {
  const place = h("div.stack", h("p.hint", "Working it out…"));
  const why = disclosure(talk.reply.ask ? "Why this question?" : "Why this decision?", place);
  let asked = false;
  async function explain() {
    if (asked || !(why.open || talk.reply.decision != null)) return;
    asked = true;
    try {
      const reply = await talk.explained();
      const rows = reply.explanation.training_rows;
      fill(place, reasons(reply));
      if (rows != null && rows < FEW_ROWS) {
        const thin = `This rests on only ${count(rows, "past case")}, so its figures are uncertain.`;
        fill(cautions, notice("caution", null, thin));
      }
    } catch (error) {
      asked = false;
      fill(place, failure(error));
    }
  }
  why.open = isOpen;
  why.addEventListener("toggle", explain);
  explain();
  return h("div.card.why", why);
}
