// A build, or a comparison of methods, from its start to its end.

import { get, path, versionPath } from "../common/api.js";
import { announce, fill, focusOn, h } from "../common/dom.js";
import { amount, words } from "../common/format.js";
import { versionLink } from "../pages/model.js";
import { link } from "../parts/controls.js";
import { follow } from "../parts/job.js";
import { badge, card, failure, heading, notice, prose, trailTo } from "../parts/page.js";
import { numbers, table } from "../parts/tables.js";
import { costCell } from "../version/report.js";
import { discardForm, formPath } from "./drafts.js";

const LEAD = "You can leave this page. The work goes on, and is listed under Models.";

/** `ended(job)` gives what to show once the job at `url` has ended. */
async function jobPage(url, signal, title, ended) {
  const { model } = await get(url);
  const place = h("div.card");
  const page = h(
    "div.stack.sections",
    heading(`${title} ${model}`, { trail: trailTo(model), lead: LEAD }),
    place,
  );
  function finish(content) {
    if (signal.aborted || !content) return;
    fill(page, heading(`${title} ${model}`, { trail: trailTo(model) }), content);
    focusOn(page.querySelector("h1"));
  }
  follow(place, url, signal).then(ended).catch(failure).then(finish);
  return page;
}

function backToForm({ id }) {
  return formPath(id) && h("div", link("Back to the form", formPath(id), ".button.primary"));
}

export function buildPage({ build, signal }) {
  return jobPage(path`/builds/${build}`, signal, "Build of", (job) => {
    if (job.status === "cancelled")
      return [notice("quiet", "The build was cancelled", "No version was made."), backToForm(job)];
    if (job.status === "failed")
      return [notice("bad", "The build failed", h("p", prose(job.error.detail))), backToForm(job)];
    discardForm(job.id);
    announce(`Version ${job.version} is built.`);
    if (!signal.aborted) location.replace(`#${versionPath(job)}`);
  });
}

function ranking({ model, results, best }) {
  const ranked = results.toSorted(
    (a, b) => (a.total ?? Number.MAX_VALUE) - (b.total ?? Number.MAX_VALUE),
  );
  const columns = [
    "Method",
    numbers("Cost per case"),
    numbers("Tests per case"),
    numbers("Seconds"),
    "Result",
  ];
  function cells({ method, version, seconds, status, error, ...figures }) {
    const name = h(
      "div.actions",
      words(method.name),
      version && version === best && badge("Cheapest", "good"),
    );
    if (!version)
      return [name, null, null, null, h("p.hint", prose(error?.detail ?? words(status)))];
    return [
      name,
      costCell(figures),
      amount(figures.tests_per_case),
      amount(seconds),
      versionLink(model, version),
    ];
  }
  return card(
    "Methods, cheapest first",
    "None of these has gone live. Open one to look at it, and to make it live.",
    table("Methods", columns, ranked, cells),
  );
}

export function comparisonPage({ comparison, signal }) {
  return jobPage(path`/comparisons/${comparison}`, signal, "Comparison of methods for", (job) => {
    if (job.best) discardForm(job.id);
    return [ranking(job), backToForm(job)];
  });
}
