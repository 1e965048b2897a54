// The means of giving one feature's value.

import { h } from "../common/dom.js";
import { NOT_A_NUMBER, readNumber, withUnit } from "../common/format.js";
import {
  button,
  field,
  form,
  numberInput,
  select,
  singleClick,
  submit,
} from "../parts/controls.js";

const MOST_BUTTONS = 12;

function range({ min, max, unit }) {
  if (min == null) return max == null ? null : `At most ${withUnit(max, unit)}.`;
  return max == null
    ? `At least ${withUnit(min, unit)}.`
    : `From ${min} to ${withUnit(max, unit)}.`;
}

function numberIn(input, feature) {
  const value = readNumber(input.value);
  if (Number.isNaN(value)) throw new Error(NOT_A_NUMBER);
  if (value < feature.min || value > feature.max)
    throw new Error(`That is out of range. ${range(feature)}`);
  return value;
}

function outcomeIn(list) {
  if (!list.value) throw new Error("Choose a result first.");
  return list.value;
}

/** Gives `onAnswer` a function that returns the value, or throws what is wrong with it. */
export function answerControls(feature, onAnswer, verb = "Continue") {
  const { outcomes, unit, min } = feature;
  if (outcomes?.length <= MOST_BUTTONS) {
    const choice = (outcome) =>
      button(
        outcome,
        singleClick(() => onAnswer(() => outcome)),
      );
    return h(
      "div.choices",
      { role: "group", "aria-label": `Result of ${feature.name}` },
      outcomes.map(choice),
    );
  }
  // A phone's decimal keypad has no minus sign.
  const control = outcomes
    ? select([["", "Choose"], ...outcomes])
    : numberInput("", { inputmode: min >= 0 ? "decimal" : "text" });
  const answer = () => onAnswer(() => (outcomes ? outcomeIn(control) : numberIn(control, feature)));
  const entry = h(
    "div.inline",
    field(unit ? `Result, in ${unit}` : "Result", control),
    submit(verb),
  );
  return form(".answer", answer, entry, h("p.hint", range(feature)));
}
