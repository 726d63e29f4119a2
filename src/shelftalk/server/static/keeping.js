// What this browser keeps: the thread's id, and whatever was typed that the server does not have yet.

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

// A link from another agent names its thread. That agent can read it, so it never becomes this browser's own.
const handed = new URLSearchParams(location.hash.slice(1)).get("thread");

function stored(use) {
  try {
    return use(storage(Boolean(handed)));
  } catch {
    return null;
  }
}

export const masked = (text) => text.replace(/\d(?:[ -]?\d){12,18}/g, "[number removed]");

export const kept = {
  key: `shelftalk:${location.pathname}:${handed ?? ""}`,
  isShared: Boolean(handed),
  read: () => ({ thread: handed, unsent: [], draft: "", ...stored((own) => JSON.parse(own.getItem(kept.key) || "{}")) }),
  // Two tabs share it, so each changes only the parts that it names.
  change(parts) {
    const { thread, unsent, draft, turns } = { ...kept.read(), ...parts };
    stored((own) => own.setItem(kept.key, JSON.stringify({ thread, unsent, draft, turns })));
  },
};
