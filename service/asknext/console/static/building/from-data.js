// The form that turns a table into a problem.

import { pages, path } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { amount, percent } from "../common/format.js";
import { bars, largestFirst, segment } from "../parts/charts.js";
import { field, select, setChoices } from "../parts/controls.js";
import { card, failure } from "../parts/page.js";
import { clearFault, collect } from "./fields.js";
import { lossCard } from "./losses.js";
import { toneOf } from "./separation.js";
import { submitCard } from "./submit.js";
import { testCards } from "./tests.js";
import { uploadCard } from "./upload.js";

const ROW_KINDS = [
  ["", "A past case"],
  ["diagnostic", "A class, with the results that it can give"],
  ["decision", "A rule, with the decision that it leads to"],
];
// The likelier first. Each may be a whole name, or its last word, as in "Final diagnosis".
const TARGET_NAMES = ["diagnosis|class|target|label", "outcome|condition|fault|decision|action"];

function likeliestTarget(columns, wanted) {
  const named = (words) => new RegExp(`(^|[ _])(${words})$`, "i");
  const signs = [
    ({ name }) => name === wanted,
    ...TARGET_NAMES.map((words) => (column) => named(words).test(column.name)),
    ({ kind, unfit }) => kind === "categorical" && !unfit,
  ];
  return (signs.map((sign) => columns.findLast(sign)).find(Boolean) ?? columns.at(-1))?.name;
}

function classBars(sizes, rows) {
  const bar = ([name, size], place) => ({
    name,
    text: `${amount(size)} (${percent(size / rows)})`,
    segments: segment(size / rows, toneOf(place)),
  });
  return bars("Rows of each class", sizes.map(bar), 6);
}

/** What was said of one target's classes does not hold for another's. */
function withoutClasses({ classes, min_recall: floors, loss, ...rest }) {
  return { ...rest, loss: { default: loss?.default } };
}

/** `version` is the one to start from, if any, and `dataset` is its table if that is still there. */
export async function dataForm(version, dataset) {
  // A table's stored `rows` are read afresh from the dataset.
  const { rows, ...given } = version?.problem ?? {};
  let [problem, parts, turn] = [given, null, 0];
  const ticks = new Map(given.features?.map(({ name }) => [name, true]));
  const [target, weight, prior] = Array.from({ length: 3 }, () =>
    select([], "", { onchange: redraw }),
  );
  const rowKind = select(ROW_KINDS, given.table, { onchange: redraw });
  const priorField = field("Column of how common each class is", prior);
  const roles = () => ({
    target,
    table: rowKind,
    weight,
    prior: rowKind.value ? prior : undefined,
  });
  const [classChart, middle] = [h("div"), h("div.stack.sections")];
  const outline = (all) => ({
    ...problem,
    ...roles(),
    ...parts.tests.outline(all),
    ...parts.losses.outline(),
  });
  const last = await submitCard(version, () => ({ dataset: dataset.id, problem: outline(false) }));

  async function redraw() {
    if (parts) {
      problem = { ...collect(outline(true)), target: problem.target };
      for (const [name, ticked] of parts.tests.ticks()) ticks.set(name, ticked);
    }
    [parts, last.element.hidden, rest.hidden] = [null, true, !dataset];
    priorField.hidden = !rowKind.value;
    fill(middle);
    const mine = ++turn;
    if (!dataset) return;
    try {
      if (!target.value)
        throw new Error(
          "No column can be what to decide: that takes from 2 to 1,000 different values.",
        );
      const profile = await pages(path`/datasets/${dataset.id}/profile`, { target: target.value });
      if (mine === turn) draw(profile);
    } catch (error) {
      fill(classChart, failure(error));
    }
  }

  function draw(profile) {
    if (problem.target !== target.value)
      problem = { ...withoutClasses(problem), target: target.value };
    const [sizes, ofCases] = [largestFirst(profile[0].classes), !rowKind.value];
    const taken = [target.value, weight.value, !ofCases && prior.value];
    const inFile = dataset.columns.find(({ name }) => name === target.value).outcomes;
    const classes = [...new Set([...(problem.classes ?? []).map(({ name }) => name), ...inFile])];
    const byName = ofCases
      ? new Map(profile.flatMap(({ columns }) => columns).map((column) => [column.name, column]))
      : null;
    const summaries = dataset.columns.filter(({ name }) => !taken.includes(name));
    parts = {
      tests: testCards({ summaries, rows: dataset.rows, profile: byName, sizes, problem, ticks }),
      losses: lossCard(classes, problem),
    };
    fill(classChart, classBars(sizes, dataset.rows));
    fill(middle, parts.tests.element, parts.losses.element);
    last.setInput(ofCases ? "dataset" : "definition");
    last.element.hidden = false;
  }

  function use(table) {
    dataset = table;
    [target, weight, prior].forEach(clearFault);
    if (table) {
      // A version's other columns may have been left out for good reason.
      for (const { name } of version ? table.columns : [])
        ticks.set(name, ticks.get(name) ?? false);
      const eligible = table.columns.filter(({ outcomes }) => outcomes?.length > 1);
      setChoices(
        target,
        eligible.map(({ name }) => name),
        likeliestTarget(eligible, problem.target),
      );
      const numeric = [
        ["", "None"],
        ...table.columns.filter(({ kind }) => kind === "numeric").map(({ name }) => name),
      ];
      setChoices(weight, numeric, problem.weight);
      setChoices(prior, [["", "None"], ...table.columns.map(({ name }) => name)], problem.prior);
    }
    return redraw();
  }

  const choices = h(
    "div.fields",
    field("Column to decide", target),
    field("Each row is", rowKind),
    priorField,
    field("Column of row weights", weight),
  );
  const hint =
    "The column that holds the right answer, such as the final diagnosis. Its values are the classes.";
  const rest = h(
    "div.stack.sections",
    card("What to decide", hint, choices, classChart),
    middle,
    last.element,
  );
  const upload = uploadCard(dataset, use);
  await use(dataset);
  return h("div.stack.sections.steps", upload, rest);
}
