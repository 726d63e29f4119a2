import { el } from "../../static/dom.js";
import { read } from "./api.js";
import { lessonForm, undone } from "./lesson.js";
import { action, hint, panel, redraw, rows, toast } from "./parts.js";

export async function teachPage() {
  const { lessons, columns } = await read("lessons");
  const taught = () => {
    toast("Taught. It holds from the next message.");
    redraw();
  };
  return [
    el("h1", {}, "Teach"),
    hint("A lesson works at once, with or without a model, and outlives every import. You can also teach from a conversation, or from Insights."),
    panel("A new lesson", lessonForm({}, columns, taught)),
    panel("Taught so far", rows(lessons.map(listed), "Nothing yet.")),
  ];
}

function listed({ number, lesson, product }) {
  const name = product || `${lesson.product_id} (no longer in the catalog)`;
  const [text, more] = {
    answer: [lesson.question, lesson.product_id ? `${name}: ${lesson.answer}` : lesson.answer],
    synonym: [`“${lesson.word}” means “${lesson.means}”`, "Synonym"],
    featured: [name, "Featured"],
    hidden_product: [name, "Hidden product"],
    hidden_column: [lesson.column, "Hidden column"],
  }[lesson.kind];
  return [el("div", {}, text, el("small", {}, more)), action("Undo", () => undone(number), `Undo: ${text}`)];
}
