// The choice of a method, with fields for whatever options the service says it has.

import { fill, h } from "../common/dom.js";
import { words } from "../common/format.js";
import {
  checkField,
  checkbox,
  field,
  numberInput,
  select,
  setChoices,
  textInput,
} from "../parts/controls.js";
import { disclosure, prose } from "../parts/page.js";

const EVERY_METHOD = "*";
const EVERY = {
  summary: "Builds a version with each method, and ranks them. None of them goes live.",
  options: [
    {
      name: "time_limit",
      type: "number",
      description: "Seconds for each method.",
      inputs: ["dataset", "definition"],
    },
  ],
};

// A list of anything but names, such as a hierarchy, is only carried over from an earlier version.
const hasField = ({ type, names }) => type !== "array" || Boolean(names);

function control({ type, choices, default: usual }, value) {
  if (type === "boolean") return checkbox(value ?? usual);
  if (choices)
    return select(usual == null ? [["", "Let it choose"], ...choices] : choices, value ?? usual);
  if (type === "integer" || type === "number") return numberInput(value, { placeholder: usual });
  if (type === "string") return textInput(value, { placeholder: usual });
  return h(
    "textarea",
    { rows: 3, "data-list": true, placeholder: "One name to a line" },
    value?.join("\n"),
  );
}

function optionField(option, input) {
  const [label, hint] = [
    words(option.name),
    prose(option.description.replace("Null:", "If left empty:")),
  ];
  return input.type === "checkbox"
    ? h("div.field", checkField(label, input), h("p.hint", hint))
    : field(label, input, hint);
}

/** `given` is the method of an earlier version, if any. */
export function methodPicker(methods, given = {}) {
  const [name, summary, fields] = [
    select([], "", { onchange: draw }),
    h("p.hint"),
    h("div.fields"),
  ];
  let [input, controls] = [null, {}];

  function draw() {
    const method = methods.find((other) => other.name === name.value) ?? EVERY;
    const applying = method.options.filter(({ inputs }) => inputs.includes(input));
    const earlier = (option) =>
      (name.value === given.name ? given[option.name] : null) ?? undefined;
    const options = applying.filter(hasField);
    controls = Object.fromEntries(
      applying.map((option) => [
        option.name,
        hasField(option) ? control(option, earlier(option)) : earlier(option),
      ]),
    );
    fill(summary, prose(method.summary));
    fill(
      fields,
      options.map((option) => optionField(option, controls[option.name])),
    );
  }

  function setInput(kind) {
    if (kind === input) return;
    input = kind;
    const label = (method) => (method.name === "auto" ? "Auto (recommended)" : words(method.name));
    const suitable = methods
      .filter(({ inputs }) => inputs.includes(kind))
      .map((method) => [method.name, label(method)]);
    setChoices(
      name,
      [...suitable, [EVERY_METHOD, "Try them all, and compare"]],
      name.value || given.name,
    );
    draw();
  }

  const element = disclosure(
    "Method and time limit",
    h("div.fields", field("Method", name)),
    summary,
    fields,
  );
  // A comparison is a request with no `method`.
  const outline = () =>
    name.value === EVERY_METHOD ? controls : { method: { name, ...controls } };
  return { element, setInput, outline };
}
