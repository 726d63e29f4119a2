// What this browser keeps, so that a reload shows the same conversation. Where storage is refused, it keeps nothing.

const MOST = 30;

export class Transcript {
  // A link from another agent names its thread. That agent can read it, so it never becomes this browser's own.
  constructor(handed) {
    this.key = `shelftalk:${location.pathname}:${handed ?? ""}`;
    this.isShared = Boolean(handed);
    this.handed = handed;
    this.load();
  }

  load() {
    const kept = this.#stored((storage) => JSON.parse(storage.getItem(this.key)));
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
    this.#stored((storage) => storage.removeItem(this.key));
  }

  save() {
    const slim = (key, value) => (key === "attributes" || key === "usage" ? undefined : value);
    this.#stored((storage) => storage.setItem(this.key, JSON.stringify({ thread: this.thread, entries: this.entries }, slim)));
  }

  #stored(use) {
    try {
      return use(this.isShared ? sessionStorage : localStorage);
    } catch {
      return null;
    }
  }
}
