// A text box with numbered lines, some of which can be marked as faulty.

import { fill, h } from "../common/dom.js";

// More than any screen shows. Laying out a number for every line of a long text takes seconds.
const NUMBERED_LINES = 200;

export function editor(label, initial) {
  const [numbers, marks] = [h("pre.numbers"), h("div")];
  const margin = h("div.margin", { "aria-hidden": "true" }, marks, numbers);
  const box = h("textarea", {
    "aria-label": label,
    wrap: "off",
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
  });
  const lineAt = (offset) => box.value.slice(0, offset).split("\n").length;
  let lines = 0;

  const lineHeight = () => parseFloat(getComputedStyle(box).lineHeight);

  function numberWhatShows() {
    const above = Math.floor(box.scrollTop / lineHeight()) || 0;
    const length = Math.min(lines - above, NUMBERED_LINES);
    fill(numbers, Array.from({ length }, (_, line) => above + line + 1).join("\n"));
    numbers.style.setProperty("--above", above);
    margin.style.translate = `0 ${-box.scrollTop}px`;
  }

  function renumber() {
    const now = lineAt(Infinity);
    if (now === lines) return;
    // The marks would now be beside the wrong lines.
    fill(marks);
    lines = now;
    numberWhatShows();
  }

  function setText(text) {
    box.value = text;
    fill(marks);
    renumber();
  }

  /** Marks a stretch of the text, and gives its line and a function that selects it. */
  function mark({ start, end }) {
    const line = lineAt(start);
    marks.append(h("div.mark", { "--above": line - 1 }));
    function visit() {
      box.setSelectionRange(start, end);
      box.focus();
      box.scrollTop = (line - 1) * lineHeight() - box.clientHeight / 3;
      box.scrollIntoView({ block: "nearest" });
    }
    return { where: `Line ${line}`, visit };
  }

  box.addEventListener("input", renumber);
  box.addEventListener("scroll", numberWhatShows);
  setText(initial);
  return {
    element: h("div.editor", margin, box),
    text: () => box.value,
    setText,
    mark,
    unmark: () => fill(marks),
  };
}
