// Every element is made here, from text nodes, so nothing from a catalog or a shopper is ever parsed as HTML.

export const byId = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value || value === 0 || value === "") node.setAttribute(key, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

export const button = (tag, attributes, ...children) => el(`button${tag}`, { type: "button", ...attributes }, children);

export const isWebAddress = (url) => /^https?:\/\//i.test(url ?? "");

export function link(tag, url, ...children) {
  return isWebAddress(url) ? el(`a${tag}`, { href: url, target: "_blank", rel: "noopener noreferrer" }, children) : children;
}

export function money(amount, currency) {
  const style = { style: "currency", currency, maximumFractionDigits: 4, trailingZeroDisplay: "stripIfInteger" };
  return new Intl.NumberFormat(document.documentElement.lang, style).format(amount);
}

export const amountOf = (line) => Math.round(line.price * 1e4) * line.quantity / 1e4;

export const optionsOf = (item) => Object.values(item.options).join(" · ");

export const fill = (node, ...children) => node.replaceChildren(...children.flat(Infinity).filter(Boolean));

export function headed(dialog, title, ...children) {
  const close = button(".quiet.icon", { "aria-label": dialog.dataset.close ?? "Close", onclick: () => dialog.close() }, "×");
  fill(dialog, el("div.head", {}, el("h2", { id: `${dialog.id}-title`, dir: "auto" }, title), close), children);
  if (!dialog.open) dialog.showModal();
}
