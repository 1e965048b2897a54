// Keeps a finished interview as a case, so that its true class can be recorded later.

import { patch, path, post } from "../common/api.js";
import { h } from "../common/dom.js";
import { confirmFirst, field, textInput } from "../parts/controls.js";
import { evidence } from "./conversation.js";

export function askToSave({ model, version }, entries, onDone) {
  const reference = textInput("", { autofocus: true });
  let opened;
  async function work() {
    opened ??= await post("/cases", {
      model,
      version,
      reference: reference.value.trim() || undefined,
    });
    // One at a time, since a case is billed only for what it had asked. A repeat changes nothing.
    for (const entry of entries) await patch(path`/cases/${opened.id}`, evidence([entry]));
  }
  const content = [
    h(
      "p",
      "The answers and the decision will be stored by this service. Record the true class later, to see how well the model does.",
    ),
    field("Your reference (optional)", reference, "Such as a case number. Do not use a name."),
  ];
  confirmFirst({ title: "Save this case?", content, verb: "Save", work, onDone });
}
