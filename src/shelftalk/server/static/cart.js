// The cart's drawer.
import { amountOf, button, byId, el, headed, money, optionsOf } from "./dom.js";

export function showCart(cart, notice, shop) {
  const dialog = byId("cart");
  const focused = document.activeElement?.getAttribute("aria-label");
  const named = (line) => [line.title, optionsOf(line)].filter(Boolean).join(", ");
  const acting = (line, action) => () => shop.changeCart({ ...action, id: line.id, variant_id: line.variant_id });
  const step = (tag, line, label, text, quantity) =>
    button(tag, { "aria-label": `${label}: ${named(line)}`, onclick: acting(line, { type: "set_quantity", quantity }) }, text);
  const row = (line, ...controls) => el("li", {},
    el("span", {}, line.title, el("small", {}, optionsOf(line))),
    el("b", {}, money(amountOf(line), shop.currency)),
    el("div.controls", {}, controls));
  const lines = cart.lines.map((line) => row(line,
    step(".icon", line, "One fewer", "−", line.quantity - 1),
    el("span.quantity", {}, el("span.unseen", {}, "Quantity "), line.quantity),
    step(".icon", line, "One more", "+", Math.min(line.quantity + 1, 999)),
    step(".quiet", line, "Remove", "Remove", 0)));
  const saved = cart.saved.map((line) => row(line, button("", { onclick: acting(line, { type: "restore" }) }, "Move to cart")));
  const status = el("p.specs", { role: "status" });
  const checkOut = () => { dialog.close(); shop.checkOut(); };
  headed(dialog, "Your cart",
    el("div.contents", {},
      lines.length ? el("ul.lines", {}, lines) : el("p", {}, "Your cart is empty."),
      saved.length > 0 && [el("h3", {}, "Saved for later"), el("ul.lines", {}, saved)]),
    status,
    lines.length && el("p.total", {}, el("span", {}, "Subtotal"), money(cart.subtotal, shop.currency)),
    lines.length && button(".primary", { onclick: checkOut }, "Check out"));
  requestAnimationFrame(() => { status.textContent = notice; });
  // Drawing it again took the focus from the button that was pressed.
  const buttons = [...dialog.querySelectorAll("button")];
  (buttons.find((own) => focused && own.getAttribute("aria-label") === focused) ?? buttons[0]).focus();
}
