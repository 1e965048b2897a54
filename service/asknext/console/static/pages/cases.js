// A model's saved cases, and recording what each turned out to be.

import { get, path, put, versionPath } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { amount, moment, withUnit } from "../common/format.js";
import { refresh } from "../common/router.js";
import { button, confirmFirst, field, guarded, select } from "../parts/controls.js";
import { badge, card, empty, facts } from "../parts/page.js";
import { TOOLS, frame, numbers, row } from "../parts/tables.js";
import { classNames } from "../version/report.js";
import { modelHeading } from "./model.js";

const COLUMNS = ["Case", "Decision", "True class", numbers("Spent"), numbers("Version"), TOOLS];
const AT_A_TIME = 50;

async function askForActual(summary) {
  const url = path`/cases/${summary.id}`;
  const [{ answers, decision }, { problem }] = await Promise.all([
    get(url),
    get(versionPath(summary)),
  ]);
  const actual = select([["", "Choose"], ...classNames(problem)], summary.actual, {
    autofocus: true,
  });
  const known = problem.features.filter(({ name }) => Object.hasOwn(answers, name));
  async function work() {
    if (!actual.value) throw new Error("Choose a class first.");
    await put(`${url}/actual`, { class: actual.value });
    refresh();
  }
  const content = [
    facts([
      ...known.map(({ name, unit }) => [name, withUnit(answers[name], unit)]),
      decision && ["Decision", decision],
    ]),
    field("What it turned out to be", actual),
  ];
  confirmFirst({
    title: summary.reference ?? `Case of ${moment(summary.created_at)}`,
    content,
    verb: "Record",
    work,
  });
}

export async function casesPage({ model: name }) {
  const fetchPage = (cursor) => get("/cases", { model: name, limit: AT_A_TIME, cursor });
  let [model, page] = await Promise.all([get(path`/models/${name}`), fetchPage()]);
  if (!page.items.length) {
    return [
      modelHeading(model),
      empty(
        "No saved cases",
        "Save a case at the end of an interview, and record its true class here once it is known.",
      ),
    ];
  }
  const [body, faults] = [h("tbody"), h("div")];
  const open = guarded(faults, askForActual);
  function line(item) {
    const [when, { reference, decision, actual }] = [moment(item.created_at), item];
    const record = button(actual ? "Change" : "Record true class", () => open(item), ".small");
    const title = reference ? [reference, h("p.hint", when)] : when;
    const truth = actual
      ? badge(actual, actual === decision ? "good" : "caution")
      : h("span.hint", "Not recorded");
    return row(COLUMNS, [
      title,
      decision ?? badge("Not finished"),
      truth,
      amount(item.spent),
      item.version,
      record,
    ]);
  }
  const more = button(
    "Show older cases",
    guarded(faults, async () => add(await fetchPage(page.next))),
    ".plain",
  );
  function add(next) {
    page = next;
    fill(body, [...body.children], page.items.map(line));
    more.hidden = !page.next;
  }
  add(page);
  const hint =
    "Once true classes are recorded, a version’s report shows what it has cost in real use.";
  return [
    modelHeading(model),
    card("Saved cases", hint, faults, frame("Saved cases", COLUMNS, body), h("div", more)),
  ];
}
