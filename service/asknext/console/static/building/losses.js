// What mistakes cost, decisions that are not classes, and figures for each class.

import { fill, h, newId } from "../common/dom.js";
import { field, numberInput, textInput } from "../parts/controls.js";
import { card, disclosure } from "../parts/page.js";
import { frame, matrix, row } from "../parts/tables.js";
import { percentInput } from "./fields.js";
import { editableRows, namedAmounts, namesIn } from "./rows.js";

const FIRST_LOSS = 100;
const MOST_MATRIX_CLASSES = 7;
const filled = (input) => input.value.trim() !== "";

function lossMatrix(classes, entries, usual, extras) {
  const inputs = new Map();
  function inputFor(actual, decided) {
    const key = JSON.stringify([actual, decided]);
    const given = () =>
      entries.find((entry) => entry.actual === actual && entry.decided === decided);
    if (!inputs.has(key))
      inputs.set(
        key,
        numberInput(given()?.loss, {
          "aria-label": `Loss when it is really ${actual} and ${decided} is decided`,
        }),
      );
    return inputs.get(key);
  }
  const decisions = () => [...new Set([...classes, ...namesIn(extras)])];
  const pairs = () =>
    classes.flatMap((actual) =>
      decisions().map((decided) => ({ actual, decided, loss: inputFor(actual, decided) })),
    );
  function showDefaults() {
    const own = new Map(extras.outline().map(({ name, loss }) => [name.value, loss.value]));
    for (const { actual, decided, loss } of pairs())
      loss.placeholder = own.get(decided) ?? (actual === decided ? 0 : usual.value);
  }
  const place = h("div");
  function draw() {
    fill(
      place,
      matrix("Losses", classes, decisions(), (actual, decided) =>
        h("td", inputFor(actual, decided)),
      ),
    );
    showDefaults();
  }
  usual.addEventListener("input", showDefaults);
  extras.element.addEventListener("change", draw);
  draw();
  return { element: place, outline: () => pairs().filter(({ loss }) => filled(loss)) };
}

function lossList(classes, entries) {
  const names = h(
    "datalist",
    { id: newId() },
    classes.map((value) => h("option", { value })),
  );
  const input = (value, attributes) => textInput(value, { list: names.id, ...attributes });
  const rows = editableRows(
    "Losses",
    "Add an exception",
    [
      { key: "actual", title: "Really", input },
      { key: "decided", title: "Decided", input },
      { key: "loss", title: "Loss", input: numberInput },
    ],
    entries,
  );
  return { element: [names, rows.element], outline: rows.outline };
}

function classFigures(classes, problem) {
  const declared = new Map(problem.classes?.map((entry) => [entry.name, entry]));
  const floors = new Map(Object.entries(problem.min_recall ?? {}));
  const rows = classes.map((name) => ({
    name,
    floor: percentInput(floors.get(name), {
      "aria-label": `Detection target for ${name}, in percent`,
    }),
    prior: percentInput(declared.get(name)?.prior, {
      "aria-label": `Share of ${name} among your cases, in percent`,
    }),
  }));
  const columns = ["Class", "Detect at least (%)", "Share among your cases (%)"];
  const table = frame(
    "Classes",
    columns,
    h(
      "tbody",
      rows.map(({ name, floor, prior }) => row(columns, [name, floor, prior])),
    ),
  );
  table.classList.add("editable");
  const hint =
    "A detection target is the least share of a class that must be recognised. Give shares, for every class, only if the table has another mix than the cases you will see.";
  const element = disclosure(
    "Detection targets, and how common each class is",
    h("p.hint", hint),
    table,
  );
  element.open = rows.some(({ floor, prior }) => filled(floor) || filled(prior));
  function outline() {
    const needed = declared.size > 0 || rows.some(({ prior }) => filled(prior));
    return {
      classes: needed
        ? rows.map(({ name, prior }) => ({ ...declared.get(name), name, prior }))
        : undefined,
      min_recall: Object.fromEntries(
        rows.filter(({ floor }) => filled(floor)).map(({ name, floor }) => [name, floor]),
      ),
    };
  }
  return { element, outline };
}

export function lossCard(classes, problem) {
  const usual = numberInput(problem.loss?.default ?? FIRST_LOSS);
  const extras = namedAmounts(
    "Other decisions",
    "Add a decision",
    { key: "loss", title: "Loss" },
    problem.extra_decisions,
  );
  const entries = (classes.length > MOST_MATRIX_CLASSES ? lossList : lossMatrix)(
    classes,
    problem.loss?.entries ?? [],
    usual,
    extras,
  );
  const figures = classFigures(classes, problem);
  const others = disclosure(
    "Other decisions, such as a referral",
    h("p.hint", "Such a decision has its own loss, whatever the class."),
    extras.element,
  );
  others.open = namesIn(extras).length > 0;
  return {
    element: card(
      "What mistakes cost",
      "In the same unit as the prices. The more a mistake costs, the more tests are worth running to avoid it.",
      field("Loss for a wrong decision", usual),
      h(
        "div",
        h("h3", "Exceptions"),
        h("p.hint", "Some mistakes are worse than others, such as missing a serious condition."),
      ),
      entries.element,
      others,
      figures.element,
    ),
    outline: () => ({
      loss: { default: usual, entries: entries.outline() },
      extra_decisions: extras.outline(),
      ...figures.outline(),
    }),
  };
}
