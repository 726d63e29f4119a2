// The console's door. A one-time code comes after "#", so that it reaches no log.
import { byId } from "./dom.js";

async function signIn(secret) {
  const headers = { "content-type": "application/json", "x-shelftalk-console": "1" };
  const response = await fetch("sign-in", { method: "POST", headers, body: JSON.stringify({ secret }) }).catch(() => null);
  if (response?.ok) return location.reload();
  const { error } = await response?.json().catch(() => null) ?? {};
  Object.assign(byId("failure"), { hidden: false, textContent: error ?? "The server cannot be reached. Try again." });
}

function useTheCode() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  signIn(code);
}

document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  signIn(byId("token").value);
});
addEventListener("hashchange", useTheCode);
useTheCode();
