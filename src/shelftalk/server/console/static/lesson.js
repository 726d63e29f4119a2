// Teaching one thing, and seeing what it does to the message that failed.
import { byId, el, fill, headed } from "../../static/dom.js";
import { post, read, remove } from "./api.js";
import { action, field, form, hint, input, redraw, row, select, submit, toast } from "./parts.js";

const KINDS = {
  answer: "Answer a question",
  synonym: "Add a synonym",
  featured: "Feature a product",
  hidden_product: "Hide a product",
  hidden_column: "Hide a column",
};
const SEARCH_AFTER_MS = 200;

// A `cause` may have the `turn` that failed, its `message` and `problem`, what was `wanted`, and a `product`.
export function lessonForm(cause, columns, onTaught) {
  const isAWord = cause.wanted && ["not_sold", "sold_out", "over_budget"].includes(cause.problem);
  const fields = el("div.stack");
  const kinds = select("What to teach", "kind", KINDS, cause.kind ?? (isAWord ? "synonym" : "answer"));
  const show = () => fill(fields, fieldsOf(kinds.control.value, cause, columns));
  kinds.addEventListener("change", show);
  show();
  return form("", async (lesson) => onTaught(await post("lessons", lesson)), kinds, fields, row(submit("Teach it")));
}

function fieldsOf(kind, { message, wanted, product }, columns) {
  const words = (label, name, value, help) => input(label, name, { value: value?.slice(0, 300), required: true, maxlength: 300 }, help);
  switch (kind) {
    case "answer":
      return [
        words("When a shopper asks", "question", message, "Keep it short: a message must have these words. Shoppers see it too."),
        field("Answer", el("textarea", { name: "answer", rows: 3, required: true, maxlength: 1200 }), "Shoppers get your own words."),
        productChooser(product, "The whole shop"),
      ];
    case "synonym":
      return [words("When a shopper says", "word", wanted), words("They mean", "means", "", "What your catalog calls it.")];
    case "hidden_column":
      if (!columns.length) return [hint("Shoppers see no column that can be hidden.")];
      return [select("Column", "column", Object.fromEntries(columns.map((own) => [own, own])))];
    case "featured":
      return [productChooser(product), hint("It is marked, and comes first only among products that fit equally well.")];
    default:
      return [productChooser(product), hint("No shopper sees it, whatever is imported later.")];
  }
}

function productChooser(product, none) {
  const choices = el("select", { name: "product_id", required: !none });
  const offer = (found) => fill(choices, [...found, ...(none ? [["", none]] : [])].map(([value, title]) => el("option", { value }, title)));
  const search = el("input", { type: "search", placeholder: "Its name or SKU" });
  let waiting;
  search.addEventListener("input", () => {
    clearTimeout(waiting);
    waiting = setTimeout(async () => {
      const words = search.value, found = words.trim() ? await read("products", { search: words }).catch(() => []) : [];
      if (words === search.value) offer(found);
    }, SEARCH_AFTER_MS);
  });
  offer(product ? [[product.id, product.title]] : []);
  return el("div.halves", {}, field("Find a product", search), field("It is for", choices));
}

export async function teachInASheet(cause) {
  const sheet = byId("sheet"), { columns } = await read("lessons");
  headed(sheet, "Teach", lessonForm(cause, columns, async (number) => {
    const done = action("Done", () => sheet.close());
    const undo = action("Undo", () => undone(number).then(() => teachInASheet(cause)));
    headed(sheet, "Taught", cause.turn ? await replayed(cause.turn) : hint("It holds from the next message."), row(done, undo));
    done.focus();
  }));
}

export async function undone(number) {
  await remove(`lessons/${number}`);
  toast("Undone.");
  redraw();
}

export const replayInASheet = async (turn) => headed(byId("sheet"), "Replay", await replayed(turn));

async function replayed(turn) {
  try {
    const { reply } = await post(`replays/${turn}`);
    return el("div.stack", {}, el("h3", {}, "That shopper would now be told"), el("blockquote.words", { dir: "auto" }, reply));
  } catch ({ message }) {
    return el("p.failure", {}, message);
  }
}
