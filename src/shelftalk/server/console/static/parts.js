// What the pages are made of.
import { button, byId, el, headed } from "../../static/dom.js";
import { query } from "./api.js";

export const PROBLEMS = {
  not_sold: "Wanted, and not sold",
  sold_out: "Wanted, and sold out",
  over_budget: "Wanted, and over budget",
  listing_silent: "Not answered by a listing",
  policy_silent: "Not answered by the policies",
  not_understood: "Not understood",
};
export const STAGES = {
  talked: "Talked",
  saw_products: "Saw products",
  filled_a_cart: "Filled a cart",
  checked_out: "Went to checkout",
  ordered: "Ordered here",
};

export const number = (count) => count.toLocaleString("en-US");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const when = (at) => new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const address = (page, values = {}) => `#${page}?${query(values)}`;
export const redraw = () => dispatchEvent(new Event("redraw"));

export const panel = (title, ...children) => el("section.panel", { "aria-label": title }, el("h2", {}, title), children);
export const hint = (...text) => el("p.hint", {}, text);
export const tag = (text, kind = "") => el(`span.tag${kind}`, {}, text);
export const row = (...children) => el("div.row", {}, children);
export const rows = (items, none) => (items.length ? el("ul.rows", {}, items.map((own) => el("li", {}, own))) : hint(none));
export const download = (path, text) => el("a.button", { href: `api/${path}`, download: true }, text);

export const field = (label, control, help) => el("label.field", {}, label, control, help && el("small", {}, help));
export const input = (label, name, attributes = {}, help = "") => field(label, el("input", { name, ...attributes }), help);

export function select(label, name, options, chosen) {
  const choices = Object.entries(options).map(([value, text]) => el("option", { value, selected: value === chosen }, text));
  return field(label, el("select", { name }, choices));
}

export function facts(values) {
  const given = Object.entries(values).filter(([, value]) => value?.length !== 0 && value);
  return el("dl", {}, given.map(([name, value]) => [el("dt", {}, name), el("dd", {}, value)]));
}

let fading;
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("toast").textContent = ""), 6000);
}

// While it runs, it cannot be started again. Its button is not disabled, which would lose the keyboard's place.
async function busy(node, work, onFault) {
  if (node.ariaBusy === "true") return;
  node.ariaBusy = "true";
  await (async () => work())().catch(({ message }) => onFault(message));
  node.ariaBusy = null;
}

export function action(text, work, label) {
  return button("", { "aria-label": label, onclick: ({ currentTarget }) => busy(currentTarget, work, toast) }, text);
}

export const submit = (text) => el("button.primary", {}, text);

export function form(kind, onValues, ...children) {
  const failure = el("p.failure", { role: "alert", hidden: true });
  const node = el(`form${kind}`, {}, children, failure);
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    failure.hidden = true;
    const work = () => onValues(Object.fromEntries(new FormData(node)), node);
    busy(node, work, (textContent) => Object.assign(failure, { textContent, hidden: false }));
  });
  return node;
}

export function confirmed(text, question, work, label) {
  const sheet = byId("sheet");
  const agree = async () => {
    await work();
    sheet.close();
  };
  const keep = () => button("", { onclick: () => sheet.close() }, "Keep it");
  return action(text, () => headed(sheet, label ?? text, form("", agree, el("p", {}, question), row(submit(text), keep()))), label);
}

// `next` gets the last item so far, and returns those after it.
export function paged(first, size, next, draw, none) {
  const list = rows(first.map(draw), none);
  let last = first.at(-1);
  const more = action("Show more", async () => {
    const items = await next(last);
    list.append(...items.map((own) => el("li", {}, draw(own))));
    [last, more.hidden] = [items.at(-1), items.length < size];
  });
  return [list, first.length === size && row(more)];
}
