// Takes a file, and has the service read it.

import { get, path, post } from "../common/api.js";
import { announce, fill, h } from "../common/dom.js";
import { count } from "../common/format.js";
import { button, field, select, textInput } from "../parts/controls.js";
import { follow } from "../parts/job.js";
import { card, disclosure, failure, notes } from "../parts/page.js";

const AGAIN = "Read the file differently";

const found = (...choices) => select([["", "Work it out"], ...choices]);

/** Also opens a file that is dropped anywhere on `area`. */
export function filePicker(label, area, onFile) {
  const input = h("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    if (input.files.length) onFile(input.files[0]);
    // Or choosing the same file again, once corrected, would be no change.
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    area.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      area.classList.toggle("dropping", type === "dragover");
      if (type === "drop") onFile(event.dataTransfer.files[0]);
    });
  }
  return [input, button(label, () => input.click())];
}

function readingOptions() {
  const options = {
    sheet: ["Sheet", textInput(), "Of a workbook. The largest, if left empty."],
    header_row: ["Header row", textInput(), "The number of the row that names the columns."],
    missing: [
      "Missing values",
      textInput(),
      "Values that mean not measured, such as -999,unknown.",
    ],
    not_missing: ["Not missing", textInput(), "Values such as NA that are real results."],
    skip_rows: ["Skip rows", textInput(), "Their numbers, such as 2,305."],
    keep_rows: ["Keep rows", textInput(), "Rows that were skipped, but are cases."],
    decimal: ["Decimal mark", found(["point", "Point: 2.5"], ["comma", "Comma: 2,5"])],
    separator: ["Separator", found("comma", "semicolon", "tab", "pipe", "space")],
    spellings: [
      "Spellings",
      select([
        ["", "Keep Yes and yes apart"],
        ["merge", "Merge Yes and yes"],
      ]),
    ],
    charset: ["Character set", textInput(), "Such as cp1250, if letters look wrong."],
  };
  const values = () =>
    Object.entries(options).map(([name, [, control]]) => [name, control.value.trim() || null]);
  return {
    element: h(
      "div.fields",
      Object.values(options).map((parts) => field(...parts)),
    ),
    query: () => Object.fromEntries(values()),
    clear: () => Object.values(options).forEach(([, control]) => (control.value = "")),
  };
}

/** Calls `onDataset` with each table that is read, and with null while there is none. */
export function uploadCard(dataset, onDataset) {
  let file, reading;
  const [zone, name, size] = [
    h("div.drop"),
    h("strong", "Drop a file here"),
    h("p.hint", "CSV, Excel (xlsx), Parquet or JSON"),
  ];
  const [progress, remarks, faults, options] = [h("div"), h("div"), h("div"), readingOptions()];

  function describe(title, { rows, columns, notes: texts }) {
    fill(name, title);
    fill(size, `${count(rows, "row")}, ${count(columns.length, "column")}`);
    const advice = file && `The settings named here are under “${AGAIN}”, below.`;
    fill(remarks, notes("caution", "How the file was read", texts, h("p.hint", advice)));
  }

  async function upload(signal) {
    const reply = await post("/datasets", file, { query: options.query(), signal });
    if (reply.columns) return reply;
    const job = await follow(progress, path`/jobs/${reply.id}`, signal);
    if (!job.dataset) throw new Error(job.error?.detail ?? "Reading was cancelled.");
    return get(path`/datasets/${job.dataset}`, {}, { signal });
  }

  /** A file that is chosen while another is being read takes its place. */
  async function read(chosen) {
    reading?.abort();
    const { signal } = (reading = new AbortController());
    // Rows to skip in one file would be cases in another.
    if (chosen.name !== file?.name) options.clear();
    file = chosen;
    again.hidden = false;
    fill(name, file.name);
    for (const place of [size, remarks, faults]) fill(place);
    fill(progress, h("progress", { "aria-label": "Reading the file" }));
    onDataset(null);
    try {
      const table = await upload(signal);
      describe(file.name, table);
      announce(`Read ${size.textContent}.`);
      onDataset(table);
    } catch (error) {
      if (signal.aborted) return;
      fill(faults, failure(error));
    }
    fill(progress);
  }

  const again = disclosure(
    AGAIN,
    options.element,
    h(
      "div",
      button("Read again", () => read(file)),
    ),
  );
  again.hidden = true;
  fill(zone, h("div", name, size), filePicker("Choose a file", zone, read));
  if (dataset) describe("The table that it was built from", dataset);
  const hint =
    "One row for each past case, and a column for each test. The file is stored by this service, so leave out names and other identifiers.";
  return card("Your table", hint, zone, progress, faults, remarks, again);
}
