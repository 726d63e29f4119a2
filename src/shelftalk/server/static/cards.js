// Products: as cards, as a set, and side by side.
import { button, byId, el, money, optionsOf } from "./dom.js";
import { picture, price } from "./goods.js";
import { showProduct } from "./product.js";
import { idsOf, shop, toast } from "./shop.js";
import { number, t } from "./words.js";

const MOST_COMPARED = 5;
const ticked = new Map();

function tick(card, box) {
  if (box.checked && ticked.size >= MOST_COMPARED) toast(t("compareMost", { count: number(MOST_COMPARED) }));
  box.checked &&= ticked.size < MOST_COMPARED;
  if (box.checked) ticked.set(box, card);
  else ticked.delete(box);
  Object.assign(byId("compare"), { hidden: ticked.size < 2, textContent: t("compareCount", { count: number(ticked.size) }) });
}

export function untick() {
  for (const [box, card] of ticked) tick(card, Object.assign(box, { checked: false }));
}

byId("compare").addEventListener("click", () => {
  shop.act({ type: "compare", products: [...ticked.values()].map(idsOf) });
  untick();
});

function addButton(card) {
  const hasOptions = Object.keys(card.options).length > 0, label = t(hasOptions ? "options" : "add");
  const onclick = () => (hasOptions ? showProduct(card) : shop.act({ type: "add", ...idsOf(card) }));
  return card.price !== null && button(".primary", { "aria-label": `${label}: ${card.title}`, onclick }, label);
}

function cardOf(card, place, canCompare) {
  const reasons = card.reasons.filter((reason) => !/^(you asked about it|featured)/i.test(reason));
  const box = el("input", { type: "checkbox", "aria-label": `${t("compare")} ${card.title}`, onchange: () => tick(card, box) });
  return el("li.card", {},
    picture(card),
    el("div.about", {},
      el("p.brand", {}, place && el("span.place", {}, number(place)), el("bdi", {}, card.brand), card.featured && el("span.badge", {}, t("featured"))),
      el("h2", {}, button(".opener", { "aria-haspopup": "dialog", onclick: () => showProduct(card) }, el("span.title", { dir: "auto" }, card.title))),
      price(card, card.currency),
      el("p.specs", { dir: "auto" }, [optionsOf(card), ...card.highlights].filter(Boolean).join(" · ")),
      el("ul.why", {},
        card.unmet.map((text) => el("li.unmet", {}, el("span.unseen", {}, t("misses")), el("bdi", {}, text))),
        reasons.map((text) => el("li", {}, el("bdi", {}, text)))),
      el("div.buy", {}, addButton(card), canCompare && el("label", {}, box, t("compare")))));
}

// Near misses stand apart, and keep their numbers.
export function cardsOf(turn, isNumbered) {
  const cards = [...turn.products, ...turn.nearest], isASet = turn.sets.length > 0;
  const drawn = cards.map((card, at) => [card, cardOf(card, isNumbered && at + 1, cards.length > 1 && !isASet)]);
  const [fitting, near] = [false, true].map((misses) => drawn.filter(([card]) => (isNumbered && !isASet && card.unmet.length > 0) === misses));
  const list = (own) => own.length > 0 && el("ol.cards", {}, own.map(([, node]) => node));
  return [list(fitting), near.length > 0 && el("h2.apart", {}, t("nearMisses")), list(near)];
}

export const setOf = ({ products, total }) => el("div.set", {},
  el("b", {}, `${t("together")}: ${money(total, products[0].currency)}`),
  button(".primary.until-the-next-list", { onclick: () => shop.act({ type: "add_set" }) }, t("addSet")));

export function table({ products, comparison }) {
  const title = (card, place) => el("span.title", { dir: "auto" }, place > 0 && el("span.place", {}, `#${place}`), card.title);
  const heads = products.map((card, at) => el("th", { scope: "col" }, picture(card), title(card, comparison.places[at])));
  const cell = (row) => (text, at) => row.best.includes(at)
    ? el("td.best", {}, text, el("span.unseen", {}, t("best")))
    : el(text === null ? "td.specs" : "td", {}, text ?? t("notListed"));
  const rows = comparison.rows.map((row) => el("tr", {}, el("th", { scope: "row" }, row.label), row.values.map(cell(row))));
  const adding = el("tr", {}, el("td"), products.map((card) => el("td", {}, addButton(card))));
  const node = el("div.comparison", { tabindex: 0, role: "group", "aria-label": t("comparison") },
    el("table", {}, el("thead", {}, el("tr", {}, el("td"), heads)), el("tbody", {}, rows, adding)));
  node.style.setProperty("--products", products.length);
  return node;
}
