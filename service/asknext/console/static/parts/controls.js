// Buttons, fields and forms.

import { fill, h, newId } from "../common/dom.js";
import { failure } from "./page.js";

export const button = (label, onclick, kind = "", attributes = {}) =>
  h(`button${kind}`, { type: "button", onclick, ...attributes }, label);

/** The second click of a double click would land on whatever the first brought up. */
export const singleClick = (act) => (event) => event.detail < 2 && act();

export const submit = (label) => h("button.primary", { type: "submit" }, label);

export const link = (label, path, kind = "") => h(`a${kind}`, { href: `#${path}` }, label);

// Without autocomplete the browser would keep what was typed, and offer it for the next patient.
export const textInput = (value, attributes) =>
  h("input", { type: "text", value, autocomplete: "off", spellcheck: "false", ...attributes });

// A field of type "number" changes under the mouse wheel, and drops what it cannot read.
export const numberInput = (value, attributes) =>
  textInput(value, { inputmode: "decimal", "data-number": true, ...attributes });

/** Each choice is a value, or [value, label]. */
export function setChoices(element, choices, chosen = element.value) {
  const option = (value, label = value) =>
    h("option", { value, selected: value === chosen }, label);
  return fill(
    element,
    choices.map((choice) => option(...[choice].flat())),
  );
}

export const select = (choices, chosen, attributes = {}) =>
  setChoices(h("select", attributes), choices, chosen);

export function field(label, control, hint) {
  control.id ||= newId();
  const help = hint && h("p.hint", { id: newId() }, hint);
  if (help) control.setAttribute("aria-describedby", help.id);
  return h("div.field", h("label", { for: control.id }, label), control, help);
}

export const checkbox = (checked, attributes) =>
  h("input", { type: "checkbox", checked, ...attributes });

export const checkField = (label, box) => h("label.check", box, h("span", label));

/** Wraps `work` so that it runs once at a time, and shows its failure in `place`. */
export function guarded(place, work) {
  let busy = false;
  return async (...values) => {
    if (busy) return;
    busy = true;
    fill(place);
    try {
      await work(...values);
    } catch (error) {
      if (error.name !== "AbortError") fill(place, failure(error));
    } finally {
      busy = false;
    }
  };
}

export function form(kind, onsubmit, ...content) {
  const handle = (event) => {
    event.preventDefault();
    onsubmit();
  };
  return h(`form${kind}`, { novalidate: true, onsubmit: handle }, content);
}

/** Asks before `work`, and stays open to show why it failed. `onDone` may move the focus. */
export function confirmFirst({ title, content, verb, work, onDone }) {
  const [faults, id] = [h("div"), newId()];
  const run = guarded(faults, async () => {
    await work();
    dialog.close();
    onDone?.();
  });
  const cancel = button("Cancel", () => dialog.close(), "", { autofocus: true });
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => dialog.remove() },
    form(
      ".stack",
      run,
      h("h2", { id }, title),
      content,
      faults,
      h("div.actions.end", cancel, submit(verb)),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
}
