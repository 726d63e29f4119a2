// The conversation: what is sent, in what order, and where each answer goes.
import { answer, receipt } from "./answers.js";
import * as api from "./api.js";
import { showCart } from "./cart.js";
import { paint } from "./colour.js";
import { button, byId, el, headed } from "./dom.js";
import { pick } from "./picker.js";
import { Transcript } from "./transcript.js";

const STEPS = { extract: "Looking through the store…", tools: "Writing…" };
const MOST_COMPARED = 5;
const isFramed = window.parent !== window;
const given = new URLSearchParams(isFramed ? location.search : "");
const transcript = new Transcript(new URLSearchParams(location.hash.slice(1)).get("thread"));
const [log, input] = [byId("log"), byId("message")];
const ticked = new Map();
let standing = { preferences: [], cart: { lines: [], saved: [], subtotal: 0 } };
let queue = Promise.resolve();
let turnsTaken = 0;
let toastTimer;

const idsOf = (card) => ({ id: card.id, variant_id: card.variant_id });
const enqueue = (work) => (queue = queue.then(work).catch(report));

const shop = {
  currency: "USD",
  say(message) {
    const seen = standing.summary_id || "none"; // so that a yes cannot order what another tab put in the cart
    takeTurn(message, (thread, onStep) => api.say(thread, message, seen, onStep));
  },
  perform: (said, action) => takeTurn(said, (thread) => api.act(thread, action)),
  checkOut: () => shop.perform("Check out", { type: "check_out" }),
  // Embedded in a connected shop, the page's own cart follows this one, and the checkout is that cart's.
  isInItsPage: () => isFramed && given.get("origin") === shop.page_cart?.origin,
  fillPageCart(isCheckout) {
    if (!shop.isInItsPage() || !transcript.thread) return;
    const cart = { shop: shop.page_cart, chat: transcript.thread.slice(0, 6), lines: standing.cart.lines, isCheckout };
    parent.postMessage({ type: "shelftalk:cart", ...cart }, shop.page_cart.origin);
  },
  rate(turn, rating) {
    turn.rating = rating;
    transcript.save();
    enqueue(() => api.rate(turn.thread_id, turn.number, rating));
  },
  confirm(summary_id) {
    retire();
    shop.perform("Place the order", { type: "confirm", summary_id });
  },
  add(card) {
    const add = (variant_id) => shop.changeCart({ type: "add", id: card.id, variant_id });
    if (!Object.keys(card.options).length) return add(card.variant_id);
    return enqueue(async () => pick(await api.readProduct(card.id), card, standing.preferences, shop, (own) => add(own.id)));
  },
  // It leaves the shopper where they are in the list, unless the answer needs one of theirs.
  changeCart: (action) => enqueue(async () => {
    const turn = await onThread((thread) => api.act(thread, action));
    if (byId("cart").open) showCart(turn.cart, turn.lead.replace(turn.question?.text ?? "", ""), shop);
    else if (turn.question || turn.products.length) return arrive(turn);
    else toast(turn.reply);
    stand(turn, turn.question ? [] : turn.suggestions);
    return retire();
  }),
  tick(card, box) {
    if (box.checked && ticked.size >= MOST_COMPARED) toast(`You can compare up to ${MOST_COMPARED}.`);
    box.checked &&= ticked.size < MOST_COMPARED;
    if (box.checked) ticked.set(box, card);
    else ticked.delete(box);
    byId("compare").hidden = ticked.size < 2;
    byId("compare").textContent = `Compare ${ticked.size} products`;
  },
};

async function onThread(request) {
  const isNew = !transcript.thread;
  if (isNew) {
    [transcript.thread, turnsTaken] = [await api.newThread(), 0];
    transcript.save();
  }
  try {
    const turn = await request(transcript.thread);
    turnsTaken += 1;
    return turn;
  } catch (error) {
    if (isNew || error.status !== 404) throw error;
    transcript.clear();
    toast("Your last conversation had expired, so this is a new one.");
    return onThread(request);
  }
}

function takeTurn(said, request) {
  const bubble = log.appendChild(saying(said));
  bubble.scrollIntoView({ block: "end" });
  return enqueue(async () => {
    byId("toast").hidden = true;
    const waiting = el("p.waiting", {}, "Reading…");
    log.append(bubble, waiting);
    waiting.scrollIntoView({ block: "end" });
    try {
      const turn = await onThread((thread) => request(thread, (step) => { waiting.textContent = STEPS[step] ?? waiting.textContent; }));
      transcript.add({ said: said.replace(/\d(?:[ -]?\d){12,18}/g, "[number removed]").replace(/\S+@\S+\.\w+/g, "[email]") });
      waiting.remove();
      arrive(turn, bubble);
    } catch (error) {
      const again = () => enqueue(async () => {
        const view = transcript.thread && await api.readThread(transcript.thread);
        failure.remove();
        if (view?.turns > turnsTaken) return catchUp(view); // only the answer was lost, so it is not sent twice
        bubble.remove();
        takeTurn(said, request);
      });
      const failure = el("p.failure", { role: "alert" }, explained(error), " ", button(".while-current", { onclick: again }, "Try again"));
      waiting.replaceWith(failure);
      failure.scrollIntoView({ block: "end" });
    }
  });
}

function catchUp(view) {
  turnsTaken = view.turns;
  log.appendChild(telling(view.messages.at(-1).text)).scrollIntoView({ block: "start" });
  stand(view);
}

const saying = (text) => el("p.said", {}, el("span.unseen", {}, "You: "), text);
const telling = (text) => el("div.answer", {}, el("p.words", {}, text));
const explained = (error) => (error instanceof api.Refused ? error.message : "I couldn't reach the store. Check your connection.");
const retire = () => log.querySelectorAll(".while-current").forEach((own) => own.remove());

function report(error) {
  if (byId("cart").open) showCart(standing.cart, explained(error), shop);
  else toast(explained(error));
}

function arrive(turn, top) {
  for (const card of [...turn.products, ...turn.nearest]) card.color = card.attributes.Color;
  const drawn = answer(turn, shop);
  retire();
  log.append(drawn);
  transcript.add({ turn });
  stand(turn, turn.awaiting_confirmation ? [] : turn.suggestions);
  (top ?? drawn).scrollIntoView({ block: "start" });
  if (document.activeElement !== input) drawn.focus({ preventScroll: true }); // the button that had it may be gone
  const count = turn.products.length || turn.nearest.length;
  byId("spoken").textContent = count && turn.intents.includes("search") ? `${turn.lead} ${count} shown. ${turn.closing}` : turn.reply;
}

function stand(state, suggestions = []) {
  standing = state;
  shop.fillPageCart(false);
  const removable = ({ text, hard }) => el("li", {}, button(hard ? ".chip" : ".chip.wish",
    { "aria-label": `Remove ${text}`, onclick: () => shop.perform(`Remove “${text}”`, { type: "forget", text }) },
    text, el("span", { "aria-hidden": "true" }, "×")));
  byId("chips").replaceChildren(...state.preferences.map(removable));
  byId("wanted").hidden = !state.preferences.length;
  byId("suggestions").replaceChildren(...suggestions.map((text) => el("li", {}, button(".suggestion", { onclick: () => shop.say(text) }, text))));
  // The question ends the answer, and a long list would leave it out of sight of its own options.
  const asked = suggestions.length && (state.products?.length || state.nearest?.length) && state.question?.text;
  Object.assign(byId("asked"), { textContent: asked || "", hidden: !asked });
  byId("count").textContent = state.cart.lines.reduce((sum, line) => sum + line.quantity, 0);
}

function toast(text) {
  Object.assign(byId("toast"), { textContent: text, hidden: false });
  byId("spoken").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => { byId("toast").hidden = true; }, 6000);
}

async function open() {
  Object.assign(shop, await api.readStore());
  document.title = byId("name").textContent = given.get("name") || shop.name;
  paint(document.documentElement, given.get("color") || shop.color);
  const view = transcript.thread && await api.readThread(transcript.thread).catch((error) => {
    if (error.status !== 404) throw error;
    transcript.clear();
  });
  ticked.clear();
  byId("compare").hidden = true;
  const opening = transcript.isShared && view ? "Another assistant sent you here, and it can read this conversation." : `${shop.has_a_greeting ? "" : "Hello! "}${shop.welcome}`;
  const notice = el("p.specs", {}, shop.is_recorded ? "This is an automated assistant, and the shop can read this chat." : "This is an automated assistant.");
  log.replaceChildren(notice, telling(opening), ...transcript.entries.map(({ said, turn }) => (turn ? answer(turn, shop) : saying(said))));
  if (!view) return stand({ preferences: [], cart: { lines: [], saved: [], subtotal: 0 } }, shop.suggestions);
  const last = transcript.entries.at(-1)?.turn;
  const isCurrent = last?.reply === view.messages.at(-1)?.text;
  log.querySelectorAll(".while-current").forEach((own) => {
    if (!(isCurrent && (view.awaiting_confirmation || last?.checkout_url) && log.lastChild.contains(own))) own.remove();
  });
  stand({ ...(isCurrent && last), ...view, summary_id: isCurrent && last?.summary_id }, isCurrent && last && !last.awaiting_confirmation ? last.suggestions : view.cart.lines.length && !isCurrent ? ["check out"] : []);
  turnsTaken = view.turns;
  log.append(...view.orders.filter(({ id }) => !transcript.entries.some(({ turn }) => turn?.order?.id === id)).map(receipt));
  if (!last && transcript.isShared && view.cart.lines.length) showCart(view.cart, view.changes.join(" "), shop);
  return log.lastChild.scrollIntoView({ block: "start" });
}

function restart() {
  const dialog = byId("sheet");
  const erase = () => enqueue(async () => {
    dialog.close();
    await api.deleteThread(transcript.thread).catch((error) => { if (error.status !== 404) throw error; });
    transcript.clear();
    await open();
    input.focus();
  });
  if (!transcript.thread) return input.focus();
  return headed(dialog, "Start a new chat?",
    el("p", {}, "This conversation and its cart will be deleted. Any order that you placed stands."),
    el("div.choices", {}, button(".primary", { onclick: erase }, "Delete and start over"), button("", { onclick: () => dialog.close() }, "Keep it")));
}

byId("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  if (input.value.trim()) shop.say(input.value.trim());
  input.value = "";
});
byId("compare").addEventListener("click", () => {
  shop.perform("Compare these", { type: "compare", products: [...ticked.values()].map(idsOf) });
  for (const [box, card] of ticked) shop.tick(card, Object.assign(box, { checked: false }));
});
byId("open-cart").addEventListener("click", () => enqueue(async () => {
  const view = transcript.thread && await api.readThread(transcript.thread).catch(() => null);
  showCart((view || standing).cart, view?.changes?.join(" ") ?? "", shop);
}));
byId("restart").addEventListener("click", restart);
for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    const box = dialog.getBoundingClientRect();
    if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) dialog.close();
  });
}
addEventListener("storage", ({ key }) => key === transcript.key && enqueue(() => { // another tab took a turn
  transcript.load();
  return open();
}));
addEventListener("hashchange", () => location.reload());
if (isFramed) {
  const leave = () => parent.postMessage("shelftalk:close", "*");
  Object.assign(byId("leave"), { hidden: false, onclick: leave });
  addEventListener("keydown", (event) => event.key === "Escape" && !document.querySelector("dialog[open]") && leave());
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data === "shelftalk:open") input.focus();
    if (source !== parent || data?.type !== "shelftalk:filled") return;
    if (data.refusals.length) toast(`The shop's cart could not be changed. ${data.refusals.join(" ")}`);
    for (const { id, variant_id } of standing.cart.lines.filter((line) => data.gone.includes(line.variant_id))) {
      shop.changeCart({ type: "set_quantity", id, variant_id, quantity: 0 });
    }
  });
}
if (matchMedia("(pointer: fine)").matches) input.focus();
enqueue(open);
