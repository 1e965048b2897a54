// Shows the page that the fragment names. A fragment holds names and numbers, and never an answer.

import { failure, heading } from "../parts/page.js";
import { fill, focusOn, h } from "./dom.js";

const main = document.getElementById("page");
let visit = new AbortController();

export function go(path) {
  location.hash = path;
}

/** `page` takes a signal that fires when it is left, and gives content that has an `h1`. */
export async function show(page) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  main.ariaBusy = "true";
  main.inert = true;
  let content;
  try {
    content = await page(signal);
  } catch (error) {
    if (signal.aborted) return;
    const again = h("button", { type: "button", onclick: () => show(page) }, "Try again");
    const home = h("a.button", { href: "#/" }, "See all models");
    content = [heading("This page cannot be shown"), failure(error), h("p.actions", again, home)];
  }
  if (signal.aborted) return;
  fill(main, content);
  main.ariaBusy = null;
  main.inert = false;
  const title = main.querySelector("h1");
  document.title = `${title.textContent} · asknext`;
  scrollTo(0, 0);
  focusOn(main.querySelector("[autofocus]") ?? title);
}

/** `routes` maps a pattern such as `/models/:model` to a page, which also gets the named parts. */
export function showRoute(routes) {
  const path = location.hash.slice(1) || "/";
  for (const [pattern, page] of Object.entries(routes)) {
    const match = path.match(`^${pattern.replace(/:(\w+)/g, "(?<$1>[\\w-]+)")}$`);
    if (match) return show((signal) => page({ ...match.groups, signal }));
  }
  return show(() => Promise.reject(new Error("There is no page at this address.")));
}

export const refresh = () => dispatchEvent(new Event("hashchange"));
