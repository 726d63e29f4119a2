// Filling the store from a shop or a file. Nothing changes until the merchant has seen the report, and applies it.
import { el, fill } from "../../static/dom.js";
import { post, upload } from "./api.js";
import { action, counted, facts, field, form, hint, input, panel, redraw, row, select, submit, toast, when } from "./parts.js";

const MAIN_ROLES = ["title", "price", "id", "brand", "category", "description", "stock", "image", "url"];

export function catalogPanel({ products, shop }) {
  const report = el("div.report", { tabindex: -1 });
  const connect = ({ url }) => look({ send: (choices) => post("connect", { url, ...choices }) });
  const readFile = ({ file }) => look({
    isFile: true,
    send: (choices) => upload("import", file, { choices: JSON.stringify(choices) }),
  });

  async function look(source, choices = {}) {
    const found = await source.send(choices);
    fill(report, found.fault ? el("p.failure", {}, found.fault) : summary(found), mending(source, found, choices, look));
    report.focus();
  }

  const chooser = el("input", { name: "file", type: "file", required: true, onchange: () => fromFile.requestSubmit() });
  const fromFile = form(".drop", readFile, field("Or drop a file here", chooser, "A CSV, Excel, JSON or XML export, from any platform."));
  chooser.addEventListener("click", () => (chooser.value = "")); // so that a mended file of the same name is read
  fromFile.addEventListener("dragover", (event) => event.preventDefault());
  fromFile.addEventListener("drop", (event) => {
    event.preventDefault();
    chooser.files = event.dataTransfer.files;
    fromFile.requestSubmit();
  });
  const url = input("Your shop's address", "url", { required: true, inputmode: "url", placeholder: "https://shop.example.com" },
    "Shopify, WooCommerce or a product feed. It then stays current by itself.");
  const from = shop ? `, from ${shop.url}, last synced ${when(shop.synced_at * 1000)}` : "";
  return panel("Products",
    el("p", {}, products ? `The assistant sells ${counted(products, "product")}${from}.` : "There are no products yet."),
    shop?.error && el("p.failure", {}, `The last sync failed: ${shop.error}`),
    el("div.halves", {}, form("", connect, url, row(submit("Read the shop"))), fromFile), report);
}

function summary(found) {
  const list = (items) => items.length > 0 && el("ul", {}, items.map((own) => el("li", {}, own)));
  const reasons = Object.entries(found.skipped_by_reason).map(([reason, count]) => `${counted(count, "row")}: ${reason}`);
  const lines = list(found.skips.map(({ line, reason }) => `Line ${line}: ${reason}`));
  return [
    el("h3", {}, `Found ${counted(found.products, "product")}. Nothing has changed yet.`),
    found.removed > 0 && el("p.failure", {}, `This removes ${counted(found.removed, "product")} that the assistant sells now.`),
    ...found.notes.map((own) => el("p.failure", {}, own)),
    facts({
      "Read as": [found.format, found.encoding].filter(Boolean).join(", "),
      Variants: found.variants,
      Currency: found.currency + (found.currency_assumed ? " (assumed: the file does not say)" : ""),
      "For example": list(found.examples.map(([title, price]) => `${title}, ${price}`)),
      Skipped: found.skipped > 0 && [list(reasons), lines && el("details", {}, el("summary", {}, "Which rows"), lines)],
    }),
  ];
}

function mending(source, found, choices, look) {
  const { shown = [], held_back: held = [], columns = choices.columns ?? {} } = found;
  const box = (name) => el("label.check", {}, el("input", { type: "checkbox", name: "shown", value: name, checked: shown.includes(name) }), name);
  const chosen = (node) => {
    const values = new FormData(node), ticked = values.getAll("shown");
    const moved = (earlier = [], now, back) => [...earlier.filter((own) => !back.includes(own)), ...now];
    const [hide, show] = [shown.filter((own) => !ticked.includes(own)), held.filter((own) => ticked.includes(own))];
    const roles = found.roles.map((role) => [role, values.get(`role ${role}`)]).filter(([role, own]) => own && own !== columns[role]);
    const plain = ["currency", "decimal", "price_scale", "encoding"].map((name) => [name, values.get(name)]).filter(([, own]) => own);
    const mapped = source.isFile && { columns: { ...choices.columns, ...Object.fromEntries(roles) } };
    return { hide: moved(choices.hide, hide, show), show: moved(choices.show, show, hide), ...Object.fromEntries(plain), ...mapped };
  };
  const apply = async () => {
    const done = await source.send({ ...chosen(node), apply: true });
    toast(`The assistant now sells ${counted(done.products, "product")}.`);
    redraw();
  };
  const again = () => look(source, chosen(node));
  // A change is read again before it can be applied, so what is applied is what the report showed.
  const go = submit(found.fault ? "Read it again" : "Use these products");
  let isChanged = Boolean(found.fault);
  const node = form("", () => (isChanged ? again() : apply()),
    shown.length + held.length > 0 && el("fieldset", {}, el("legend", {}, "Columns that shoppers will see"), [...shown, ...held].map(box)),
    source.isFile && mapping(found, columns, choices),
    row(go, action("Discard", () => fill(node.parentNode))));
  node.addEventListener("input", () => ([isChanged, go.textContent] = [true, "Read it again"]));
  return node;
}

function mapping({ fault, headers, roles }, columns, choices) {
  const options = Object.fromEntries([["", "Find it by its name"], ...headers.map((own) => [own, own])]);
  const shown = roles.filter((role) => MAIN_ROLES.includes(role) || columns[role]);
  return el("details", { open: Boolean(fault) }, el("summary", {}, "Mend how the file is read"),
    hint("Choose the column for anything that was misread."),
    el("div.grid", {},
      shown.map((role) => select(`The ${role.replaceAll("_", " ")} column`, `role ${role}`, options, columns[role])),
      input("Currency", "currency", { value: choices.currency, placeholder: "EUR", maxlength: 3 }),
      select("Decimals", "decimal", { "": "As the prices show", point: "1,234.50", comma: "1.234,50" }, choices.decimal),
      input("Multiply prices by", "price_scale", { value: choices.price_scale, placeholder: "1" }),
      input("Encoding", "encoding", { value: choices.encoding, placeholder: "utf-8" })));
}
