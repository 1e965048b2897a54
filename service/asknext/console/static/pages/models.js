// The first page: every model.

import { everything, get, path } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { moment } from "../common/format.js";
import { mayBuild } from "../common/session.js";
import { link, textInput } from "../parts/controls.js";
import { stageOf } from "../parts/job.js";
import { badge, card, empty, heading } from "../parts/page.js";
import { TOOLS, table } from "../parts/tables.js";

const SEARCH_FROM = 10;

export const interviewLink = (model, version, kind) =>
  link("Start an interview", `/models/${model}/versions/${version}/interview`, kind);

function cells({ name, description, aliases: { live }, last_version: last, created_at: created }) {
  return [
    [mayBuild() ? link(name, `/models/${name}`) : name, description && h("p.hint", description)],
    live ? badge(`Version ${live}`, "good") : badge(last ? "None" : "Not built yet"),
    moment(created),
    live && interviewLink(name, "live", ".button.small"),
  ];
}

function list(models) {
  const found = h("div");
  const search = textInput("", {
    "aria-label": "Find a model",
    placeholder: "Find a model",
    oninput: draw,
  });
  function draw() {
    const text = search.value.trim().toLowerCase();
    const shown = models.filter(({ name, description }) =>
      `${name} ${description}`.toLowerCase().includes(text),
    );
    const columns = ["Model", "Live", "Created", TOOLS];
    fill(
      found,
      shown.length ? table("Models", columns, shown, cells) : h("p.hint", "No model matches that."),
    );
  }
  draw();
  return h("div.card", models.length >= SEARCH_FROM && h("div", search), found);
}

async function unfinished() {
  const lists = await Promise.all(
    ["running", "queued"].map((status) => get("/builds", { status })),
  );
  const builds = lists.flatMap(({ items }) => items);
  const line = (build) => [
    link(build.model, path`/builds/${build.id}`),
    stageOf(build),
    moment(build.created_at),
  ];
  return (
    builds.length > 0 &&
    card("Being built", null, table("Builds", ["Model", "Progress", "Started"], builds, line, 5))
  );
}

export async function modelsPage() {
  const [models, builds] = await Promise.all([everything("/models"), mayBuild() && unfinished()]);
  models.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  const create = mayBuild() && link("New model", "/new", ".button.primary");
  const lead = "A model knows which question to ask next, and when to stop and decide.";
  const advice = create
    ? "Build one from a table of past cases, or from figures that you know."
    : "Your key cannot see any. Ask whoever gave it to you.";
  return [
    heading("Models", { lead, actions: models.length > 0 && create }),
    models.length ? list(models) : empty("No models yet", advice, create),
    builds,
  ];
}
