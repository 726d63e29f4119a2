// JSON-RPC with the host, which passes a tool's call on to the server.

const waiting = new Map();
let lastId = 0;

export const notify = (method, params = {}) => parent.postMessage({ jsonrpc: "2.0", method, params }, "*");

export const request = (method, params) => new Promise((resolve, reject) => {
  waiting.set(++lastId, { resolve, reject });
  parent.postMessage({ jsonrpc: "2.0", id: lastId, method, params }, "*");
});

export function listen(onNotice) {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (!method) waiting.get(id)?.[error ? "reject" : "resolve"](error ?? result);
    else if (id === undefined) onNotice(method, params);
    else parent.postMessage({ jsonrpc: "2.0", id, result: {} }, "*"); // a ping, or word that it is closing
  });
}

export async function call(name, given) {
  const { isError, content, structuredContent } = await request("tools/call", { name, arguments: given });
  if (isError) throw Object.assign(new Error(content[0]?.text), { status: 400 });
  return structuredContent;
}

export const readProduct = (id) => call("get_product", { product_id: id });
export const tellTheAgent = (text) => request("ui/message", { role: "user", content: [{ type: "text", text }] });
