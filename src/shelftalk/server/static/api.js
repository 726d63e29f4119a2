// The server's routes. The addresses are relative, so the chat also works under a path.

export class Refused extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function fetched(method, path, body) {
  const sent = body ? { body: JSON.stringify(body), headers: { "content-type": "application/json" } } : {};
  const response = await fetch(`api/${path}`, { method, ...sent });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refused(error ?? "The store cannot answer just now.", response.status);
}

const json = async (...request) => (await fetched(...request)).json();
const at = (thread) => `threads/${encodeURIComponent(thread)}`;

export const readStore = () => json("GET", "store");
export const readProduct = (id) => json("GET", `product?${new URLSearchParams({ id })}`);
export const newThread = async () => (await json("POST", "threads")).thread_id;
export const readThread = (thread) => json("GET", at(thread));
export const deleteThread = (thread) => fetched("DELETE", at(thread));
export const rate = (thread, number, rating) => fetched("POST", `${at(thread)}/ratings`, { number, rating });
export const act = (thread, action) => json("POST", `${at(thread)}/actions`, action);

export async function say(thread, message, summary_id, onStep) {
  const response = await fetched("POST", "chat/stream", { thread_id: thread, message, summary_id, limit: 6 });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let unread = "", part = await reader.read(); !part.done; part = await reader.read()) {
    const events = (unread + part.value).split("\n\n");
    unread = events.pop();
    for (const event of events) {
      const [, name, text] = /^event: (\w+)\ndata: (.*)$/s.exec(event);
      const data = JSON.parse(text);
      if (name === "turn") return data;
      if (name === "error") throw new Refused(data.error, 500);
      onStep(data.node);
    }
  }
  throw new TypeError("The connection closed.");
}
