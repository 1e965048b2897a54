// From a form to a request, and from the service's faults back to the form's fields.

import { fill, focusOn, h, newId } from "../common/dom.js";
import { NOT_A_NUMBER, count, readNumber } from "../common/format.js";
import { button, numberInput } from "../parts/controls.js";
import { notice, prose } from "../parts/page.js";

const PLAINER = [
  ["Missing data for required field.", "Fill this in."],
  ["Must be a number.", NOT_A_NUMBER],
];
const tidy = (number) => Number(number.toPrecision(15));

/** Shows a share as a percentage. */
export const percentInput = (share, attributes) =>
  numberInput(typeof share === "number" ? tidy(share * 100) : share, {
    "data-percent": true,
    ...attributes,
  });

/** Text that is no number is sent as it is, so that the service lists it with the other faults. */
function valueOf(control) {
  if (control.type === "checkbox") return control.checked;
  const { value, dataset } = control;
  if (!value.trim()) return undefined;
  if ("list" in dataset) return value.split("\n").filter(Boolean);
  if (!("number" in dataset) || Number.isNaN(readNumber(value))) return value;
  return "percent" in dataset ? tidy(readNumber(value) / 100) : readNumber(value);
}

export const pointerTo = (parent, key) =>
  `${parent}/${`${key}`.replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** `outline` is JSON with controls in place of some values. Notes each one's pointer in `controls`. */
export function collect(outline, controls = new Map(), pointer = "") {
  if (outline instanceof Element) {
    controls.set(pointer, outline);
    return valueOf(outline);
  }
  const inner = (value, key) => collect(value, controls, pointerTo(pointer, key));
  if (Array.isArray(outline)) return outline.map(inner);
  if (outline === null || typeof outline !== "object") return outline;
  const entries = Object.entries(outline).map(([key, value]) => [key, inner(value, key)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export function clearFault(control) {
  control.dispatchEvent(new Event("faultcleared"));
}

function mark(control, detail) {
  const message = h("p.fault", { id: newId() }, prose(detail));
  control.after(message);
  control.ariaInvalid = "true";
  control.setAttribute("aria-errormessage", message.id);
  function clear() {
    message.remove();
    control.ariaInvalid = null;
  }
  for (const event of ["input", "faultcleared"])
    control.addEventListener(event, clear, { once: true });
}

function reveal(control) {
  for (let box = control; box; box = box.parentElement) {
    if (box.tagName === "DETAILS") box.open = true;
    box.hidden = false;
  }
}

function atControl(controls, { pointer, detail }) {
  const control = controls.get(pointer) ?? controls.get(pointer.replace(/\/\d+$/, ""));
  const text = PLAINER.reduce((all, [said, plainer]) => all.replace(said, plainer), detail);
  if (!control) return { text };
  reveal(control);
  mark(control, text.replace(/^\w+ '.*?': /, ""));
  return {
    text,
    where: control.ariaLabel ?? control.labels[0].textContent,
    visit: () => control.focus(),
  };
}

/** Lists the faults in `place`. `locate` may know of a fault that is at no control. */
export function showFaults(place, faults, controls, locate) {
  const found = faults.map((fault) => locate?.(fault) ?? atControl(controls, fault));
  const item = ({ where, visit, text }) =>
    h("li", where && [visit ? button(where, visit, ".plain") : where, ": "], prose(text));
  const list = notice(
    "bad",
    `${count(faults.length, "thing")} to put right`,
    h("ul", found.map(item)),
  );
  focusOn(fill(place, list).firstChild);
}
