import { el } from "../../static/dom.js";
import { query, read } from "./api.js";
import { teachInASheet } from "./lesson.js";
import { action, address, counted, download, facts, form, hint, input, number, panel, PROBLEMS, row, rows, STAGES, submit } from "./parts.js";
import { bar, daily } from "./plots.js";

const FIRST_GROUPS = 6;

export async function insightsPage(given) {
  const period = { since: given.get("since"), until: given.get("until") };
  const found = await read("insights", period);
  const dates = form(".row.dates", (own) => (location.hash = address("insights", own)),
    input("From", "since", { type: "date", value: period.since }),
    input("To", "until", { type: "date", value: period.until }),
    submit("Show"), download(`insights.csv?${query(period)}`, "Export"));
  const head = el("div.head", {}, el("h1", {}, "Insights"), dates);
  if (!found.turns) return [head, panel("Nothing yet", hint("No conversation has been recorded in that time."))];
  const missed = Object.entries(found.missed).filter(([, groups]) => groups.length);
  return [
    head,
    figures(found, period),
    el("div.halves", {},
      panel("Day by day", daily(found.days, ["turns", "turns"], ["problems", "with a problem"])),
      funnel(found),
      missed.map(([problem, groups]) => requests(problem, groups, period)),
      model(found)),
  ];
}

function figures({ conversations, turns, turns_with_a_problem: problems, funnel: reached, disliked }, period) {
  const figure = (value, text, problem) => el("a.panel", { href: address("conversations", { ...period, problem }) }, el("b", {}, value), text);
  return el("div.figures", {},
    figure(number(conversations), "conversations"),
    figure(share(reached.checked_out, conversations), "went to checkout"),
    figure(share(problems, turns), "of turns had a problem", "any"),
    figure(number(disliked), "thumbs-down", "disliked"));
}

const share = (part, whole) => `${whole ? Math.round(100 * part / whole) : 0}%`;

function funnel({ funnel: reached, conversations }) {
  const stage = ([name, count]) => el("li", {}, el("span", {}, STAGES[name]), bar(count, conversations), el("b", {}, number(count)));
  return panel("From conversation to checkout", el("ol.funnel", {}, Object.entries(reached).map(stage)));
}

function requests(problem, groups, period) {
  const listed = ({ text, conversations, topics, turn, message, product_id: id, product: title }) => [
    el("div", {},
      el("a", { href: address("conversations", { ...period, problem, topic: topics }), dir: "auto" }, text),
      el("small", {}, [counted(conversations, "conversation"), title].filter(Boolean).join(" · ")),
      bar(conversations, groups[0].conversations)),
    action("Teach", () => teachInASheet({ turn, message, problem, wanted: text, product: id && { id, title } }), `Teach: ${text}`),
  ];
  const rest = groups.slice(FIRST_GROUPS);
  return panel(PROBLEMS[problem], rows(groups.slice(0, FIRST_GROUPS).map(listed)),
    rest.length > 0 && el("details", {}, el("summary", {}, `${rest.length} more`), rows(rest.map(listed))));
}

function model({ model: use, days, turns }) {
  if (!use.calls && !use.fallbacks) return panel("Model", hint("No model was called: rules answered every turn."));
  return panel("Model", daily(days, ["tokens", "tokens"]), facts({
    Calls: number(use.calls),
    Tokens: `${number(use.input_tokens)} in, ${number(use.output_tokens)} out`,
    Cost: use.cost === null ? row(el("a", { href: "#setup" }, "Give its prices in Set up")) : Number(use.cost).toFixed(2),
    Fallbacks: `${counted(use.fallbacks, "turn")} (${share(use.fallbacks, turns)}) fell back to rules`,
  }));
}
