import { el, money, optionsOf } from "../../static/dom.js";
import { post, read, remove } from "./api.js";
import { action, address, confirmed, download, hint, paged, panel, redraw, row, rows, tag, toast, when } from "./parts.js";

const PAGE = 50;
const STATUSES = { placed: ["Unpaid", ".bad"], paid: ["Paid"], lapsed: ["Lapsed: it holds no stock"], cancelled: ["Cancelled"] };

export async function ordersPage() {
  const { orders, messages, webhook_fault: fault } = await read("orders");
  const next = async (last) => (await read("orders", { before: last.id })).orders;
  return [
    el("div.head", {}, el("h1", {}, "Orders"), download("orders.csv", "Export")),
    fault && el("p.failure", { role: "alert" }, fault),
    panel("Messages for a person", rows(messages.map(message), "No shopper has left one.")),
    panel("Orders placed in the chat", paged(orders, PAGE, next, order, "None yet."),
      hint("A connected shop takes its orders at its own checkout, so they are not here.")),
  ];
}

const itsConversation = (turn) => turn && el("a.button", { href: address("conversations", { turn }) }, "Its conversation");

function order({ id, status, placed_at: at, lines, total, currency, conversation }) {
  const mark = (to) => async () => {
    await post(`orders/${id}/${to}`);
    toast(`Order ${id} is ${to}.`);
    redraw();
  };
  const named = (line) => el("small", {}, [`${line.quantity} × ${line.title}`, optionsOf(line)].filter(Boolean).join(" · "));
  return [
    el("div", {}, row(el("b", {}, `Order ${id}, ${money(total, currency)}`), tag(...STATUSES[status])), el("small", {}, when(at)), lines.map(named)),
    row(itsConversation(conversation),
      ["placed", "lapsed"].includes(status) && action("Mark as paid", mark("paid"), `Mark as paid: order ${id}`),
      status !== "cancelled" && confirmed("Cancel order", "Any stock that it holds goes back on sale. No money is refunded from here.",
        mark("cancelled"), `Cancel order ${id}`)),
  ];
}

function message({ id, left_at: at, text, reply_to: to, conversation }) {
  const answer = to.includes("@") ? el("a", { href: `mailto:${encodeURIComponent(to).replace("%40", "@")}` }, to) : to;
  return [
    el("div", {}, el("p.words", { dir: "auto" }, text), el("small", {}, `${when(at)} · Reply to `, answer)),
    row(itsConversation(conversation),
      confirmed("Remove", "The message and its address go for good.", () => remove(`messages/${id}`).then(redraw), "Remove this message")),
  ];
}
