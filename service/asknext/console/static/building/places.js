// Finds where each value stands in a JSON text.

import { pointerTo } from "./fields.js";

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;

/** Maps each wanted pointer, or the nearest above it that exists, to {start, end}. The text must be valid. */
export function placesIn(text, wanted) {
  const above = (pointer) =>
    pointer.split("/").map((_, i, parts) => parts.slice(0, parts.length - i).join("/"));
  const [needed, places, open] = [new Set(wanted.flatMap(above)), new Map(), []];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const parent = open.at(-1);
    if (token === "}" || token === "]") open.pop();
    else if (token === ",") parent.key = parent.isList ? parent.key + 1 : null;
    else if (parent?.key === null)
      Object.assign(parent, { key: JSON.parse(token), keyStart: index });
    else if (token !== ":") {
      const pointer = parent ? pointerTo(parent.pointer, parent.key) : "";
      if (needed.has(pointer))
        places.set(pointer, { start: parent?.keyStart ?? index, end: index + token.length });
      if (token === "{" || token === "[")
        open.push({ pointer, isList: token === "[", key: token === "[" ? 0 : null });
    }
  }
  return new Map(
    wanted.map((pointer) => [
      pointer,
      places.get(above(pointer).find((found) => places.has(found))),
    ]),
  );
}
