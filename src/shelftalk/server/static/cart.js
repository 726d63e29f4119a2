// The cart's drawer. A change shows at once, and the server's answer then corrects it.
import { amountOf, button, byId, el, headed, money, optionsOf } from "./dom.js";
import { lineOf } from "./goods.js";
import { changesTheCart, explained, idsOf, isAtCheckout, shop, unlessDoubled } from "./shop.js";
import { thread } from "./thread.js";
import { number, t } from "./words.js";

const MOST_OF_ONE = 999;
const dialog = byId("cart");
const isSame = (one, other) => one.id === other.id && one.variant_id === other.variant_id;
const named = (line) => [line.name || line.title, optionsOf(line)].filter(Boolean).join(", ");
let notice = "", removed = null, wasAtCheckout = false;

function expected(line) {
  const coming = thread.unsent.findLast(({ action, fault }) => !fault && action?.type === "set_quantity" && isSame(action, line));
  return { ...line, quantity: coming?.action.quantity ?? line.quantity };
}

function row(line) {
  const set = (quantity) => {
    removed = quantity ? removed : line;
    shop.act({ type: "set_quantity", ...idsOf(line), quantity });
  };
  const step = (kind, label, text, quantity) =>
    button(kind, { "aria-label": `${t(label)}: ${named(line)}`, onclick: quantity ? () => set(quantity) : unlessDoubled(() => set(0)) }, text);
  return listed(line,
    step(".icon", "fewer", "−", line.quantity - 1),
    el("span.quantity", {}, el("span.unseen", {}, t("quantity")), number(line.quantity)),
    step(".icon", "more", "+", Math.min(line.quantity + 1, MOST_OF_ONE)),
    step(".quiet", "remove", t("remove"), 0));
}

const listed = (line, ...controls) =>
  el("li", {}, lineOf(line, shop.currency), el("b", {}, money(amountOf(line), shop.currency)), el("div.controls", {}, controls));

function undoing(line) {
  const undo = () => {
    removed = null;
    shop.act({ type: "add", ...idsOf(line), quantity: line.quantity });
  };
  return el("p.undoing", {}, t("removed", { text: named(line) }), button("", { onclick: undo }, t("undo")));
}

function draw() {
  const { cart } = thread.view, lines = cart.lines.map(expected).filter((line) => line.quantity);
  const [focused, scrolled] = [document.activeElement?.ariaLabel, dialog.querySelector(".contents")?.scrollTop];
  const saved = cart.saved.map((line) => listed(line, button("", { onclick: () => shop.act({ type: "restore", ...idsOf(line) }) }, t("restore"))));
  const status = el("p.specs", { role: "status", dir: "auto" });
  const checkOut = () => {
    wasAtCheckout = false;
    dialog.close();
    shop.act({ type: "check_out" });
  };
  const contents = el("div.contents", {},
    lines.length ? el("ul.lines", {}, lines.map(row)) : el("p", {}, t("empty")),
    saved.length > 0 && [el("h3", {}, t("saved")), el("ul.lines", {}, saved)]);
  const total = money(lines.reduce((sum, line) => sum + amountOf(line), 0), shop.currency);
  headed(dialog, t("yourCart"), contents, removed && undoing(removed), status,
    lines.length && [el("p.total", {}, el("span", {}, t("subtotal")), total), button(".primary", { onclick: checkOut }, t("checkOut"))]);
  contents.scrollTop = scrolled;
  requestAnimationFrame(() => { status.textContent = notice; });
  // Drawing it again took the focus from the button that was pressed.
  const buttons = [...dialog.querySelectorAll("button")];
  (buttons.find((own) => focused && own.ariaLabel === focused) ?? buttons[0]).focus({ preventScroll: true });
}

function tell(text) {
  notice = text;
  if (dialog.open) draw();
}

export function showCart() {
  [notice, removed] = [thread.view.changes.join(" "), null];
  draw();
  thread.refresh().then(() => thread.view.changes.length && tell(thread.view.changes.join(" ")), () => {});
}

// A summary that the cart has outdated is asked for again, once the changes stop.
function renewTheSummary() {
  if (!wasAtCheckout || isAtCheckout(thread.last) || dialog.open || thread.unsent.some((own) => !own.fault)) return;
  wasAtCheckout = false;
  if (thread.view.cart.lines.length) shop.act({ type: "check_out" });
}

thread.on("redraw", () => {
  wasAtCheckout = isAtCheckout(thread.last);
  tell("");
});
thread.on("turn", ({ action, turn }) => {
  if (!changesTheCart(action)) wasAtCheckout = isAtCheckout(turn);
  notice = changesTheCart(action) && !removed ? turn.lead.replace(turn.question?.text ?? "", "") : "";
});
thread.on("failed", ({ fault }) => ([notice, removed] = [explained(fault), null]));
thread.on("unsent", () => {
  tell(notice);
  renewTheSummary();
});
dialog.addEventListener("close", renewTheSummary);
byId("open-cart").addEventListener("click", showCart);
