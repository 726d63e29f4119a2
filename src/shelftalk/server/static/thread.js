// The conversation as the server has it, and the requests on their way there. It draws nothing.
import * as api from "./api.js";
import { kept, masked } from "./keeping.js";

const NOTHING = { turns: 0, messages: [], preferences: [], cart: { lines: [], saved: [], subtotal: 0 }, orders: [], changes: [] };
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

// It tells of a "redraw" of everything, a new "turn", a change to what is "unsent", that one "failed",
// a turn's "step" or its early "cards", and that it has "expired".
class Thread extends EventTarget {
  id = kept.read().thread;
  view = NOTHING;
  turns = [];
  unsent = kept.read().unsent;
  #queue = Promise.resolve();

  // The newest, unless another client has taken a turn since.
  get last() {
    const { turn } = this.turns.at(-1) ?? {};
    return turn?.number === this.view.turns ? turn : undefined;
  }

  on = (name, listener) => this.addEventListener(name, ({ detail }) => listener(detail));
  #tell = (name, detail) => this.dispatchEvent(new CustomEvent(name, { detail }));

  #inOrder(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  // After a reload, what was on its way is sent again. Its key makes that safe.
  async open() {
    await this.sync();
    for (const request of this.unsent.filter((own) => !own.fault)) this.#deliver(request);
  }

  sync = () => this.#inOrder(() => this.#read());

  async #read() {
    const found = this.id && await api.readTranscript(this.id).catch((error) => {
      if (error.status !== 404) throw error;
    });
    if (this.id && !found) this.#start(null);
    ({ view: this.view, turns: this.turns } = found || { view: NOTHING, turns: [] });
    this.unsent = this.unsent.filter(({ key }) => !this.turns.some((own) => own.key === key));
    this.#tell("redraw");
  }

  // Prices, stock and orders as they are now. It waits for no request, and yields to any that ends first.
  async refresh() {
    const view = this.id && await api.readThread(this.id);
    if (view?.turns === this.view.turns) this.view = view;
  }

  // A request has `said` or an `action`. One that `isQuiet` stays out of the conversation, unless its answer needs a reply.
  send(request) {
    // Pressing the same button after a failure is a retry, since only the answer may have been lost.
    const isRetry = (own) => own.fault && own.action && JSON.stringify(own.action) === JSON.stringify(request.action);
    const own = this.unsent.find(isRetry) ?? { ...request, key: newKey() };
    return own.fault ? this.retry(own) : this.#deliver(own);
  }

  retry(request) {
    return request.fault ? this.#deliver(Object.assign(request, { fault: null })) : Promise.resolve();
  }

  discard(request) {
    this.#note(this.unsent.filter((own) => own !== request));
    return this.catchUp(); // it may have arrived all the same
  }

  // With whatever another tab, or a request whose answer was lost, has done.
  catchUp = () => this.#inOrder(async () => {
    const view = this.id && await api.readThread(this.id).catch((error) => (error.status === 404 ? NOTHING : null));
    if (view && view.turns !== this.view.turns) await this.#read();
  });

  #note(unsent) {
    this.unsent = unsent;
    kept.change({ unsent: unsent.map((own) => ({ ...own, said: own.said && masked(own.said) })) });
    this.#tell("unsent");
  }

  #deliver(request) {
    this.#note([...this.unsent.filter((own) => own !== request), request]);
    return this.#inOrder(async () => {
      try {
        const turn = await this.#ask(request);
        this.unsent = this.unsent.filter((own) => own !== request);
        await this.#take(request, turn);
        kept.change({ turns: this.view.turns });
        return turn;
      } catch ({ name, message, status }) {
        request.fault = { isSlow: name === "AbortError", message: status && message, status };
        this.#tell("failed", request);
        return null;
      } finally {
        this.#note(this.unsent);
      }
    });
  }

  async #ask(request) {
    const isNew = !this.id, { key, action, said, summary_id } = request;
    if (isNew) this.#start(await api.newThread());
    const onNews = (name, news) => this.#tell(name, { request, ...news });
    return (action ? api.act(this.id, key, action) : api.say(this.id, key, said, summary_id, onNews)).catch((error) => {
      if (isNew || error.status !== 404) throw error;
      this.#start(null);
      this.#tell("redraw");
      this.#tell("expired");
      return this.#ask(request);
    });
  }

  async #take({ key, action, said }, turn) {
    const isNext = turn.number === this.view.turns + 1;
    if (!isNext && await this.#read().then(() => true, () => false)) return;
    const orders = turn.order ? [...this.view.orders, turn.order] : this.view.orders;
    this.view = { ...this.view, turns: turn.number, cart: turn.cart, preferences: turn.preferences, orders, changes: [] };
    this.turns.push({ key, action, said: said && masked(said), rating: 0, turn });
    this.#tell("turn", this.turns.at(-1));
  }

  #start(id) {
    [this.id, this.view, this.turns] = [id, NOTHING, []];
    kept.change({ thread: id, turns: 0 });
  }

  rate(own, rating) {
    own.rating = rating;
    return this.#inOrder(() => api.rate(this.id, own.turn.number, rating));
  }

  erase = () => this.#inOrder(async () => {
    await api.deleteThread(this.id).catch((error) => {
      if (error.status !== 404) throw error;
    });
    this.#start(null);
    this.#note([]);
    this.#tell("redraw");
  });

  // Another tab took a turn, or started over.
  follow() {
    const { thread, turns = 0 } = kept.read();
    return this.#inOrder(() => {
      if (thread === this.id && turns <= this.view.turns) return null;
      this.id = thread;
      return this.#read();
    });
  }
}

export const thread = new Thread();
