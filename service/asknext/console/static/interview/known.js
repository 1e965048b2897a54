// The answers so far, with the means to correct one, or to add one that was not asked for.

import { fill, focusOn, h } from "../common/dom.js";
import { amount, withUnit } from "../common/format.js";
import { button, field, select } from "../parts/controls.js";
import { card, disclosure } from "../parts/page.js";
import { answerControls } from "./answer.js";
import { spentOn } from "./conversation.js";

const NONE = "None yet. They are not stored unless you save the case.";

function volunteer(entries, features, move) {
  const unknown = [...features.keys()].filter(
    (name) => !entries.some(({ feature }) => feature === name),
  );
  const place = h("div.stack");
  function offer({ target: { value: feature } }) {
    const add = (read) => move(() => [...entries, { feature, value: read() }], place);
    fill(place, feature && answerControls(features.get(feature), add, "Add"));
  }
  const choice = field("Test", select([["", "Choose"], ...unknown], "", { onchange: offer }));
  return unknown.length > 0 && disclosure("Add a result you already have", choice, place);
}

function answer(entry, entries, features, move) {
  const feature = features.get(entry.feature);
  const place = h("div.stack.correction", { hidden: true });
  const correct = (read) =>
    move(
      () => entries.map((other) => (other === entry ? { ...entry, value: read() } : other)),
      place,
    );
  const drop = () => move(() => entries.filter((other) => other !== entry), place);
  function toggle() {
    place.hidden = !place.hidden;
    change.ariaExpanded = !place.hidden;
    fill(
      place,
      answerControls(feature, correct, "Change"),
      h("div", button("Remove this answer", drop, ".plain")),
    );
    if (!place.hidden) focusOn(place.querySelector("input, select, button"));
  }
  const change =
    move &&
    button("Change", toggle, ".plain", {
      "aria-label": `Change ${feature.name}`,
      "aria-expanded": "false",
    });
  const value = entry.value === undefined ? "Not measured" : withUnit(entry.value, feature.unit);
  return h("li", h("span.verb", feature.name), h("strong", value), change, place);
}

/** `move(entriesThen, place)` goes on with other entries. Without it nothing can be changed. */
export function knownCard(entries, features, move) {
  const list = h(
    "ol.answers",
    entries.map((entry) => answer(entry, entries, features, move)),
  );
  const spent = h(
    "p.spread.ruled",
    h("span.verb", "Spent on tests"),
    h("strong", amount(spentOn(entries, features))),
  );
  return card(
    "Answers so far",
    !entries.length && NONE,
    entries.length > 0 && [list, spent],
    move && volunteer(entries, features, move),
  );
}
