// What a version has cost on saved cases whose true class is known.

import { get, versionPath } from "../common/api.js";
import { h } from "../common/dom.js";
import { count } from "../common/format.js";
import { costBars } from "../parts/charts.js";
import { card, notes } from "../parts/page.js";
import { intervalText } from "./report.js";

export async function realUse(version) {
  const { cases, real, notes: remarks } = await get(`${versionPath(version)}/performance`);
  if (!real) return null;
  const items = [
    { name: "Expected", ...version.report.expected },
    { name: "In real use", ...real },
  ];
  return card(
    "Cost per case in real use",
    `From ${count(cases.with_actual, "saved case")} whose true class has been recorded.`,
    costBars("Expected and real cost", items),
    real.interval && h("p.hint", `In real use: ${intervalText(real.interval)}.`),
    notes("caution", null, remarks),
  );
}
