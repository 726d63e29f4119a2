import { el, fill } from "../../static/dom.js";
import { post, read, upload } from "./api.js";
import { catalogPanel } from "./catalog.js";
import { action, counted, field, form, hint, input, panel, redraw, row, submit, toast } from "./parts.js";

export async function setupPage() {
  const setup = await read("setup");
  const frame = el("iframe", { title: "Your assistant", src: "../", loading: "lazy" });
  const line = el("textarea", { readonly: true, rows: 3 });
  const showLine = (details) => (line.value = embedLine(setup.public_url, details));
  showLine(setup.details);
  const saved = (details) => {
    showLine(details);
    frame.contentWindow?.location.reload();
  };
  return [
    el("h1", {}, "Set up"),
    catalogPanel(setup),
    policiesPanel(setup),
    detailsPanel(setup.details, saved),
    modelPanel(setup),
    panel("Try it", setup.products ? frame : hint("Add your products first.")),
    panel("Put it on your shop",
      field("The embed line", line, "Paste it into your theme, before </body>. It works on a connected shop, and on the website given above."),
      row(action("Copy", async () => {
        line.select();
        await navigator.clipboard?.writeText(line.value);
        toast(navigator.clipboard ? "Copied." : "It is selected: copy it with your keyboard.");
      }))),
  ];
}

function embedLine(publicUrl, { name, color }) {
  const src = publicUrl ? `${publicUrl.replace(/\/$/, "")}/embed.js` : new URL("../embed.js", location).href;
  return el("script", { src, "data-name": name || null, "data-color": color, defer: true }).outerHTML.replace(' class=""', "").replace('defer=""', "defer");
}

function policiesPanel({ policies }) {
  const keep = async (file) => {
    const count = await upload("policies", file);
    toast(count ? `The assistant answers from ${counted(count, "passage")}.` : "The policies are removed.");
  };
  const text = el("textarea", { name: "text", rows: 7, placeholder: "# Returns\nSend anything back within 30 days." }, policies);
  const chooser = el("input", { name: "file", type: "file", onchange: () => fromFile.requestSubmit() });
  const fromFile = form("", ({ file }) => keep(file).then(redraw), field("Or replace them with a file", chooser));
  return panel("Policies",
    form("", (values) => keep(new File([values.text.trim()], "policies.md")),
      field("Shipping, returns and the rest", text, "Start each subject with a # heading."), row(submit("Save policies"))),
    fromFile);
}

function detailsPanel(details, onSaved) {
  const own = (label, name, attributes, help) => input(label, name, { value: details[name], maxlength: 300, ...attributes }, help);
  const amount = { type: "number", min: 0, step: "any", required: true };
  const save = async (values) => {
    await post("details", values);
    onSaved(values);
    toast("Saved.");
  };
  return panel("Your shop", form("", save,
    el("div.grid", {},
      own("Name", "name"),
      own("Colour", "color", { type: "color", value: (details.color ?? "#0b6b5d").replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3") }),
      own("Greeting", "greeting", {}, "The chat's first words."),
      own("Contact", "contact", {}, "For a shopper who asks for a person."),
      own("Website", "website", { type: "url", placeholder: "https://shop.example.com" }, "Its pages may show the chat.")),
    el("details", {}, el("summary", {}, "Unpaid orders, and the model's prices"), el("div.grid", {},
      own("Hours that an unpaid order holds stock", "hold_hours", amount, "0 is for ever."),
      own("Units that one visitor can hold", "most_held", { ...amount, step: 1 }, "0 is any number."),
      own("Price of a million input tokens", "input_price", amount),
      own("Price of a million output tokens", "output_price", amount))),
    row(submit("Save details"))));
}

function modelPanel({ model }) {
  const verdict = el("div", { role: "status" });
  const check = async () => {
    const fault = await post("model-check");
    fill(verdict, el(fault ? "p.failure" : "p.good", {}, fault || "The model answers."));
  };
  if (model === "none") {
    return panel("Model", el("p", {}, "No model is set, so rules answer."),
      hint("For freer conversation, start the server with --model and that provider's key."));
  }
  return panel("Model", el("p", {}, `${model} leads. When it fails, rules answer.`), row(action("See whether it answers", check)), verdict);
}
