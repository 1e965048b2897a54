// Every element is made here. A string only ever becomes a text node, so users' text stays text.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/**
 * `h("a.button", {href, onclick}, "Open")`. The attributes may be left out, as may any attribute or
 * child that is null, undefined or false.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

let ids = 0;
export const newId = () => `id${++ids}`;

export function focusOn(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus();
}

/** Tells a screen reader of a change that does not move the focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const saveJson = (value, name) =>
  save(new Blob([JSON.stringify(value, null, 2)], { type: "application/json" }), name);
