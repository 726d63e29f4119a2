// A Turn, drawn. `shop` has the store's details, and what each button does.
import { amountOf, button, el, isWebAddress, link, money, optionsOf } from "./dom.js";
import { drawing } from "./sample.js";

export function picture(item, shop) {
  const source = isWebAddress(item.image) ? item.image : shop.is_sample && drawing(item);
  const gone = (event) => event.target.parentElement.remove();
  return source && el("div.picture", {}, el("img", { src: source, alt: "", loading: "lazy", onerror: gone }));
}

export function price(item, currency) {
  if (item.price === null) return el("p.price", {}, "Price on request");
  const was = item.list_price > item.price && el("s", {}, el("span.unseen", {}, "was "), money(item.list_price, currency));
  return el("p.price", {}, item.price_from && "from ", money(item.price, currency), " ", was);
}

function addButton(card, shop) {
  const label = Object.keys(card.options).length ? "Choose options" : "Add to cart";
  const attributes = { "aria-label": `${label}: ${card.title}`, onclick: () => shop.add(card) };
  return card.price !== null && button(".primary", attributes, label);
}

function cardOf(card, place, shop, canCompare) {
  const reasons = card.reasons.filter((reason) => reason !== "you asked about it");
  const tick = el("input", { type: "checkbox", "aria-label": `Compare ${card.title}`, onchange: (event) => shop.tick(card, event.target) });
  return el("li.card", {},
    picture(card, shop),
    el("div.about", {},
      el("p.brand", {}, place && el("span.place", {}, place), card.brand),
      el("h2", { title: card.title }, link("", card.url, card.title)),
      price(card, card.currency),
      el("p.specs", {}, [optionsOf(card), ...card.highlights].filter(Boolean).join(" · ")),
      el("ul.why", {},
        card.unmet.map((text) => el("li.unmet", {}, el("span.unseen", {}, "Does not match: "), text)),
        reasons.map((text) => el("li", {}, text))),
      el("div.buy", {}, addButton(card, shop), canCompare && el("label", {}, tick, "Compare"))));
}

function table(turn, shop) {
  const title = (card, place) => el("span.title", {}, place > 0 && el("span.place", {}, `#${place}`), card.title);
  const heads = turn.products.map((card, at) => el("th", { scope: "col" }, picture(card, shop), title(card, turn.comparison.places[at])));
  const cell = (row) => (text, at) => row.best.includes(at)
    ? el("td.best", {}, text, el("span.unseen", {}, " (best)"))
    : el(text === null ? "td.specs" : "td", {}, text ?? "not listed");
  const rows = turn.comparison.rows.map((row) => el("tr", {}, el("th", { scope: "row" }, row.label), row.values.map(cell(row))));
  const adding = el("tr", {}, el("td"), turn.products.map((card) => el("td", {}, addButton(card, shop))));
  return el("div.comparison", { tabindex: 0, role: "group", "aria-label": "Comparison" },
    el("table", {}, el("thead", {}, el("tr", {}, el("td"), heads)), el("tbody", {}, rows, adding)));
}

function bill(title, lines, total, currency, ...rest) {
  const row = (line) => el("li", {},
    el("span", {}, `${line.quantity} × ${line.title}`, el("small", {}, optionsOf(line))),
    el("span", {}, money(amountOf(line), currency)));
  const sum = el("li.total", {}, el("span", {}, "Total", el("small", {}, "before any shipping or tax that the store adds")), money(total, currency));
  return el("div.bill", {}, el("h2", {}, title), el("ul", {}, lines.map(row), sum), rest);
}

function confirmation(turn, shop) {
  const yes = button(".primary", { onclick: () => shop.confirm(turn.summary_id) }, "Place the order");
  return bill("Your order", turn.cart.lines, turn.cart.subtotal, shop.currency,
    el("p.specs", {}, turn.closing.split("\n\n").at(-1)),
    el("div.choices.while-current", {}, yes, button("", { onclick: () => shop.say("not yet") }, "Not yet")));
}

function shopCheckout(turn, shop) {
  const label = "Go to checkout";
  const onward = shop.isInItsPage() ? button(".primary", { onclick: () => shop.fillPageCart(true) }, label) : link(".button.primary", turn.checkout_url, label);
  return bill("Your cart", turn.cart.lines, turn.cart.subtotal, shop.currency,
    el("p.specs", {}, `You pay at the shop's own checkout${shop.isInItsPage() ? ", with anything else in its cart" : ""}. Nothing is reserved until then.`),
    el("div.choices.while-current", {}, onward));
}

export function receipt(order) {
  const label = (at) => (order.links.length > 1 ? `Pay for item ${at + 1}` : "Pay at the store");
  const paying = order.status === "placed" && order.links.map((url, at) => link(".button.primary", url, label(at)));
  const title = `Order ${order.id}${order.status === "placed" ? "" : ` (${order.status})`}`;
  return bill(title, order.lines, order.total, order.currency, paying?.length > 0 && el("div.choices", {}, paying));
}

// Only what is said of an order has links: elsewhere an address could be the shopper's own words, quoted back.
function words(text, isOfAnOrder) {
  const parts = isOfAnOrder ? text.split(/(https?:\/\/\S+)/) : [text];
  return text.trim() && el("p.words", {}, parts.map((part, at) => (at % 2 ? link("", part, part) : part)));
}

// A quoted passage is set apart where the reply has it.
function cited(text, sources, isOfAnOrder) {
  const [source, ...others] = sources;
  const quote = source && `“${source.title}”: ${source.text}`;
  const at = source ? text.indexOf(quote) : -1;
  if (at < 0) return words(text, isOfAnOrder);
  const passage = el("blockquote", {}, el("cite", {}, source.title), el("p.words", {}, source.text));
  const before = text.slice(0, at).replace(/ $/, ":").trim();
  return [words(before), passage, cited(text.slice(at + quote.length).trim(), others, isOfAnOrder)];
}

function thumbs(turn, shop) {
  const choose = (rating) => () => {
    shop.rate(turn, turn.rating === rating ? 0 : rating);
    both.forEach((own, at) => own.setAttribute("aria-pressed", turn.rating === [1, -1][at]));
  };
  const both = [[1, "Helpful"], [-1, "Not helpful"]].map(([rating, label]) =>
    button(".quiet", { "aria-pressed": `${turn.rating === rating}`, onclick: choose(rating) }, label));
  return shop.is_recorded && turn.number > 0 && el("div.thumbs", {}, both);
}

export function answer(turn, shop) {
  const cards = turn.products.length ? turn.products : turn.nearest;
  const isList = cards.length > 0 && !turn.comparison && (turn.intents.includes("search") || !turn.intents.includes("product_question"));
  const isDrawn = isList || turn.comparison || ((turn.awaiting_confirmation || turn.checkout_url) && !cards.length);
  const isOfAnOrder = turn.intents.some((intent) => intent === "order" || intent === "checkout");
  const drawn = cards.map((card, at) => cardOf(card, isList && at + 1, shop, cards.length > 1));
  return el("div.answer", { tabindex: -1 },
    el("span.unseen", {}, "Assistant: "),
    cited(isDrawn ? turn.lead : turn.reply, turn.sources, isOfAnOrder),
    turn.comparison ? [words(turn.comparison.verdict), table(turn, shop)] : cards.length > 0 && el("ol.cards", {}, drawn),
    turn.awaiting_confirmation ? confirmation(turn, shop) : turn.checkout_url ? shopCheckout(turn, shop) : isDrawn && words(turn.closing.replace(turn.comparison?.verdict ?? "", "")),
    turn.order && receipt(turn.order),
    thumbs(turn, shop));
}
