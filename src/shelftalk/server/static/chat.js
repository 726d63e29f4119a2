// Opening the chat, and starting it over.
import * as api from "./api.js";
import { showCart } from "./cart.js";
import { paint } from "./colour.js";
import { button, byId, el, fill, headed } from "./dom.js";
import { askAbout } from "./footer.js";
import { given, tellItIsReady } from "./host.js";
import { kept } from "./keeping.js";
import "./log.js";
import { explained, report, shop } from "./shop.js";
import { thread } from "./thread.js";
import { speak, t, tagFor } from "./words.js";

const UNNAMED = "Shopping assistant";

async function open() {
  try {
    Object.assign(shop, await api.readStore());
    document.title = byId("name").textContent = given.get("name") || (shop.name === UNNAMED ? t("assistant") : shop.name);
    paint(document.documentElement, given.get("color") || shop.color);
    await thread.open();
  } catch (error) {
    return fill(byId("log"), el("p.failure", { role: "alert" }, explained(error), " ", button("", { onclick: open }, t("tryAgain"))));
  }
  if (kept.isShared && !thread.turns.length && thread.view.cart.lines.length) showCart();
  const reading = given.has("product") ? api.readProduct(given.get("product")) : given.has("path") && api.readPage(given.get("path"));
  const product = await Promise.resolve(reading).catch(() => null);
  return product && askAbout(product);
}

function restart() {
  const dialog = byId("sheet"), ids = thread.view.orders.filter((own) => own.status !== "cancelled").map((own) => own.id);
  const erase = () => {
    dialog.close();
    thread.erase().then(() => byId("message").focus(), report);
  };
  if (!thread.id) return byId("message").focus();
  return headed(dialog, t("restartTitle"),
    el("p", {}, t("restartWarning")),
    ids.length && el("p", {}, t("ordersStand", { ids: ids.join(", ") })),
    el("div.choices", {}, button(".primary", { onclick: erase }, t("restart")), button("", { onclick: () => dialog.close() }, t("keepIt"))));
}

byId("restart").addEventListener("click", restart);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) dialog.close();
  });
}
addEventListener("storage", ({ key }) => key === kept.key && thread.follow().catch(report));
document.addEventListener("visibilitychange", () => document.hidden || thread.catchUp().catch(report));
addEventListener("hashchange", () => location.reload());

const tag = tagFor([given.get("lang"), ...navigator.languages]);
speak(tag, await (await fetch(`static/words/${tag.slice(0, 2)}.json`)).json());
Object.assign(byId("message"), { placeholder: t("placeholder"), disabled: false });
tellItIsReady();
if (matchMedia("(pointer: fine)").matches && document.hasFocus()) byId("message").focus();
open();
