// The form that takes a problem as JSON.

import { h } from "../common/dom.js";
import { button } from "../parts/controls.js";
import { card } from "../parts/page.js";
import { editor } from "./editor.js";
import { placesIn } from "./places.js";
import { submitCard } from "./submit.js";
import { filePicker } from "./upload.js";

const PROBLEM = "/problem";
const LONGEST_INLINE = 100;
const EXAMPLE = `{
  "description": "An invented example: every figure is made up.",
  "classes": [
    {"name": "well", "prior": 0.8},
    {"name": "sick", "prior": 0.2}
  ],
  "loss": {
    "default": 100,
    "entries": [{"actual": "sick", "decided": "well", "loss": 400}]
  },
  "features": [
    {
      "name": "rash",
      "question": "Is there a rash?",
      "cost": 1,
      "likelihood": {
        "well": {"no": 0.9, "yes": 0.1},
        "sick": {"no": 0.3, "yes": 0.7}
      }
    },
    {
      "name": "crp",
      "question": "What is the level of C-reactive protein?",
      "unit": "mg/l",
      "min": 0,
      "cost": 12,
      "likelihood": {
        "well": {"distribution": "normal", "mean": 4, "sd": 1},
        "sick": {"distribution": "normal", "mean": 9, "sd": 2}
      }
    }
  ]
}
`;

/** Python writes NaN and Infinity, which the service reads, and refuses at their places. */
function isJson(text) {
  try {
    JSON.parse(text.replace(/\b(NaN|Infinity)\b/g, "0"));
    return true;
  } catch {
    return false;
  }
}

/** JSON with each short list or object on one line, as a person would write it. */
function written(value, indent = "") {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const [isList, deeper] = [Array.isArray(value), `${indent}  `];
  const [open, close] = isList ? "[]" : "{}";
  const parts = Object.entries(value).map(
    ([key, part]) => (isList ? "" : `${JSON.stringify(key)}: `) + written(part, deeper),
  );
  const inline = open + parts.join(", ") + close;
  if (inline.length <= LONGEST_INLINE) return inline;
  return `${open}\n${deeper}${parts.join(`,\n${deeper}`)}\n${indent}${close}`;
}

export async function definitionForm(version) {
  const box = editor("Definition", version ? written(version.problem) : "");

  // The text goes as typed: parsing it would reorder outcomes such as "2" and hide a repeated key.
  // Text that is not JSON goes alone, so that the service's line and column are those of the box.
  function encode(request) {
    box.unmark();
    if (!box.text().trim()) throw new Error("Paste a definition first, or start from the example.");
    return isJson(box.text())
      ? `{"problem":${box.text()},${JSON.stringify(request).slice(1)}`
      : box.text();
  }

  function locateSyntax(detail) {
    const [, what, line, column] = detail.match(/not JSON\. (.*): line (\d+), column (\d+)/) ?? [];
    if (!line) return { text: detail };
    const start = box
      .text()
      .split("\n", line - 1)
      .reduce((offset, text) => offset + text.length + 1, column - 1);
    return {
      text: `This is not valid JSON. ${what}, at column ${column}.`,
      ...box.mark({ start, end: start + 1 }),
    };
  }

  function locator(faults) {
    const inProblem = ({ pointer }) => pointer.startsWith(PROBLEM);
    const within = ({ pointer }) => pointer.slice(PROBLEM.length);
    const places = isJson(box.text()) && placesIn(box.text(), faults.filter(inProblem).map(within));
    return (fault) => {
      if (!fault.pointer) return locateSyntax(fault.detail);
      if (!places || !inProblem(fault)) return null;
      const { where, visit } = box.mark(places.get(within(fault)));
      const name = within(fault)
        .split("/")
        .findLast((part) => /\D/.test(part));
      return {
        text: fault.detail,
        where: name ? `${where}, ${name.replaceAll("~1", "/").replaceAll("~0", "~")}` : where,
        visit,
      };
    };
  }

  const faults = h("div");
  const last = await submitCard(version, () => ({}), { encode, locator, faults });
  last.setInput("definition");
  const open = filePicker("Open a file", box.element, async (file) =>
    box.setText(await file.text()),
  );
  const example = button("Start from an example", () => box.setText(EXAMPLE));
  box.element.addEventListener("input", () => (example.hidden = box.text() !== ""));
  example.hidden = Boolean(version);
  const hint =
    "The classes and how common they are, the tests and their prices, how likely each result is, and what mistakes cost. It is written in JSON.";
  return h(
    "div.stack.sections.steps",
    card("Your definition", hint, h("div.actions", open, example), box.element, faults),
    last.element,
  );
}
