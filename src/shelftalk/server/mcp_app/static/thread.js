// As much of the chat's thread as its cards and cart use. Checkout is the agent's, since the shopper's yes goes to it.
import { call, request, tellTheAgent } from "./api.js";
import { t } from "./words.js";

const events = new EventTarget();
const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
let queue = Promise.resolve();

function called({ type, id: product_id, variant_id, quantity = 1, products }) {
  const thread_id = thread.id;
  if (type === "compare") return call("compare_products", { thread_id, product_ids: products.map((own) => own.id) });
  return call(type === "set_quantity" ? type : "add_to_cart", { thread_id, product_id, variant_id, quantity });
}

export const thread = {
  id: null,
  view: { preferences: [], cart: { lines: [], saved: [] }, changes: [] },
  unsent: [],
  on: (name, listener) => events.addEventListener(name, ({ detail }) => listener(detail)),

  take(result) {
    thread.id = result.thread_id;
    thread.view = { ...thread.view, ...result };
    tell("result", result);
  },

  refresh: async () => thread.take(await call("get_cart", { thread_id: thread.id })),

  send(own) {
    if (own.action.type === "check_out") return tellTheAgent(t("checkOut"));
    thread.unsent.push(own);
    tell("unsent");
    return (queue = queue.then(() => called(own.action)).then((result) => {
      thread.take(result);
      tell("turn", { action: own.action, turn: { lead: result.message } });
      request("ui/update-model-context", { structuredContent: result }).catch(() => {}); // not every host takes it
    }).catch((fault) => tell("failed", { fault })).finally(() => {
      thread.unsent.shift();
      tell("unsent");
    }));
  },
};
