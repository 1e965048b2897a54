// The three views of a version: its report, its tree, and the figures that it was built from.

import { get, path, versionPath } from "../common/api.js";
import { h } from "../common/dom.js";
import { moment, words } from "../common/format.js";
import { interviewLink } from "../pages/models.js";
import { link } from "../parts/controls.js";
import { heading, later, tabs, trailTo } from "../parts/page.js";
import { downloads } from "./downloads.js";
import { problemCards } from "./problem.js";
import { aliasBadges, promoteButton } from "./promotion.js";
import { realUse } from "./real-use.js";
import { reportCards } from "./report.js";
import { treeCards } from "./tree.js";

const versionPage = (content) => async (address) => {
  const [model, version] = await Promise.all([
    get(path`/models/${address.model}`),
    get(versionPath(address)),
  ]);
  const [here, live] = [versionPath(address), model.aliases.live];
  const source = version.dataset ? "a table" : "a definition";
  const built = `Built from ${source} on ${moment(version.created_at)}. Method: ${words(version.method.name)}.`;
  const actions = [
    live &&
      live !== version.version &&
      link(
        "Compare with live",
        `/models/${model.name}/compare/${live}/${version.version}`,
        ".button",
      ),
    promoteButton(model, version),
    interviewLink(model.name, version.version, ".button.primary"),
  ];
  const title = [`${model.name}, version ${version.version} `, aliasBadges(model, version)];
  return [
    heading(title, {
      trail: trailTo(model.name),
      lead: [version.description && h("span.line", version.description), built],
      actions,
    }),
    tabs("Version", [
      ["Report", here],
      ["Tree", `${here}/tree`],
      ["Prices and losses", `${here}/problem`],
    ]),
    await content(version),
  ];
};

export const reportPage = versionPage((version) => [reportCards(version), later(realUse(version))]);
export const treePage = versionPage(async (version) => [
  h("div.beside", await treeCards(version)),
  downloads(version),
]);
export const problemPage = versionPage(problemCards);
