// The store's details, and what each button does.
import { byId } from "./dom.js";
import { thread } from "./thread.js";
import { t } from "./words.js";

const DOUBLE_TAP_MS = 600, TOAST_MS = 6000;
const QUIET = ["add", "add_set", "set_quantity", "restore"];
let toastTimer, lastRemoval = -Infinity;

export const idsOf = ({ id, variant_id }) => ({ id, variant_id });
export const changesTheCart = (action) => QUIET.includes(action?.type);
export const isAtCheckout = (turn) => Boolean(turn?.awaiting_confirmation || turn?.checkout_url);

export const shop = {
  currency: "USD",
  product: null, // the one that "it" is to mean in the next message

  say(said) {
    // The summary on this screen goes with it, so that a yes cannot order what another tab put in the cart.
    const summary_id = thread.last?.summary_id || "none";
    if (shop.product && !isAtCheckout(thread.last)) thread.send({ action: { type: "ask", ...idsOf(shop.product), attribute: null }, isQuiet: true });
    shop.product = null;
    return thread.send({ said, summary_id });
  },

  act(action) {
    if (!changesTheCart(action)) shop.product = null;
    return thread.send({ action, isQuiet: changesTheCart(action) });
  },
};

// After a removal the next thing slides under the finger, so a second tap so soon is ignored.
export function unlessDoubled(remove) {
  return (event) => {
    if (event.detail && event.timeStamp - lastRemoval < DOUBLE_TAP_MS) return;
    lastRemoval = event.timeStamp;
    remove();
  };
}

export function explained({ isSlow, name, message, status }) {
  return (status && message) || t(isSlow || name === "AbortError" ? "slow" : "unreachable");
}

export function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: !text });
  byId("spoken").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId("toast").hidden = true; }, TOAST_MS);
}

export const report = (error) => toast(explained(error));
