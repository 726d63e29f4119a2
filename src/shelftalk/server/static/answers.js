// A Turn, drawn.
import { receipt, shopCheckout, summary } from "./bills.js";
import { cardsOf, setOf, table } from "./cards.js";
import { button, el, link, money } from "./dom.js";
import { isAtCheckout, report, shop } from "./shop.js";
import { thread } from "./thread.js";
import { t } from "./words.js";

// Only what is said of an order has links: elsewhere an address could be the shopper's own words, quoted back.
function words(text, hasLinks) {
  const parts = hasLinks ? text.trim().split(/(https?:\/\/\S+)/) : [text.trim()];
  return text.trim() && el("p.words", { dir: "auto" }, parts.map((part, at) => (at % 2 ? link("", part, part) : part)));
}

// A quoted passage is set apart where the reply has it.
function cited(text, [quotation, ...others], hasLinks) {
  if (!quotation) return words(text, hasLinks);
  const { title, text: passage } = quotation, written = title ? `“${title}”: ${passage}` : `“${passage}”`;
  const at = text.indexOf(written), after = text.slice(at + written.length);
  if (at < 0 || (!title && !/^\.?(\n|$)/.test(after))) return cited(text, others, hasLinks); // one in mid-sentence stays there
  const quote = el("blockquote", { dir: "auto" }, title && el("cite", {}, title), el("p.words", {}, passage));
  return [words(text.slice(0, at).replace(/(?<![:\s]) $/, ":")), quote, cited(after.replace(/^\./, ""), others, hasLinks)];
}

function thumbs(kept) {
  const choose = (rating) => () => {
    thread.rate(kept, kept.rating === rating ? 0 : rating).catch(report);
    both.forEach((own, at) => own.setAttribute("aria-pressed", kept.rating === [1, -1][at]));
  };
  const both = [[1, "helpful"], [-1, "notHelpful"]].map(([rating, label]) =>
    button(".quiet", { "aria-pressed": `${kept.rating === rating}`, onclick: choose(rating) }, t(label)));
  return shop.is_recorded && el("div.thumbs", {}, both);
}

const doubt = ({ text, options }) => el("div.choices.while-current", { role: "group", "aria-label": text },
  options.map((option) => button(".suggestion", { dir: "auto", onclick: () => shop.say(option) }, option)));

export const telling = (text) => el("div.answer", {}, words(text));

export function answer(kept) {
  const { turn } = kept, count = turn.products.length + turn.nearest.length, set = turn.products.length > 0 && turn.sets[0];
  const isList = count > 0 && !turn.comparison && (turn.intents.includes("search") || !turn.intents.includes("product_question"));
  const isDrawn = isList || turn.comparison || (isAtCheckout(turn) && !count);
  const hasLinks = turn.intents.some((intent) => intent === "order" || intent === "checkout");
  const less = (text) => [...turn.cautions, turn.comparison?.verdict ?? ""].reduce((rest, drawn) => rest.replace(drawn, ""), text);
  const closing = set ? turn.closing.replace(/^Together: \S+\.(?!\S)/, "") : turn.closing;
  return el("div.answer", { tabindex: -1 },
    el("span.unseen", {}, t("me")),
    turn.cautions.length > 0 && el("div.caution", { role: "note" }, el("b", {}, t("caution")), turn.cautions.map((own) => words(own))),
    cited(less(isDrawn ? turn.lead : turn.reply), [...turn.sources, ...turn.evidence], hasLinks),
    turn.comparison ? [words(turn.comparison.verdict), table(turn)] : cardsOf(turn, isList),
    set && setOf(set),
    turn.awaiting_confirmation ? summary(turn) : turn.checkout_url ? shopCheckout(turn) : isDrawn && words(less(closing)),
    isAtCheckout(turn) && el("p.specs.once-past", {}, `${t("yourCart")}: ${money(turn.cart.subtotal, shop.currency)}`),
    turn.unsure.map(doubt),
    turn.order && receipt(thread.view.orders.find(({ id }) => id === turn.order.id) ?? turn.order),
    thumbs(kept));
}
