// Bars, as plain elements. Each has its figures as text too.
import { el } from "../../static/dom.js";
import { number } from "./parts.js";

const DAY_MS = 24 * 3600 * 1000, MOST_COLUMNS = 60;

function sized(node, share) {
  node.style.setProperty("--share", `${100 * share || 0}%`);
  return node;
}

export const bar = (value, most) => el("span.track", { "aria-hidden": "true" }, sized(el("span.bar"), value / most));

// `whole` and its `part` are each a field of a day, with a label. A long time has several days in a column.
export function daily(days, [whole, wholeLabel], [part, partLabel] = []) {
  const [first, last] = [days[0], days.at(-1)].map(({ day }) => Date.parse(day) / DAY_MS);
  const width = Math.ceil((last - first + 1) / MOST_COLUMNS);
  const name = (day) => new Date(day * DAY_MS).toLocaleDateString(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
  const columns = Array.from({ length: Math.floor((last - first) / width) + 1 }, (_, n) => ({ day: first + n * width, all: 0, some: 0 }));
  for (const own of days) {
    const column = columns[Math.floor((Date.parse(own.day) / DAY_MS - first) / width)];
    column.all += own[whole];
    column.some += own[part] ?? 0;
  }
  const most = Math.max(...columns.map((own) => own.all));
  const drawn = ({ day, all, some }) => {
    const title = `${name(day)}: ${number(all)} ${wholeLabel}${part ? `, ${number(some)} ${partLabel}` : ""}`;
    return el("li", { title }, el("span.unseen", {}, title), sized(el("span.whole", {}, sized(el("span.part"), some / all)), all / most));
  };
  return el("figure", {},
    el("figcaption", {}, el("span.key", {}, `${wholeLabel} ${width > 1 ? `in ${width} days` : "a day"}, up to ${number(most)}`),
      part && el("span.key.part-key", {}, partLabel)),
    el("ol.columns", {}, columns.map(drawn)),
    el("div.axis", { "aria-hidden": "true" }, el("span", {}, name(first)), last > first && el("span", {}, name(last))));
}
