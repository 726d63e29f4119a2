// The conversation on screen: the thread's turns, and below them what is unsent.
import { answer, telling } from "./answers.js";
import { receipt } from "./bills.js";
import { cardsOf, untick } from "./cards.js";
import { button, byId, el, fill } from "./dom.js";
import { kept as browser, masked } from "./keeping.js";
import { changesTheCart, explained, isAtCheckout, report, shop, toast } from "./shop.js";
import { thread } from "./thread.js";
import { number, t } from "./words.js";

const [log, unsent] = [byId("log"), byId("unsent")];
const LABELS = { compare: "compareThese", check_out: "checkOut", confirm: "placeOrder", undo: "undo", add: "add", add_set: "addSet" };

function labelOf({ action, said }) {
  if (!action) return masked(said);
  if (action.type === "forget") return t("removeThis", { text: `“${action.text}”` });
  if (action.type === "ask") return action.attribute ? t("whatAbout", { name: action.attribute.toLowerCase() }) : t("tellMe");
  return t(LABELS[action.type] ?? "yourCart");
}

const saying = (text) => el("p.said", {}, el("span.unseen", {}, t("you")), el("bdi", {}, text));
const needsAReply = ({ question, products }) => Boolean(question || products.length);

// A button that changes the cart leaves the shopper where they are, and one that only points at a product is never seen.
function drawn(own) {
  if (own.action?.type === "ask" && own.action.attribute === null) return [];
  if (changesTheCart(own.action)) return needsAReply(own.turn) ? [answer(own)] : [];
  const before = thread.turns.findLast(({ action, turn }) => turn.number < own.turn.number && !changesTheCart(action));
  const isRenewed = own.action?.type === "check_out" && isAtCheckout(before?.turn); // the page asked, and not the shopper
  return isRenewed ? [answer(own)] : [saying(labelOf(own)), answer(own)];
}

function opening() {
  const isEnglish = document.documentElement.lang.startsWith("en");
  const welcome = shop.has_a_greeting ? shop.welcome : `${t("hello")} ${isEnglish ? shop.welcome : ""}`;
  return [el("p.specs", {}, t(shop.is_recorded ? "recorded" : "automated")), telling(browser.isShared && thread.id ? t("shared") : welcome)];
}

function retire(current) {
  for (const node of log.querySelectorAll(".while-current")) if (!current?.contains(node)) node.remove();
  const list = [...log.querySelectorAll(".answer:has(.card .place)")].at(-1);
  for (const node of log.querySelectorAll(".until-the-next-list")) if (!list?.contains(node)) node.remove();
}

function redraw() {
  const { turns, view } = thread;
  const shown = turns.map(drawn);
  // Turns that another client took have only their words.
  const words = turns.length || browser.isShared ? [] : view.messages.map(({ role, text }) => (role === "shopper" ? saying : telling)(text));
  const orders = view.orders.filter(({ id }) => !turns.some(({ turn }) => turn.order?.id === id));
  untick();
  fill(log, opening(), words, shown, orders.map(receipt));
  retire(thread.last && shown.at(-1).at(-1));
  drawUnsent();
  (shown.findLast((own) => own.length)?.[0] ?? log.lastChild).scrollIntoView({ block: "start" });
}

function arrive(own) {
  const { turn } = own, nodes = drawn(own);
  log.append(...nodes);
  retire(nodes.at(-1));
  if (turn.intents.includes("order")) thread.refresh().then(redrawReceipts, () => {});
  if (!nodes.length) return changesTheCart(own.action) && !byId("cart").open && toast(turn.reply);
  toast("");
  drawUnsent();
  nodes[0].scrollIntoView({ block: "start" });
  if (document.activeElement !== byId("message")) nodes.at(-1).focus({ preventScroll: true }); // the button that had it may be gone
  const count = turn.products.length || turn.nearest.length;
  const listed = `${turn.lead} ${t("shown", { count: number(count) })} ${turn.closing}`;
  return (byId("spoken").textContent = count && turn.intents.includes("search") ? listed : turn.reply);
}

function redrawReceipts() {
  for (const node of log.querySelectorAll("[data-order]")) {
    node.replaceWith(receipt(thread.view.orders.find(({ id }) => id === node.dataset.order)));
  }
}

// Each keeps its own element while its state is the same, so that no button moves under a finger.
const nodes = new WeakMap();

function unsentNode(request) {
  if (nodes.get(request)?.fault === request.fault && nodes.has(request)) return nodes.get(request).node;
  const failure = request.fault && el("p.failure", { role: "alert" }, explained(request.fault), " ",
    button("", { onclick: () => thread.retry(request) }, t("tryAgain")), " ",
    button(".quiet", { onclick: () => thread.discard(request).catch(report) }, t("discard")));
  const node = el("div.request", {}, saying(labelOf(request)), failure || el("p.waiting", {}, t("reading")));
  nodes.set(request, { node, fault: request.fault });
  return node;
}

function drawUnsent() {
  const wanted = thread.unsent.filter((own) => !own.isQuiet || (own.fault && changesTheCart(own.action))).map(unsentNode), fresh = wanted.filter((own) => !own.isConnected);
  for (const node of [...unsent.children]) if (!wanted.includes(node)) node.remove();
  unsent.append(...fresh);
  fresh.at(-1)?.scrollIntoView({ block: "end" });
}

thread.on("redraw", redraw);
thread.on("turn", arrive);
thread.on("unsent", drawUnsent);
thread.on("expired", () => toast(t("expired")));
thread.on("failed", (request) => changesTheCart(request.action) && toast(explained(request.fault)));
thread.on("step", ({ request, node }) => {
  if (["extract", "tools"].includes(node)) unsentNode(request).querySelector(".waiting").textContent = t(node);
});
thread.on("cards", ({ request, products }) => {
  const node = unsentNode(request);
  node.querySelector(".early")?.remove();
  node.append(el("div.early", { inert: true }, cardsOf({ products, nearest: [], sets: [] }, false)));
  node.scrollIntoView({ block: "start" });
});
