// <script src="https://assistant.example.com/embed.js" data-name="Acme" data-color="#0b6b5d" defer></script>
// The chat lives in a frame, and this button in a shadow root, so the shop's styles and scripts touch neither.
(() => {
  const PATIENCE_MS = 15_000, AFTER_LOADING_MS = 2500;
  const FILLS_THE_SCREEN = "(max-width: 520px), (max-height: 520px)";
  const WORDS = { // model-translated from the first
    en: ["Ask us", "Ask {}", "Opening…", "The assistant can't be reached just now.", "Try again", "Close"],
    es: ["Pregúntanos", "Pregunta a {}", "Abriendo…", "El asistente no está disponible ahora.", "Reintentar", "Cerrar"],
    fr: ["Une question ?", "Demander à {}", "Ouverture…", "L’assistant est injoignable pour le moment.", "Réessayer", "Fermer"],
    de: ["Fragen Sie uns", "{} fragen", "Wird geöffnet …", "Der Assistent ist gerade nicht erreichbar.", "Erneut versuchen", "Schließen"],
    ar: ["اسألنا", "اسأل {}", "جارٍ الفتح…", "تعذّر الوصول إلى المساعد الآن.", "أعد المحاولة", "إغلاق"],
  };
  const { src, dataset } = document.currentScript, lang = dataset.lang || document.documentElement.lang || navigator.language;
  const [askUs, ask, opening, down, tryAgain, close] = WORDS[lang.slice(0, 2)] ?? WORDS.en;
  const page = new URL(".", src);
  const told = { name: dataset.name, color: dataset.color, product: dataset.product, lang, origin: location.origin };

  const stored = (area, name) => (text) => {
    try {
      return text === undefined ? window[area].getItem(`${name}:${src}`) : window[area].setItem(`${name}:${src}`, text);
    } catch {
      return null;
    }
  };
  const [kept, wasOpen] = [stored("localStorage", "shelftalk"), stored("sessionStorage", "shelftalk-open")];

  const make = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };
  const host = make("shelftalk-chat"), root = host.attachShadow({ mode: "open" });
  const launcher = make("button", { id: "launcher", onclick: () => open() }, dataset.name ? ask.replace("{}", () => dataset.name) : askUs);
  const [status, again] = [make("p", { role: "status" }), make("button", { onclick: () => load() }, tryAgain)];
  const note = make("div", {}, status, again, make("button", { onclick: () => leave() }, close));
  const panel = make("section", { hidden: true, ariaLabel: dataset.name || askUs }, note);
  const styles = new CSSStyleSheet();
  styles.replaceSync(`
    :host { all: initial; }
    [hidden] { display: none !important; }
    #launcher, section { position: fixed; inset-inline-end: 20px; bottom: 20px; z-index: 2147483000; box-shadow: 0 6px 28px #0004; }
    button { padding: 14px 22px; border: 0; border-radius: 28px; font: 600 16px system-ui, sans-serif; cursor: pointer;
      background: var(--accent, #0b6b5d); color: var(--on-accent, #fff); }
    button:focus-visible { outline: 3px solid #1a73e8; outline-offset: 3px; }
    section { width: 430px; height: min(740px, 100dvh - 40px); overflow: hidden; border-radius: 16px; color-scheme: light dark;
      background: Canvas; color: CanvasText; font: 16px system-ui, sans-serif; }
    div, iframe { position: absolute; inset: 0; width: 100%; height: 100%; border: 0; background: Canvas; }
    div { z-index: 1; display: grid; place-content: center; gap: 12px; text-align: center; }
    @media ${FILLS_THE_SCREEN} { section { inset: 0; width: auto; height: 100dvh; border-radius: 0; } }`);
  root.adoptedStyleSheets = [styles];
  root.append(launcher, panel);

  if (/^#([0-9a-f]{3}){1,2}$/i.test(dataset.color ?? "")) {
    const hex = dataset.color.length === 4 ? dataset.color.replace(/\w/g, "$&$&") : dataset.color;
    const [red, green, blue] = hex.match(/\w\w/g).map((own) => (parseInt(own, 16) / 255) ** 2.2);
    host.style.setProperty("--accent", hex);
    host.style.setProperty("--on-accent", 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff");
  }

  // Nothing is loaded for a shopper who never opens it. The note covers the frame until the chat says that it is ready.
  let frame, timer;
  function load() {
    const giveUpIn = (ms) => {
      clearTimeout(timer);
      timer = setTimeout(() => ([status.textContent, again.hidden] = [down, false]), ms);
    };
    page.search = new URLSearchParams(Object.entries({ ...told, path: location.pathname }).filter(([, own]) => own));
    frame?.remove();
    frame = make("iframe", { title: panel.ariaLabel, name: kept() ?? "", src: page, onload: () => giveUpIn(AFTER_LOADING_MS) });
    [status.textContent, again.hidden] = [opening, true];
    giveUpIn(PATIENCE_MS);
    panel.append(frame);
  }

  function show(isOpen) {
    [panel.hidden, launcher.hidden] = [!isOpen, isOpen];
    wasOpen(isOpen ? "yes" : "");
    (isOpen ? frame : launcher).focus();
  }

  // Where it covers the page it is a step in the history, so that Back closes it.
  function open() {
    if (note.hidden) frame.contentWindow.postMessage("shelftalk:open", page.origin);
    else load();
    if (matchMedia(FILLS_THE_SCREEN).matches && !history.state?.shelftalk) history.pushState({ ...history.state, shelftalk: true }, "");
    show(true);
  }

  function leave() {
    show(false);
    if (history.state?.shelftalk) history.back();
  }

  let filling = Promise.resolve();
  addEventListener("popstate", ({ state }) => !panel.hidden && !state?.shelftalk && matchMedia(FILLS_THE_SCREEN).matches && show(false));
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame?.contentWindow || origin !== page.origin) return;
    if (data === "shelftalk:ready") note.hidden = true;
    if (data === "shelftalk:close") leave();
    if (data?.type === "shelftalk:keep") kept(data.text);
    if (data?.type !== "shelftalk:cart") return;
    if (data.isCheckout) wasOpen(""); // it must not cover the shop's checkout
    filling = filling.then(async () => (await import(new URL("static/page-cart.js", page))).mirror(data))
      .catch(({ message }) => ({ gone: [], refusals: [message] }))
      .then((news) => source.postMessage({ type: "shelftalk:filled", ...news }, origin));
  });
  const attach = () => {
    document.body.append(host);
    if (wasOpen()) open();
  };
  if (document.body) attach();
  else addEventListener("DOMContentLoaded", attach);
})();
