// Draws what a tool returned.
import { listen, notify, request } from "./api.js";
import { cardsOf, table, untick } from "./cards.js";
import { paint } from "./colour.js";
import { byId, el, fill, money } from "./dom.js";
import { color, is_sample, words } from "./given.js";
import { billed, unitsIn } from "./goods.js";
import { changesTheCart, explained, report, shop, toast } from "./shop.js";
import { thread } from "./thread.js";
import { speak, t, tagFor } from "./words.js";

function drawCart({ cart, currency }) {
  shop.currency = currency;
  byId("count").textContent = unitsIn(cart);
  byId("open-cart").hidden = false;
  const total = el("li.total", {}, el("span", {}, t("subtotal")), money(cart.subtotal, currency));
  if (!thread.view.products) fill(byId("log"), el("div.bill", {}, el("h2", {}, t("yourCart")), el("ul", {}, billed(cart.lines, currency), total)));
}

function drawProducts(result) {
  untick();
  fill(byId("log"), result.comparison ? table(result) : cardsOf({ nearest: [], sets: [], ...result }, true));
  thread.refresh().catch(report);
}

async function open() {
  listen((method, { structuredContent } = {}) => method === "ui/notifications/tool-result" && structuredContent && thread.take(structuredContent));
  const about = { appInfo: { name: "shelftalk", version: "1" }, appCapabilities: {}, protocolVersion: "2026-01-26" };
  const tag = tagFor([(await request("ui/initialize", about)).hostContext?.locale]);
  speak(tag, words[tag.slice(0, 2)]);
  notify("ui/notifications/initialized");
  new ResizeObserver(() => notify("ui/notifications/size-changed", { height: document.body.offsetHeight })).observe(document.body);
}

Object.assign(shop, { is_sample });
paint(document.documentElement, color);
thread.on("result", (result) => (result.cart ? drawCart(result) : drawProducts(result)));
thread.on("turn", ({ action, turn }) => changesTheCart(action) && !byId("cart").open && toast(turn.lead));
thread.on("failed", ({ fault }) => toast(explained(fault)));
addEventListener("click", (event) => {
  const url = event.target.closest("a")?.href;
  if (!url) return;
  event.preventDefault();
  request("ui/open-link", { url }).catch(report);
});
open();
