// The key. It lasts as long as its tab, and a new tab borrows it from one that is open.

const STORED = "asknext.key";
const tabs = new BroadcastChannel("asknext");

export const session = { key: sessionStorage.getItem(STORED), role: null, fromLink: false };

export const isAdmin = () => session.role === "admin";
export const mayBuild = () => session.role !== "classify";

export function keep(key) {
  session.key = key;
  if (key) sessionStorage.setItem(STORED, key);
  else sessionStorage.removeItem(STORED);
}

/** `keylent` fires if another tab answers, however late: one in the background may be asleep. */
export const borrow = () => tabs.postMessage({ wanted: true });

/** Reloading drops every answer and draft that the page holds. */
function leave() {
  keep(null);
  location.replace(location.pathname);
}

export function leaveEverywhere() {
  tabs.postMessage({ left: true });
  leave();
}

tabs.onmessage = ({ data }) => {
  if (data.left) leave();
  else if (data.wanted && session.role) tabs.postMessage({ key: session.key });
  else if (data.key && !session.key) {
    keep(data.key);
    dispatchEvent(new Event("keylent"));
  }
};
