// The console's routes. The addresses are relative, so it also works under a path.

export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((own) => [name, own]));
  return new URLSearchParams(pairs.filter(([, own]) => own)).toString();
}

async function fetched(method, path, body) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { "x-shelftalk-console": "1", ...(isJson && { "content-type": "application/json" }) };
  const response = await fetch(path, { method, headers, body: isJson ? JSON.stringify(body) : body }).catch(() => {
    throw new Error("The server cannot be reached. Try again.");
  });
  if (response.status === 401) location.reload();
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error ?? "The server cannot answer just now.");
  return answer;
}

export const read = (path, values = {}) => fetched("GET", `api/${path}?${query(values)}`);
export const post = (path, body, values = {}) => fetched("POST", `api/${path}?${query(values)}`, body);
export const upload = (path, file, values = {}) => post(path, file, { name: file.name.replace(/[^\w.]/g, "_").slice(-59).replace(/^\./, "_."), ...values });
export const remove = (path) => fetched("DELETE", `api/${path}`);
export const signOut = () => fetched("POST", "sign-out");
