// The shop's own cart, changed from the shop's page. The chat's lines are put in beside whatever else is there.
const KEY = "shelftalk:in-the-cart";
let remembered = {};
let isNewPage = true;

const plain = (text) => new DOMParser().parseFromString(text, "text/html").body.textContent;

async function call(url, body, headers = {}) {
  const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(url, { ...sent, cache: "no-store", headers: { "content-type": "application/json", ...headers } });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.description ?? answer.message ?? "");
  return [answer, response.headers];
}

function shopify() {
  const root = window.Shopify?.routes?.root ?? "/";
  return {
    async find(id) {
      const [{ items }] = await call(`${root}cart.js`);
      return items.find((own) => `${own.variant_id}` === id && !own.selling_plan_allocation && !Object.keys(own.properties ?? {}).length);
    },
    add: (id, quantity) => call(`${root}cart/add.js`, { items: [{ id: Number(id), quantity }] }),
    set: ({ key }, quantity) => call(`${root}cart/change.js`, { id: key, quantity }),
    announce: () => document.dispatchEvent(new CustomEvent("cart:refresh", { bubbles: true })),
  };
}

function woocommerce(api) {
  const cart = `${api}/wc/store/v1/cart`;
  const headers = {};
  const parts = (id) => [Number(id.split("?")[0]), [...new URLSearchParams(id.split("?")[1])]]; // "24?pa_size=large"
  return {
    async find(id, options) {
      const [{ items }, given] = await call(cart);
      headers.nonce = given.get("nonce");
      const [variation, open] = parts(id);
      return items.find((own) => own.id === variation && (!open.length || own.variation.every(({ value }) => options.includes(plain(value)))));
    },
    add(id, quantity) {
      const [variation, open] = parts(id);
      return call(`${cart}/add-item`, { id: variation, quantity, variation: open.map(([attribute, value]) => ({ attribute, value })) }, headers);
    },
    set: ({ key }, quantity) => call(`${cart}/${quantity ? "update" : "remove"}-item`, { key, quantity }, headers),
    announce() {
      document.body.dispatchEvent(new CustomEvent("wc-blocks_added_to_cart", { bubbles: true, detail: {} }));
      window.jQuery?.(document.body).trigger("wc_fragment_refresh");
    },
  };
}

function stored(change) {
  remembered = change ?? remembered;
  try {
    if (change) localStorage.setItem(KEY, JSON.stringify(change));
    return JSON.parse(localStorage.getItem(KEY)) ?? remembered;
  } catch {
    return remembered; // storage is blocked, so it lasts as long as the page
  }
}

// It remembers how many of each it put there, so that saying the same twice adds nothing, and the rest stays.
export async function mirror({ shop, chat, lines, isCheckout }) {
  const cart = shop.platform === "shopify" ? shopify() : woocommerce(shop.api);
  const put = stored().chat === chat ? stored().put : {};
  const wanted = Object.fromEntries(lines.map((line) => [line.variant_id, [line.quantity, Object.values(line.options)]]));
  const news = { gone: [], refusals: [], lacksOne: false };
  const refused = (error) => news.refusals.push(plain(error.message));
  for (const id of new Set([...Object.keys(put), ...Object.keys(wanted)])) {
    const { count = 0, options = wanted[id][1], begun } = put[id] ?? {};
    const quantity = wanted[id]?.[0] ?? 0;
    const isUnchanged = quantity === count && !begun;
    if (isUnchanged && !(quantity && (isCheckout || isNewPage))) continue;
    try {
      const item = await cart.find(id, options);
      const there = item?.quantity ?? 0;
      if (isUnchanged) {
        if (!there) news.gone.push(id); // paid for, or removed at the shop
        continue;
      }
      const before = begun?.target === there ? begun.quantity : count; // the shopper left the page in mid-change
      const target = Math.max(there - before, 0) + quantity;
      stored({ chat, put: Object.assign(put, { [id]: { count: before, options, begun: { target, quantity } } }) });
      if (target !== there) await (item ? cart.set(item, target).catch(refused) : cart.add(id, target));
      stored({ chat, put: Object.assign(put, { [id]: { count: quantity, options } }) });
      cart.announce();
    } catch (error) {
      refused(error);
      news.lacksOne = true;
    }
  }
  isNewPage = false;
  if (isCheckout && !news.lacksOne && !news.gone.length) location.assign(shop.checkout_page);
  return news;
}
