// A product's picture and price, wherever it is shown.
import { amountOf, el, isWebAddress, money } from "./dom.js";
import { drawing } from "./sample.js";
import { shop } from "./shop.js";
import { number, t } from "./words.js";

export function picture(item) {
  const source = isWebAddress(item.image) ? item.image : shop.is_sample && drawing(item);
  const gone = (event) => event.target.parentElement.remove();
  return source && el("div.picture", {}, el("img", { src: source, alt: "", loading: "lazy", onerror: gone }));
}

export function price(item, currency) {
  if (item.price === null) return el("p.price", {}, t("onRequest"));
  const was = item.list_price > item.price && el("s", {}, el("span.unseen", {}, t("was")), money(item.list_price, currency));
  const now = money(item.price, currency);
  return el("p.price", {}, item.price_from ? t("from", { price: now }) : now, " ", was);
}

export const labelledOptions = (item) => Object.entries(item.options).map(([name, text]) => `${name}: ${text}`).join(" · ");

export function lineOf(line, currency, count = "") {
  const each = t("each", { price: money(line.price, currency) });
  return el("div.line", {}, picture(line),
    el("span", {}, count, el("bdi", {}, line.name || line.title), el("small", {}, labelledOptions(line)), line.quantity > 1 && el("small", {}, each)));
}

export const billed = (lines, currency) => lines.map((line) =>
  el("li", {}, lineOf(line, currency, `${number(line.quantity)} × `), el("span", {}, money(amountOf(line), currency))));

export const unitsIn = (cart) => number(cart.lines.reduce((sum, line) => sum + line.quantity, 0));
