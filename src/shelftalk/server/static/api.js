// The server's routes. The addresses are relative, so the chat also works under a path.

const PATIENCE_MS = 15_000, FOR_A_MESSAGE_MS = 45_000;

export class Refused extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

// The time allowed covers the whole answer, which `read` takes.
async function asked(method, path, { body, key, read = (response) => response.json(), patience = PATIENCE_MS } = {}) {
  const stop = new AbortController(), timer = setTimeout(() => stop.abort(), patience);
  const headers = { ...(body && { "content-type": "application/json" }), ...(key && { "idempotency-key": key }) };
  try {
    const response = await fetch(`api/${path}`, { method, headers, body: JSON.stringify(body), signal: stop.signal });
    if (response.ok) return response.status === 204 ? null : await read(response);
    throw new Refused((await response.json().catch(() => ({}))).error, response.status);
  } finally {
    clearTimeout(timer);
  }
}

const at = (thread) => `threads/${encodeURIComponent(thread)}`;

export const readStore = () => asked("GET", "store");
export const readProduct = (id) => asked("GET", `product?${new URLSearchParams({ id })}`);
export const readPage = (path) => asked("GET", `page?${new URLSearchParams({ path })}`);
export const newThread = async () => (await asked("POST", "threads")).thread_id;
export const readThread = (thread) => asked("GET", at(thread));
export const readTranscript = (thread) => asked("GET", `${at(thread)}/transcript`, { patience: FOR_A_MESSAGE_MS });
export const deleteThread = (thread) => asked("DELETE", at(thread));
export const rate = (thread, number, rating) => asked("POST", `${at(thread)}/ratings`, { body: { number, rating } });
export const act = (thread, key, action) => asked("POST", `${at(thread)}/actions`, { key, body: { ...action, language: document.documentElement.lang } });

export function say(thread, key, message, summary_id, onNews) {
  const body = { thread_id: thread, message, summary_id, limit: 6 };
  return asked("POST", "chat/stream", { key, body, patience: FOR_A_MESSAGE_MS, read: (response) => turnIn(response, onNews) });
}

async function turnIn(response, onNews) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = "", part = await reader.read(); !part.done; part = await reader.read()) {
    const events = (unread + part.value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, text] = /^event: (\w+)\ndata: (.*)$/s.exec(event);
      const data = JSON.parse(text);
      if (name === "turn") return data;
      if (name === "error") throw new Refused(data.error, 500);
      onNews(name, data);
    }
  }
  throw new TypeError("The connection closed.");
}
