// Follows a background job, with its progress and a way to stop it.

import { get, post } from "../common/api.js";
import { announce, fill, h } from "../common/dom.js";
import { amount, words } from "../common/format.js";
import { button, guarded } from "./controls.js";
import { facts } from "./page.js";

const [FIRST_POLL_MILLISECONDS, SLOWEST_POLL_MILLISECONDS] = [30, 300];
const STAGES = {
  queued: "Waiting for its turn",
  search: "Searching for the best questions",
  evaluate: "Working out what it will cost",
  cross_validate: "Checking it on rows that it has not seen",
  floors: "Meeting the detection targets",
};

export function stageOf({ progress: { stage, done, total } }) {
  return stage ? (STAGES[stage] ?? words(stage)) : `${done} of ${total} methods done`;
}

/** Shows the job at `url` in `place` until it ends, and gives its last state. */
export async function follow(place, url, signal) {
  const [stage, figures, faults] = [h("strong"), h("div"), h("div")];
  const bar = h("progress", { "aria-label": "Progress" });
  const cancel = button(
    "Cancel",
    guarded(faults, () => post(`${url}/cancel`)),
  );
  fill(place, h("div.stack", h("div.spread", stage, cancel), bar, figures, faults));
  const say = (text) => text !== stage.textContent && announce((stage.textContent = text));
  for (let pause = FIRST_POLL_MILLISECONDS; ; pause *= 1.3) {
    try {
      const job = await get(url, {}, { signal });
      if (job.finished_at) return job;
      const {
        done,
        total,
        fraction = done / total,
        best_cost: best,
        lower_bound: bound,
      } = job.progress;
      say(stageOf(job));
      bar.value = fraction;
      fill(
        figures,
        (best ?? bound) != null &&
          facts([
            best != null && ["Lowest cost per case so far", amount(best)],
            bound != null && ["Cannot go below", amount(bound)],
          ]),
      );
    } catch (error) {
      // A job outlives a restart of the service, so waiting should too.
      if (![0, 502, 503, 504].includes(error.status)) throw error;
      say("Waiting for the service to answer");
    }
    await new Promise((resolve) => setTimeout(resolve, Math.min(pause, SLOWEST_POLL_MILLISECONDS)));
  }
}
