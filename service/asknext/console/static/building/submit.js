// The last step of both forms: a name, a method, and the button that starts the build.

import { everything, get, path, post } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { go } from "../common/router.js";
import { field, form, guarded, submit, textInput } from "../parts/controls.js";
import { card } from "../parts/page.js";
import { submitted } from "./drafts.js";
import { clearFault, collect, showFaults } from "./fields.js";
import { methodPicker } from "./method.js";

const NAME = /^[a-z][a-z0-9_-]{0,62}$/;
const NAME_RULE = "Use lower-case letters, digits and hyphens, and start with a letter.";
const TAKEN =
  "This model exists. The build adds a version to it, and leaves the live one as it is.";

/**
 * `outline()` gives the rest of the request. A form may `encode` the request itself, give a
 * `locator` for faults that are at no control, and have its own place for `faults`.
 */
export async function submitCard(
  version,
  outline,
  { encode = (request) => request, locator, faults } = {},
) {
  const [methods, models] = await Promise.all([get("/methods"), everything("/models")]);
  const method = methodPicker(methods.items, version?.method);
  const [name, description] = [textInput(version?.model, { autocapitalize: "off" }), textInput()];
  const [nameHint, ownFaults] = [h("span"), h("div")];
  const explainName = () =>
    fill(nameHint, models.some((model) => model.name === name.value.trim()) ? TAKEN : NAME_RULE);
  name.addEventListener("input", explainName);
  explainName();
  const place = faults ?? ownFaults;

  const build = guarded(place, async () => {
    const [controls, model] = [new Map([["name", name]]), name.value.trim()];
    const request = collect({ ...outline(), description, ...method.outline() }, controls);
    controls.forEach(clearFault);
    if (!NAME.test(model))
      return showFaults(place, [{ pointer: "name", detail: NAME_RULE }], controls);
    const kind = request.method ? "builds" : "comparisons";
    try {
      const { id } = await post(
        path`/models/${model}/${kind}`,
        encode({ tags: version?.tags ?? {}, ...request }),
      );
      submitted(id);
      go(`/${kind}/${id}`);
    } catch (error) {
      if (error.status !== 400 && error.status !== 422) throw error;
      const found = error.errors.length ? error.errors : [{ pointer: "", detail: error.message }];
      showFaults(place, found, controls, locator?.(found));
    }
  });

  const names = h(
    "div.fields.halves",
    field("Name of the model", name, nameHint),
    field("Note on this version (optional)", description),
  );
  const element = card(
    "Name it and build",
    null,
    form(".stack", build, names, method.element, ownFaults, h("div", submit("Build"))),
  );
  return { element, setInput: method.setInput };
}
