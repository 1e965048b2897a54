// Signing in, by the link that the service printed or with a key, and signing out.

import { get, remove, send } from "../common/api.js";
import { h } from "../common/dom.js";
import { borrow, keep, leaveEverywhere, session } from "../common/session.js";
import { field, form, guarded, submit } from "../parts/controls.js";
import { failure, heading } from "../parts/page.js";

// The name that the service gives to a key that it made for a link.
const FROM_LINK = "console sign-in";
const UNKNOWN_KEY =
  "That key is not known here, or is no longer valid. Check that you copied all of it.";

async function adopt(key) {
  const { role, name } = await get("/keys/current", {}, { key });
  keep(key);
  Object.assign(session, { role, fromLink: name === FROM_LINK });
}

/** Signs in with what is at hand, and gives the error if that failed. */
export async function resume() {
  const code = location.hash.match(/^#code=(.*)/)?.[1];
  if (code != null) history.replaceState(null, "", "#/");
  try {
    if (session.key && !session.role) await adopt(session.key);
  } catch (error) {
    if (error.status !== 401) return error;
  }
  try {
    if (code == null) return null;
    await adopt(
      (await (await send("POST", "sign-in", { body: { code }, key: null })).json()).secret,
    );
  } catch (error) {
    return error;
  }
}

export async function signOut() {
  try {
    if (session.fromLink) await remove("/keys/current");
  } finally {
    leaveEverywhere();
  }
}

export function signInPage(onward, trouble) {
  const key = h("input", { type: "password", autocomplete: "off", autofocus: true });
  const faults = h("div", trouble && failure(trouble));
  const signIn = guarded(faults, async () => {
    const typed = key.value.trim();
    if (!typed) throw new Error("Paste your key first.");
    // Anything else cannot be sent in a header.
    if (!/^[ -~]+$/.test(typed)) throw new Error(UNKNOWN_KEY);
    await adopt(typed).catch((error) => {
      throw error.status === 401 ? new Error(UNKNOWN_KEY) : error;
    });
    onward();
  });
  const whereFrom = [
    "Whoever runs this service can give you one. If that is you, it is in ",
    h("code", "admin.key"),
    " in the data folder.",
  ];
  return form(
    ".card.narrow",
    signIn,
    heading("Sign in", { lead: "Ask only the questions that are worth their price." }),
    faults,
    field("Access key", key, whereFrom),
    submit("Sign in"),
  );
}
