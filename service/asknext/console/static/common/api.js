// Calls to the public API. Paths are relative, so the service may sit under a prefix.

import { session } from "./session.js";

const PAGE = 1000;
const UNREACHABLE = "The service did not answer. Check your connection, and try again.";

class Refusal extends Error {
  constructor({ status = 0, code, detail, errors = [] }) {
    super(detail);
    Object.assign(this, { status, code, errors });
  }
}

/** A template tag that escapes each value. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const versionPath = ({ model, version }) => path`/models/${model}/versions/${version}`;

/** `body` is sent as JSON, unless it is a file or text already. */
export async function send(method, url, { query = {}, body, key = session.key, signal } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (body)
    headers["Content-Type"] = `application/${body instanceof Blob ? "octet-stream" : "json"}`;
  if (body?.constructor === Object) body = JSON.stringify(body);
  // Replies hold users' data, which must not outlive the tab in the browser's cache.
  const options = { method, headers, body, signal, cache: "no-store" };
  const response = await fetch(search.size ? `${url}?${search}` : url, options).catch((error) => {
    throw signal?.aborted ? error : new Refusal({ detail: UNREACHABLE });
  });
  if (response.ok) return response;
  const { status } = response;
  if (status === 401 && key === session.key) dispatchEvent(new Event("keyrefused"));
  const fromProxy = { status, detail: `The service answered with error ${status}. Try again.` };
  throw new Refusal(await response.json().catch(() => fromProxy));
}

async function call(method, url, options) {
  const response = await send(method, `v1${url}`, options);
  return response.status === 204 ? null : response.json();
}

export const get = (url, query, options) => call("GET", url, { query, ...options });
export const post = (url, body, options) => call("POST", url, { body, ...options });
export const put = (url, body) => call("PUT", url, { body });
export const patch = (url, body) => call("PATCH", url, { body });
export const remove = (url) => call("DELETE", url);

export async function pages(url, query, options) {
  const all = [await get(url, query, options)];
  while (all.at(-1).next) all.push(await get(url, { ...query, cursor: all.at(-1).next }, options));
  return all;
}

export async function everything(url, query) {
  return (await pages(url, { limit: PAGE, ...query })).flatMap((page) => page.items);
}
