// A table of fields, to which rows can be added.

import { h } from "../common/dom.js";
import { button, numberInput, textInput } from "../parts/controls.js";
import { TOOLS, frame, row } from "../parts/tables.js";

/** Each column is {key, title, input}. `outline()` gives the rows in which anything was typed. */
export function editableRows(label, addLabel, columns, initial = []) {
  const rows = new Set();
  const [body, titles] = [h("tbody"), [...columns.map(({ title }) => title), TOOLS]];
  const table = frame(label, titles, body);
  table.classList.add("editable");

  function add(values) {
    const input = (column) =>
      column.input(values[column.key], { "aria-label": `${label}: ${column.title}` });
    const controls = Object.fromEntries(columns.map((column) => [column.key, input(column)]));
    const entry = { values, controls };
    function remove() {
      rows.delete(entry);
      line.remove();
      adder.focus();
      table.dispatchEvent(new Event("change", { bubbles: true }));
    }
    const line = row(titles, [...Object.values(controls), button("Remove", remove, ".plain")]);
    rows.add(entry);
    body.append(line);
    return line;
  }

  const adder = button(addLabel, () => add({}).querySelector("input").focus(), ".small");
  initial.forEach(add);
  const typed = ({ controls }) => Object.values(controls).some(({ value }) => value.trim());
  return {
    element: h("div.stack", table, h("div", adder)),
    outline: () =>
      [...rows].filter(typed).map(({ values, controls }) => ({ ...values, ...controls })),
  };
}

/** Rows of a name and one number, such as shared costs. */
export const namedAmounts = (label, addLabel, amount, initial) =>
  editableRows(
    label,
    addLabel,
    [
      { key: "name", title: "Name", input: textInput },
      { ...amount, input: numberInput },
    ],
    initial,
  );

export const namesIn = (rows) =>
  rows
    .outline()
    .map(({ name }) => name.value)
    .filter(Boolean);
