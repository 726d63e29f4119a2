import { el } from "../../static/dom.js";
import { read, remove } from "./api.js";
import { replayInASheet, teachInASheet } from "./lesson.js";
import {
  action, address, confirmed, counted, facts, form, hint, input, paged, panel, PROBLEMS, row, select, STAGES, submit, tag, toast, when,
} from "./parts.js";

const PAGE = 30;
const FILTERS = { "": "All", any: "Anything went wrong", disliked: "Got a thumbs-down", ...PROBLEMS };
const WAYS = { web: "the web", mcp: "MCP", ucp: "UCP" };

export async function conversationsPage(given) {
  if (given.has("turn")) return conversation(Number(given.get("turn")));
  const values = { ...Object.fromEntries(given), topic: given.getAll("topic") };
  const found = await read("conversations", values);
  const filters = form(".grid", (own) => (location.hash = address("conversations", own)),
    input("A shopper's words", "search", { type: "search", value: values.search }),
    select("Show", "problem", FILTERS, values.problem),
    input("From", "since", { type: "date", value: values.since }),
    input("To", "until", { type: "date", value: values.until }),
    row(submit("Search")));
  const next = (last) => read("conversations", { ...values, before: last.at });
  return [
    el("h1", {}, "Conversations"),
    el("div.panel", { role: "search" }, filters),
    panel(values.topic.length ? "With that request" : "The newest first", paged(found, PAGE, next, listed, "No conversation matches.")),
  ];
}

const listed = (own) => [
  el("div", {},
    el("a", { href: address("conversations", { turn: own.id }), dir: "auto" }, own.opening || "(no words)"),
    own.message !== own.opening && el("small", { dir: "auto" }, `… ${own.message}`),
    el("small", {}, [when(own.at), counted(own.turns, "turn"), STAGES[own.stage]].join(" · "))),
  row(own.problems.map((problem) => tag(PROBLEMS[problem], ".bad")), own.is_disliked && tag("Thumbs-down", ".bad")),
];

async function conversation(id) {
  const turns = await read(`conversations/${id}`);
  const erase = async () => {
    await remove(`conversations/${id}`);
    toast("The conversation is erased.");
    location.replace("#conversations");
  };
  const [{ at, details: { way } }] = turns;
  return [
    el("div.head", {}, el("h1", {}, "Conversation"),
      confirmed("Erase", "Its words and its cart go for good. Its orders stay.", erase, "Erase this conversation")),
    hint(`${when(at)}, through ${WAYS[way] ?? way}. Emails, phone numbers and addresses are masked.`),
    turns.map((own) => turn(own, own.id === id && turns.length > 1)),
  ];
}

function turn({ id, message, problem, rating, details }, isSought) {
  const product = details.products.find((own) => own.id === details.product_id);
  const cause = { turn: details.read_by !== "a button" && id, message, problem, wanted: details.wanted, product };
  return el(`article.panel${isSought ? ".sought" : ""}`, {},
    el("p.said", { dir: "auto" }, message),
    el("p.words", { dir: "auto" }, details.reply),
    el("details", {}, el("summary", {}, "Why it answered so"), workings(details, cause)),
    row(action("Teach", () => teachInASheet(cause)), cause.turn && action("Replay", () => replayInASheet(id)),
      problem && tag(PROBLEMS[problem], ".bad"), rating !== 0 && (rating > 0 ? tag("Thumbs-up") : tag("Thumbs-down", ".bad"))));
}

function workings(details, cause) {
  const ranked = (product) => el("li", {},
    el("div", {}, product.title, el("small", {}, [
      product.reasons.length && `Meets: ${product.reasons.join(", ")}`,
      product.unmet.length && `Misses: ${product.unmet.join(", ")}`,
      product.behind_because && `Behind the one above on ${product.behind_because}`,
    ].filter(Boolean).join(". "))),
    action("Teach", () => teachInASheet({ ...cause, product, kind: "featured" }), `Teach about ${product.title}`));
  return [
    facts({
      "Read by": `${details.read_by}, in ${Math.round(details.milliseconds)} ms`,
      Understood: details.preferences.join(" · "),
      "Asked about": details.unsure.join(" · "),
      Tools: details.tools.join(" → "),
      "The model failed": Object.entries(details.fallback_reasons).map((own) => own.join(": ")).join("; "),
    }),
    details.products.length > 0 && el("ol.rows", {}, details.products.map(ranked)),
  ];
}
