// Tables, and lists that are too long to show at once.

import { fill, focusOn, h } from "../common/dom.js";
import { amount } from "../common/format.js";
import { button } from "./controls.js";

const MOST_AT_A_TIME = 200;
const MOST_PHONE_COLUMNS = 3;
export const MOST_MATRIX_COLUMNS = 10;

/** Fills `list` with the first items, and gives a button that adds more. */
export function inPortions(list, items, render, first) {
  let shown = 0;
  const more = button("", () => focusOn(add(MOST_AT_A_TIME)), ".plain.more");
  function add(number) {
    const added = items.slice(shown, (shown += number)).map(render);
    list.append(...added);
    more.hidden = shown >= items.length;
    fill(more, `Show ${amount(Math.min(items.length - shown, MOST_AT_A_TIME))} more`);
    return added[0];
  }
  // A button would take the place of a last item.
  add(items.length === first + 1 ? first + 1 : first);
  return more;
}

/** A column is its title, or {title, kind}: `number` aligns right, and `tools` hides the title. */
const described = (column) => (column.title ? column : { title: column });

/** The first cell names its row. The others carry their columns' titles, for a phone. */
export function row(columns, cells) {
  const cell = (content, i) => {
    const { title, kind } = described(columns[i]);
    return i
      ? h("td", { class: kind, "data-label": title }, content)
      : h("th", { scope: "row" }, content);
  };
  return h("tr", cells.map(cell));
}

export function frame(label, columns, body) {
  const titles = columns
    .map(described)
    .map(({ title, kind }) =>
      h("th", { scope: "col", class: kind }, kind === "tools" ? h("span.unseen", title) : title),
    );
  return h(
    columns.length > MOST_PHONE_COLUMNS ? "table.rows.stacking" : "table.rows",
    { "aria-label": label },
    h("thead", h("tr", titles)),
    body,
  );
}

export function table(label, columns, items, cells, first = 25) {
  const body = h("tbody");
  const more = inPortions(body, items, (item) => row(columns, cells(item)), first);
  return h("div", frame(label, columns, body), more);
}

export const numbers = (title) => ({ title, kind: "number" });
export const TOOLS = { title: "Actions", kind: "tools" };

/** Actual classes down, decisions across. `cell(actual, decided)` gives a `td`. */
export function matrix(label, classes, decisions, cell) {
  const head = h(
    "thead",
    h("tr", h("td"), h("th.across", { scope: "colgroup", colspan: decisions.length }, "Decided")),
    h(
      "tr",
      h("th", { scope: "col" }, "Really"),
      decisions.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const line = (actual) =>
    h(
      "tr",
      h("th", { scope: "row" }, actual),
      decisions.map((decided) => cell(actual, decided)),
    );
  return h(
    "div.scrolls",
    { tabindex: 0, role: "group", "aria-label": label },
    h("table.matrix", head, h("tbody", classes.map(line))),
  );
}
