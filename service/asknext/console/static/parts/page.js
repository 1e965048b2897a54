// The pieces that every page is made of.

import { fill, h } from "../common/dom.js";

/** `trail` lists the pages above this one, as [name, path]. */
export function heading(title, { trail = [], lead, actions } = {}) {
  const links = trail.map(([name, path]) => h("a", { href: `#${path}` }, name));
  return h(
    "header.heading",
    links.length > 0 && h("nav.trail", { "aria-label": "Breadcrumb" }, links),
    h(
      "div.spread",
      h("div", h("h1", title), lead && h("p.lead", lead)),
      actions && h("div.actions", actions),
    ),
  );
}

export const ALL_MODELS = ["Models", "/"];
export const trailTo = (model) => [ALL_MODELS, [model, `/models/${model}`]];

export const card = (title, hint, ...content) =>
  h("section.card", h("header", h("h2", title), hint && h("p.hint", hint)), content);

export const badge = (text, tone = "quiet") => h(`span.badge.${tone}`, text);

export const empty = (title, text, action) =>
  h("div.card.empty", h("h2", title), h("p.hint", text), action);

const FIELDS = new Map([
  ["expected", "the cost per case"],
  ["features", "the tests"],
  ["min_recall", "the detection targets"],
  ["time_limit", "the time limit"],
]);

/** The service marks the names of fields with backticks. */
export const prose = (text) =>
  text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? (FIELDS.get(part) ?? h("code", part)) : part));

export function notice(tone, title, ...content) {
  return h(
    `div.notice.${tone}`,
    { role: tone === "bad" && "alert" },
    title && h("strong", title),
    content,
  );
}

export const notes = (tone, title, texts, ...after) =>
  texts.length > 0 &&
  notice(
    tone,
    title,
    h(
      "ul",
      texts.map((text) => h("li", prose(text))),
    ),
    after,
  );

// The service's own words for these are meant for programmers.
const PLAINER = {
  forbidden: "Your key does not allow this. Ask whoever gave it to you.",
  model_not_found: "There is no model of that name.",
  version_not_found: "This model has no such version.",
  alias_not_found: "This model has no live version yet.",
  build_not_found: "There is no such build.",
  export_too_large: "The tree is too large for this format. Choose fewer levels.",
};

export function failure(error) {
  const details = error.errors?.length
    ? error.errors.map(({ detail }) => detail)
    : [PLAINER[error.code] ?? error.message];
  return notice(
    "bad",
    null,
    details.map((detail) => h("p", prose(detail))),
  );
}

export function tabs(label, links) {
  const link = ([name, path]) =>
    h("a", { href: `#${path}`, "aria-current": location.hash === `#${path}` && "page" }, name);
  return h("nav.tabs", { "aria-label": label }, links.map(link));
}

export const disclosure = (summary, ...content) =>
  h("details", h("summary", summary), h("div.stack", content));

export const facts = (pairs) =>
  h(
    "dl.facts",
    pairs.filter(Boolean).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );

/** Content that loads after its page, and fails without taking the page with it. */
export function later(promise) {
  const place = h("div.stack.sections");
  promise.then(
    (content) => fill(place, content),
    (error) => fill(place, failure(error)),
  );
  return place;
}
