// What this browser keeps, so that a reload shows the same conversation. Where storage is refused, it keeps nothing.

const MOST = 30;

// A browser may refuse storage to a frame from another site. The shop's page then keeps it, and hands it back as the frame's name.
const shopsPage = {
  origin: window.parent !== window && new URLSearchParams(location.search).get("origin"),
  getItem: () => window.name || null,
  setItem(key, text) {
    window.name = text;
    parent.postMessage({ type: "shelftalk:keep", text }, this.origin);
  },
  removeItem: (key) => shopsPage.setItem(key, ""),
};

function storage(isShared) {
  try {
    return isShared ? sessionStorage : localStorage;
  } catch {
    return shopsPage.origin && shopsPage;
  }
}

export class Transcript {
  // A link from another agent names its thread. That agent can read it, so it never becomes this browser's own.
  constructor(handed) {
    this.key = `shelftalk:${location.pathname}:${handed ?? ""}`;
    this.isShared = Boolean(handed);
    this.handed = handed;
    this.load();
  }

  load() {
    const kept = this.#stored((own) => JSON.parse(own.getItem(this.key)));
    this.thread = kept?.thread ?? this.handed;
    this.entries = kept?.entries ?? [];
  }

  add(entry) {
    this.entries = [...this.entries, entry].slice(-MOST);
    this.save();
  }

  clear() {
    this.thread = null;
    this.entries = [];
    this.#stored((kept) => kept.removeItem(this.key));
  }

  save() {
    const slim = (key, value) => (key === "attributes" || key === "usage" ? undefined : value);
    this.#stored((kept) => kept.setItem(this.key, JSON.stringify({ thread: this.thread, entries: this.entries }, slim)));
  }

  #stored(use) {
    try {
      return use(storage(this.isShared));
    } catch {
      return null;
    }
  }
}
