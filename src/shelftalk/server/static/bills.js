// An order's summary, a connected shop's checkout, and a receipt.
import { button, el, link, money } from "./dom.js";
import { billed } from "./goods.js";
import { fillPageCart, isInItsShop } from "./host.js";
import { shop } from "./shop.js";
import { number, t } from "./words.js";

function bill(kind, title, { lines, total, currency }, ...rest) {
  const sum = el("li.total", {}, el("span", {}, t("total"), el("small", {}, t("beforeShipping"))), money(total, currency));
  return el(`div.bill${kind}`, {}, el("h2", {}, title), el("ul", {}, billed(lines, currency), sum), rest);
}

const ofTheCart = ({ cart }) => ({ lines: cart.lines, total: cart.subtotal, currency: shop.currency });

export function summary(turn) {
  const choose = (onward) => ({ currentTarget }) => {
    currentTarget.parentElement.remove();
    onward();
  };
  const yes = button(".primary", { onclick: choose(() => shop.act({ type: "confirm", summary_id: turn.summary_id })) }, t("placeOrder"));
  const isInItsLanguage = document.documentElement.lang.startsWith(turn.language.slice(0, 2));
  return bill(".while-current", t("yourOrder"), ofTheCart(turn),
    el("p.specs", {}, isInItsLanguage ? turn.closing.split("\n\n").at(-1) : t("noPayment")),
    el("div.choices", {}, yes, button("", { onclick: choose(() => shop.say(t("no"))) }, t("notYet"))));
}

export function shopCheckout(turn) {
  const onward = isInItsShop()
    ? button(".primary", { onclick: () => fillPageCart(true) }, t("toCheckout"))
    : link(".button.primary", turn.checkout_url, t("toCheckout"));
  return bill(".while-current", t("yourCart"), ofTheCart(turn),
    el("p.specs", {}, t("payAtShop"), isInItsShop() && ` ${t("withItsCart")}`), el("div.choices", {}, onward));
}

export function receipt(order) {
  const label = (at) => (order.links.length > 1 ? t("payItem", { count: number(at + 1) }) : t("pay"));
  const paying = order.status === "placed" && order.links.map((url, at) => link(".button.primary", url, label(at)));
  const node = bill("", t(order.status, order), order, paying?.length > 0 && el("div.choices", {}, paying));
  node.dataset.order = order.id;
  return node;
}
