// A product's sheet. An option starts chosen only if the shopper asked for it, or there is no other.
import { readProduct } from "./api.js";
import { button, byId, el, fill, headed, link } from "./dom.js";
import { askAbout } from "./footer.js";
import { picture, price } from "./goods.js";
import { explained, shop } from "./shop.js";
import { thread } from "./thread.js";
import { t } from "./words.js";

const MOST_FACTS = 20;
const dialog = byId("sheet");

// What the card knows is shown at once.
export async function showProduct(card) {
  const status = el("p.waiting", { role: "status" }, t("reading"));
  headed(dialog, card.title, gallery(card, [card.image]), price(card, card.currency), status);
  try {
    const product = await readProduct(card.id);
    if (dialog.open && status.isConnected) draw(product, card);
  } catch (error) {
    status.replaceWith(el("p.failure", { role: "alert" }, explained(error), " ", button("", { onclick: () => showProduct(card) }, t("tryAgain"))));
  }
}

function gallery(item, images) {
  const pictures = [...new Set(images.filter(Boolean).length ? images.filter(Boolean) : [""])].map((image) => picture({ ...item, image }));
  return el("div.gallery", pictures.length > 1 ? { tabindex: 0, role: "group", "aria-label": t("pictures") } : {}, pictures);
}

function draw(product, card) {
  const shown = el("div.stack");
  const images = [product.image, ...product.more_images, ...product.variants.map((own) => own.image)];
  let variant_id = card.variant_id;
  const show = (variant) => {
    const item = { ...card, ...variant };
    variant_id = variant?.id ?? variant_id;
    fill(shown, gallery(item, [variant?.image || card.image, ...images]), product.brand && el("p.brand", {}, product.brand), price(item, product.currency));
  };
  const ask = () => {
    dialog.close();
    askAbout({ ...product, variant_id });
    byId("message")?.focus();
  };
  const facts = Object.entries(product.attributes).slice(0, MOST_FACTS).map(([name, text]) => [el("dt", {}, name), el("dd", { dir: "auto" }, text)]);
  headed(dialog, product.title, shown, picker(product, card, show),
    el("div.choices", {}, button("", { onclick: ask }, t("askAbout")), product.url && link(".button", product.url, t("itsPage"))),
    product.description && el("p.words", { dir: "auto" }, product.description),
    facts.length > 0 && el("dl", {}, facts));
  dialog.querySelector("button").focus();
}

function picker(product, card, show) {
  const { preferences } = thread.view, names = Object.keys(product.options);
  const isSettled = (name) => name in card.options && (product.options[name].length === 1 || preferences.some((own) => own.attribute === name));
  const chosen = Object.fromEntries(names.filter(isSettled).map((name) => [name, card.options[name]]));
  const forSale = product.variants.filter((variant) => variant.in_stock && variant.price !== null);
  const having = (options) => forSale.filter((own) => Object.entries(options).every(([name, text]) => own.options[name] === text));
  const [submit, note, inputs] = [el("button.primary", { hidden: card.price === null }), el("p.specs", { role: "status" }), []];

  function refresh() {
    const left = having(chosen);
    const open = names.find((name) => !(name in chosen) && left.some((variant) => name in variant.options));
    const variant = left.find((own) => own.id === card.variant_id) ?? left[0];
    for (const { name, text, mark } of inputs) {
      mark.textContent = having({ ...chosen, [name]: text }).length ? "" : t("gone");
      mark.parentElement.classList.toggle("gone", Boolean(mark.textContent));
    }
    show(variant);
    submit.disabled = Boolean(open) || !variant;
    submit.textContent = !variant ? t("soldOut") : open ? t("choose", { name: open.toLowerCase() }) : t("add");
    const budget = preferences.find((own) => own.attribute === "price" && own.hard && own.op.startsWith("<"));
    note.textContent = budget && variant?.price > budget.value ? t("overBudget", { budget: budget.text }) : "";
    return variant;
  }

  const choice = (name, group) => (text) => {
    const onchange = () => { chosen[name] = text; refresh(); };
    const mark = el("span.unseen");
    inputs.push({ name, text, mark });
    return el("label.option", {}, el("input", { type: "radio", name: `option-${group}`, checked: chosen[name] === text, onchange }), text, mark);
  };
  const groups = names.map((name, at) => el("fieldset", {}, el("legend", {}, name), product.options[name].map(choice(name, at))));
  submit.onclick = (event) => { // a sandboxed frame may submit no form
    event.preventDefault();
    if (dialog.open) shop.act({ type: "add", id: product.id, variant_id: refresh().id });
    dialog.close();
  };
  refresh();
  return el("form", {}, groups, note, submit);
}
