// The shop's page, when the chat is embedded in one.
import { byId } from "./dom.js";
import { idsOf, shop, toast } from "./shop.js";
import { thread } from "./thread.js";
import { t } from "./words.js";

const isFramed = window.parent !== window;
export const given = new URLSearchParams(isFramed ? location.search : "");

// In a connected shop, the page's own cart follows this one, and the checkout is that cart's.
export const isInItsShop = () => isFramed && given.get("origin") === shop.page_cart?.origin;

export function fillPageCart(isCheckout) {
  if (!isInItsShop() || !thread.id) return;
  const cart = { shop: shop.page_cart, chat: thread.id.slice(0, 6), lines: thread.view.cart.lines, isCheckout };
  parent.postMessage({ type: "shelftalk:cart", ...cart }, shop.page_cart.origin);
}

export const tellItIsReady = () => isFramed && parent.postMessage("shelftalk:ready", "*");

function hear({ source, data }) {
  if (source === parent && data === "shelftalk:open") {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    byId("message").focus();
  }
  if (source !== parent || data?.type !== "shelftalk:filled") return;
  if (data.refusals.length) toast(`${t("cartRefused")} ${data.refusals.join(" ")}`);
  for (const line of thread.view.cart.lines.filter((own) => data.gone.includes(own.variant_id))) {
    shop.act({ type: "set_quantity", ...idsOf(line), quantity: 0 });
  }
}

if (given.has("origin")) {
  const leave = () => parent.postMessage("shelftalk:close", "*");
  Object.assign(byId("leave"), { hidden: false, onclick: leave });
  addEventListener("keydown", (event) => event.key === "Escape" && !document.querySelector("dialog[open]") && leave());
  addEventListener("message", hear);
  for (const name of ["redraw", "turn"]) thread.on(name, () => fillPageCart(false));
}
