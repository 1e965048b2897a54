// A version's tree as a file.

import { send, versionPath } from "../common/api.js";
import { h, save } from "../common/dom.js";
import { field, form, guarded, select } from "../parts/controls.js";
import { card } from "../parts/page.js";

const FORMATS = [
  ["svg", "Picture (SVG)"],
  ["diagram", "Picture, with repeated parts merged (SVG)"],
  ["key", "Numbered steps, for printing (text)"],
  ["table", "Table of rules, for a spreadsheet (CSV)"],
  ["mermaid", "Mermaid"],
  ["dot", "Graphviz"],
  ["json", "JSON"],
];
const DEPTHS = [
  ["", "All"],
  ...[1, 2, 3, 4, 5, 6, 8, 10, 15].map((depth) => [`${depth}`, `The first ${depth}`]),
];

export function downloads(version) {
  const [format, depth, faults] = [select(FORMATS), select(DEPTHS), h("div")];
  const download = guarded(faults, async () => {
    const query = { format: format.value, depth: depth.value || null };
    const response = await send("GET", `v1${versionPath(version)}/tree`, { query });
    const [, name] = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/);
    save(await response.blob(), name);
  });
  const choices = form(
    ".inline",
    download,
    field("Format", format),
    field("Levels", depth),
    h("button", "Download"),
  );
  return card("Download the tree", null, choices, faults);
}
