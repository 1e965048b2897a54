// A form lives until its build has succeeded, so that leaving it, or a failure, loses no typing.

import { session } from "../common/session.js";

const drafts = new Map();

/** The form at this address, which `make` makes the first time. */
export async function draft(make) {
  const address = location.hash;
  if (!drafts.get(address)?.typed) {
    const entry = { form: await make(), typed: false, job: null };
    for (const event of ["input", "drop", "submit"]) {
      entry.form.addEventListener(event, () => Object.assign(entry, { typed: true, job: null }));
    }
    drafts.set(address, entry);
  }
  return drafts.get(address).form;
}

export function submitted(job) {
  const entry = drafts.get(location.hash);
  if (entry) entry.job = job;
}

const addressOf = (job) => [...drafts.keys()].find((address) => drafts.get(address).job === job);

export const formPath = (job) => addressOf(job)?.slice(1);
export const discardForm = (job) => drafts.delete(addressOf(job));

addEventListener("beforeunload", (event) => {
  const entry = drafts.get(location.hash);
  if (session.key && entry?.typed && !entry.job) event.preventDefault();
});
