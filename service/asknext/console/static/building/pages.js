// The pages on which a build is prepared.

import { get, path, versionPath } from "../common/api.js";
import { ALL_MODELS, heading, notice, tabs, trailTo } from "../parts/page.js";
import { draft } from "./drafts.js";
import { dataForm } from "./from-data.js";
import { definitionForm } from "./from-definition.js";

const newModelPage = (makeForm) => async () => [
  heading("New model", {
    trail: [ALL_MODELS],
    lead: "Say what tests and mistakes cost, and asknext finds the cheapest way to decide.",
  }),
  tabs("Source", [
    ["From a table", "/new"],
    ["From a definition", "/new/definition"],
  ]),
  await draft(makeForm),
];

export const fromData = newModelPage(dataForm);
export const fromDefinition = newModelPage(definitionForm);

export async function fromVersion(address) {
  const version = await get(versionPath(address));
  const gone = (error) => (error.status === 404 ? null : Promise.reject(error));
  const dataset = version.dataset && (await get(path`/datasets/${version.dataset}`).catch(gone));
  const ofTable = Boolean(version.problem.target);
  const lead = `This starts from version ${version.version}, which stays as it is.`;
  return [
    heading("Change and rebuild", { trail: trailTo(version.model), lead }),
    ofTable &&
      !dataset &&
      notice(
        "caution",
        null,
        "Its table is no longer here. Choose a file with the same columns, and the prices will be filled in.",
      ),
    await draft(() => (ofTable ? dataForm(version, dataset) : definitionForm(version))),
  ];
}
