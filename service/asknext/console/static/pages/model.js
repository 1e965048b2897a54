// One model: its versions, and the history of which was live.

import { everything, get, path } from "../common/api.js";
import { h } from "../common/dom.js";
import { amount, moment, words } from "../common/format.js";
import { go } from "../common/router.js";
import { isAdmin } from "../common/session.js";
import { field, form, link, select } from "../parts/controls.js";
import { ALL_MODELS, card, empty, heading, tabs } from "../parts/page.js";
import { TOOLS, numbers, table } from "../parts/tables.js";
import { aliasBadges, promoteButton, rollBackButton } from "../version/promotion.js";
import { costCell } from "../version/report.js";
import { interviewLink } from "./models.js";

export function modelHeading({ name, description, aliases: { live } }) {
  const here = `/models/${name}`;
  const actions = live && [
    link("Change and rebuild", `${here}/versions/${live}/rebuild`, ".button"),
    interviewLink(name, "live", ".button.primary"),
  ];
  return [
    heading(name, { trail: [ALL_MODELS], lead: description, actions }),
    tabs("Model", [
      ["Versions", here],
      ["History", `${here}/history`],
      ["Saved cases", `${here}/cases`],
    ]),
  ];
}

export const versionLink = (model, version) =>
  link(`Version ${version}`, `/models/${model}/versions/${version}`);

export const newestVersions = (model) =>
  everything(path`/models/${model}/versions`, { order: "newest" });

export function comparePicker(model, versions, before, after) {
  const choices = versions.map(({ version }) => [`${version}`, `Version ${version}`]);
  const [first, second] = [before, after].map((version) => select(choices, `${version}`));
  const compare = () => go(`/models/${model}/compare/${first.value}/${second.value}`);
  return form(
    ".inline",
    compare,
    field("From", first),
    field("To", second),
    h("button", "Compare"),
  );
}

export async function modelPage({ model: name }) {
  const [model, versions] = await Promise.all([get(path`/models/${name}`), newestVersions(name)]);
  if (!versions.length) {
    const start = link("Build one", "/new", ".button.primary");
    return [
      modelHeading(model),
      empty("No versions", "No build of this model has succeeded yet.", start),
    ];
  }
  const columns = [
    "Version",
    "Method",
    numbers("Cost per case"),
    numbers("Tests per case"),
    "Built",
    TOOLS,
  ];
  const cells = (version) => [
    [
      h("div.actions", versionLink(name, version.version), aliasBadges(model, version)),
      h("p.hint", version.description),
    ],
    words(version.method.name),
    costCell(version.report.expected),
    amount(version.report.tests_per_case),
    moment(version.created_at),
    promoteButton(model, version, ".small"),
  ];
  const [newest, next] = versions.map(({ version }) => version);
  const live = model.aliases.live ?? newest;
  const hint = "Interviews use the live version. A new build never replaces it by itself.";
  return [
    modelHeading(model),
    card("Versions", hint, table("Versions", columns, versions, cells)),
    next &&
      card(
        "Compare two versions",
        null,
        comparePicker(name, versions, live === newest ? next : live, newest),
      ),
  ];
}

function whatHappened(model, { action, version, previous }) {
  if (action === "delete") return ["No version was left live"];
  if (action === "rollback")
    return [`Rolled back from version ${previous} to `, versionLink(model, version)];
  return [versionLink(model, version), previous ? ` replaced version ${previous}` : " went live"];
}

export async function historyPage({ model: name }) {
  const [model, moves, keys] = await Promise.all([
    get(path`/models/${name}`),
    everything(path`/models/${name}/aliases/live/history`),
    isAdmin() ? everything("/keys") : [],
  ]);
  if (!moves.length)
    return [modelHeading(model), empty("No history", "No version has been live yet.")];
  const names = new Map(keys.map((key) => [key.id, key.name]));
  const cells = (move) => [
    whatHappened(name, move),
    moment(move.created_at),
    names.get(move.key) || move.key.slice(0, 8),
  ];
  const list = h("div.history", table("History", ["Change", "When", "With the key"], moves, cells));
  return [
    modelHeading(model),
    card(
      "Which version was live",
      "The newest change comes first.",
      list,
      rollBackButton(model, moves),
    ),
  ];
}
