// Choosing a variant. An option starts chosen only if the shopper asked for it, or there is no other.
import { picture, price } from "./answers.js";
import { byId, el, headed } from "./dom.js";

export function pick(product, card, preferences, shop, onPicked) {
  const dialog = byId("sheet");
  const names = Object.keys(product.options);
  const isSettled = (name) => product.options[name].length === 1 || preferences.some((own) => own.attribute === name);
  const chosen = Object.fromEntries(names.filter(isSettled).map((name) => [name, card.options[name]]));
  const forSale = product.variants.filter((variant) => variant.in_stock && variant.price !== null);
  const having = (options) => forSale.filter((own) => Object.entries(options).every(([name, text]) => own.options[name] === text));
  const shown = el("div.picked");
  const submit = el("button.primary");
  const note = el("p.specs", { role: "status" });
  const inputs = [];

  function refresh() {
    const left = having(chosen);
    const open = names.find((name) => !(name in chosen) && left.some((variant) => name in variant.options));
    const variant = left.find((own) => own.id === card.variant_id) ?? left[0];
    for (const { input, name, text, mark } of inputs) {
      mark.textContent = having({ ...chosen, [name]: text }).length ? "" : " (sold out)";
      input.parentElement.classList.toggle("gone", Boolean(mark.textContent));
    }
    const item = { ...card, ...variant, image: variant?.image || card.image };
    shown.replaceChildren(...[picture(item, shop), price(item, product.currency)].filter(Boolean));
    submit.disabled = Boolean(open) || !variant;
    submit.textContent = !variant ? "Sold out" : open ? `Choose ${open.toLowerCase()}` : "Add to cart";
    const budget = preferences.find((own) => own.attribute === "price" && own.hard && own.op.startsWith("<"));
    note.textContent = budget && variant?.price > budget.value ? `This one is over your budget (${budget.text}).` : "";
    return variant;
  }

  const choice = (name, group) => (text) => {
    const onchange = () => { chosen[name] = text; refresh(); };
    const input = el("input", { type: "radio", name: `option-${group}`, checked: chosen[name] === text, onchange });
    const mark = el("span.unseen");
    inputs.push({ input, name, text, mark });
    return el("label.option", {}, input, text, mark);
  };
  const groups = names.map((name, at) => el("fieldset", {}, el("legend", {}, name), product.options[name].map(choice(name, at))));
  const onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    onPicked(refresh());
  };
  headed(dialog, product.title, el("form", { onsubmit }, shown, groups, note, submit));
  refresh();
}
