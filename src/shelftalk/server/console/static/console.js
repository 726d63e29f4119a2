// Draws the page that the address names, as in "#conversations?problem=sold_out".
import { byId, el, fill } from "../../static/dom.js";
import { read, signOut } from "./api.js";
import { conversationsPage } from "./conversations.js";
import { insightsPage } from "./insights.js";
import { ordersPage } from "./orders.js";
import { action, row } from "./parts.js";
import { setupPage } from "./setup.js";
import { teachPage } from "./teach.js";

const PAGES = { setup: setupPage, conversations: conversationsPage, insights: insightsPage, teach: teachPage, orders: ordersPage };
let latest;

async function draw() {
  const [name, search] = location.hash.slice(1).split("?");
  const own = (latest = {});
  try {
    if (!Object.hasOwn(PAGES, name)) return location.replace((await read("setup")).products ? "#insights" : "#setup");
    const content = await PAGES[name](new URLSearchParams(search));
    if (own === latest) fill(byId("page"), ...content);
  } catch ({ message }) {
    if (own === latest) fill(byId("page"), el("p.failure", { role: "alert" }, message), row(action("Try again", draw)));
  }
  if (own !== latest) return;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  document.title = `${document.querySelector("h1")?.textContent ?? "Console"} · shelftalk`;
  if (!byId("sheet").open) byId("page").focus({ preventScroll: true });
}

addEventListener("hashchange", async () => {
  byId("sheet").close();
  await draw();
  scrollTo(0, 0);
  document.querySelector(".sought")?.scrollIntoView({ block: "center" });
});
addEventListener("redraw", draw);
byId("sign-out").addEventListener("click", () => signOut().finally(() => location.reload()));
draw();
