// Under the conversation: what to say next, what is being looked for, and the box to type in.
import { button, byId, el, fill } from "./dom.js";
import { unitsIn } from "./goods.js";
import { kept, masked } from "./keeping.js";
import { idsOf, isAtCheckout, shop, unlessDoubled } from "./shop.js";
import { thread } from "./thread.js";
import { t } from "./words.js";

const MOST_QUESTIONS = 3, SHORT = 60;
const TYPED = { __proto__: null, "check out": ["checkOut", "check_out"], undo: ["undo", "undo"] };
const input = byId("message");
const offer = (text, onclick) => el("li", {}, button(".suggestion", { dir: "auto", onclick }, text));

// Each asks for something that the listing has.
function questionsOn(product) {
  const listed = Object.keys(product.attributes).filter((name) => product.attributes[name].length < SHORT && name.length < SHORT);
  const names = [...Object.keys(product.options).filter((name) => product.options[name].length > 1), ...listed];
  const ask = (attribute) => () => shop.act({ type: "ask", ...idsOf(product), attribute });
  const asked = [...new Set(names)].slice(0, MOST_QUESTIONS).map((name) => offer(t("whatAbout", { name: name.toLowerCase() }), ask(name)));
  return [offer(t("tellMe"), ask("")), asked];
}

function suggestions() {
  const { last, view, turns } = thread;
  if (isAtCheckout(last)) return [];
  if (!last && view.cart.lines.length) return [offer(t("checkOut"), () => shop.act({ type: "check_out" }))];
  const drawn = [...last?.unsure.flatMap((own) => own.options) ?? [], "add the set"];
  const texts = (last?.suggestions ?? (view.turns ? [] : shop.suggestions)).filter((own) => !drawn.includes(own));
  const undo = last && turns.at(-1).action?.type === "forget" && offer(t("undo"), () => shop.act({ type: "undo" }));
  const isEnglish = document.documentElement.lang.startsWith("en");
  const inItsWords = (text) => !isEnglish && TYPED[text] && offer(t(TYPED[text][0]), () => shop.act({ type: TYPED[text][1] }));
  return [undo, texts.map((text) => inItsWords(text) || offer(text, () => shop.say(text)))];
}

function chip({ text, hard }) {
  const onclick = unlessDoubled(() => shop.act({ type: "forget", text }));
  return el("li", {}, button(hard ? ".chip" : ".chip.wish", { "aria-label": t("removeThis", { text }), onclick },
    el("bdi", {}, text), el("span", { "aria-hidden": "true" }, "×")));
}

export function drawFooter() {
  const { last, view } = thread, product = !isAtCheckout(last) && shop.product;
  fill(byId("chips"), view.preferences.map(chip));
  byId("wanted").hidden = !view.preferences.length;
  fill(byId("suggestions"), product ? questionsOn(product) : suggestions());
  // The question ends the answer, and a long list would leave it out of sight of its own options.
  const asked = product ? t("askingAbout", product) : (last?.products.length || last?.nearest.length) && last.question?.text;
  Object.assign(byId("asked"), { textContent: asked || "", hidden: !asked });
  byId("count").textContent = unitsIn(view.cart);
}

export function askAbout(product) {
  const variant = product.variants.find((own) => own.in_stock) ?? product.variants[0];
  shop.product = { variant_id: variant.id, ...product };
  drawFooter();
}

input.value ||= kept.read().draft;
input.addEventListener("input", () => kept.change({ draft: masked(input.value) }));
byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  if (input.value.trim()) shop.say(input.value.trim());
  kept.change({ draft: (input.value = "") });
});
thread.on("redraw", drawFooter);
thread.on("turn", drawFooter);
