// Making a version live, and undoing that. Each change names the version that the page showed as
// live, so that the service refuses it if someone else has been quicker.

import { path, post, put } from "../common/api.js";
import { announce, h } from "../common/dom.js";
import { refresh } from "../common/router.js";
import { isAdmin } from "../common/session.js";
import { button, confirmFirst } from "../parts/controls.js";
import { badge } from "../parts/page.js";

const MOVED = "Someone else has just changed the live version. Look at that before you try again.";

export function aliasBadges({ aliases }, { version }) {
  const names = Object.keys(aliases).filter((alias) => aliases[alias] === version);
  return names.map((alias) => (alias === "live" ? badge("Live", "good") : badge(alias)));
}

function askToMove(model, title, verb, move) {
  const live = model.aliases.live ?? null;
  const instead = live ? `, in place of version ${live}` : "";
  async function work() {
    try {
      const { version } = await move(path`/models/${model.name}/aliases/live`, {
        if_version: live,
      });
      announce(`Version ${version} is live.`);
    } catch (error) {
      throw error.code === "alias_moved" ? new Error(MOVED) : error;
    } finally {
      refresh();
    }
  }
  const content = h(
    "p",
    `New interviews and connected systems will use it at once${instead}. Interviews that have begun are not affected.`,
  );
  confirmFirst({ title, content, verb, work });
}

export function promoteButton(model, { version }, kind) {
  if (!isAdmin() || model.aliases.live === version) return null;
  const move = (url, condition) => put(url, { version, ...condition });
  const ask = () => askToMove(model, `Make version ${version} live?`, "Make live", move);
  return button("Make live", ask, kind, { "aria-label": `Make live: version ${version}` });
}

/** The move that a rollback would undo. Each earlier rollback has undone one already. */
function lastStanding(moves) {
  const standing = [];
  for (const move of moves.toReversed()) {
    if (move.action === "rollback") standing.pop();
    else standing.push(move);
  }
  return standing.at(-1);
}

export function rollBackButton(model, moves) {
  const version = lastStanding(moves)?.previous;
  if (!isAdmin() || !version) return null;
  const move = (url, condition) => post(`${url}/rollback`, condition);
  const ask = () => askToMove(model, `Roll back to version ${version}?`, "Roll back", move);
  return h("div", button(`Roll back to version ${version}`, ask));
}
