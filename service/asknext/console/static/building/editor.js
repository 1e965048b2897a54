// A text box with numbered lines, some of which can be marked as faulty.

import { fill, focusOn, h, save } from "../common/dom.js";
import { button } from "../parts/controls.js";
import { notice } from "../parts/page.js";

// More than any screen shows. Laying out a number for every line of a long text takes seconds.
const NUMBERED_LINES = 200;
// A browser lays out the whole of a text box at every key, which takes seconds for a few megabytes.
const MOST_CHARACTERS = 500_000;
const TOO_LONG =
  "It can be built as it is, and any faults are listed by line. To change it, edit it as a file and open that.";

function lineAt(text, offset) {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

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
  const [frame, aside] = [h("div.editor", margin, box), h("div")];
  const element = h("div.stack", frame, aside);
  // `held` is a text that is too long for the box.
  let [lines, held] = [0, null];

  const text = () => held ?? box.value;
  const lineHeight = () => parseFloat(getComputedStyle(box).lineHeight);

  function numberWhatShows() {
    const above = Math.floor(box.scrollTop / lineHeight()) || 0;
    const length = Math.min(lines - above, NUMBERED_LINES);
    fill(numbers, Array.from({ length }, (_, line) => above + line + 1).join("\n"));
    numbers.style.setProperty("--above", above);
    margin.style.translate = `0 ${-box.scrollTop}px`;
  }

  function renumber() {
    const now = lineAt(box.value, Infinity);
    if (now === lines) return;
    // The marks would now be beside the wrong lines.
    fill(marks);
    lines = now;
    numberWhatShows();
  }

  function inPlaceOfBox() {
    const download = () => save(new Blob([held]), "definition.json");
    function clear() {
      setText("");
      box.focus();
    }
    const tools = h("div.actions", button("Download", download), button("Clear", clear));
    return notice("info", "This is too long to edit here", h("p", TOO_LONG), tools);
  }

  function setText(given) {
    held = given.length > MOST_CHARACTERS ? given : null;
    box.value = held ? "" : given;
    frame.hidden = Boolean(held);
    fill(aside, held && inPlaceOfBox());
    fill(marks);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function holdLongPaste(event) {
    const { value, selectionStart: start, selectionEnd: end } = box;
    const pasted = event.clipboardData.getData("text");
    if (pasted.length <= MOST_CHARACTERS) return;
    event.preventDefault();
    setText(value.slice(0, start) + pasted + value.slice(end));
    focusOn(aside);
  }

  /** Marks a stretch of the text, and gives its line and a function that selects it. */
  function mark({ start, end }) {
    const line = lineAt(text(), start);
    const where = `Line ${line}`;
    if (held) return { where };
    marks.append(h("div.mark", { "--above": line - 1 }));
    function visit() {
      box.setSelectionRange(start, end);
      box.focus();
      box.scrollTop = (line - 1) * lineHeight() - box.clientHeight / 3;
      box.scrollIntoView({ block: "nearest" });
    }
    return { where, visit };
  }

  box.addEventListener("input", renumber);
  box.addEventListener("scroll", numberWhatShows);
  box.addEventListener("paste", holdLongPaste);
  setText(initial);
  return { element, text, setText, mark, unmark: () => fill(marks) };
}
