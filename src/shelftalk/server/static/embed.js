// <script src="https://assistant.example.com/embed.js" data-name="Acme" data-color="#0b6b5d" defer></script>
// The chat lives in a frame, and this button in a shadow root, so the shop's styles and scripts touch neither.
(() => {
  const { src, dataset } = document.currentScript;
  const page = new URL(".", src);
  page.search = new URLSearchParams(Object.entries({ name: dataset.name, color: dataset.color, origin: location.origin }).filter(([, own]) => own));
  const host = document.createElement("shelftalk-chat");
  const root = host.attachShadow({ mode: "open" });
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const launcher = make("button", { type: "button", textContent: dataset.name ? `Ask ${dataset.name}` : "Ask us" });
  const kept = (text) => {
    try {
      return text === undefined ? localStorage.getItem(`shelftalk:${src}`) : localStorage.setItem(`shelftalk:${src}`, text);
    } catch {
      return null;
    }
  };
  const frame = make("iframe", { title: dataset.name || "Shopping assistant", name: kept() ?? "", hidden: true });
  const styles = new CSSStyleSheet();
  styles.replaceSync(`
    :host { all: initial; }
    button, iframe { position: fixed; right: 20px; bottom: 20px; z-index: 2147483000; border: 0; box-shadow: 0 6px 28px #0004; }
    button { padding: 14px 22px; border-radius: 28px; font: 600 16px system-ui, sans-serif; cursor: pointer;
      background: var(--accent, #0b6b5d); color: var(--on-accent, #fff); }
    button:focus-visible { outline: 3px solid #1a73e8; outline-offset: 3px; }
    iframe { width: 430px; height: min(740px, 100dvh - 40px); border-radius: 16px; background: Canvas; color-scheme: light dark; }
    @media (max-width: 520px) { iframe { inset: 0; width: 100%; height: 100dvh; border-radius: 0; } }`);
  root.adoptedStyleSheets = [styles];
  root.append(launcher, frame);

  if (/^#([0-9a-f]{3}){1,2}$/i.test(dataset.color ?? "")) {
    const hex = dataset.color.length === 4 ? dataset.color.replace(/\w/g, "$&$&") : dataset.color;
    const [red, green, blue] = hex.match(/\w\w/g).map((own) => (parseInt(own, 16) / 255) ** 2.2);
    launcher.style.setProperty("--accent", hex);
    launcher.style.setProperty("--on-accent", 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff");
  }
  const show = (isOpen) => {
    [frame.hidden, launcher.hidden] = [!isOpen, isOpen];
    (isOpen ? frame : launcher).focus();
  };
  launcher.addEventListener("click", () => {
    if (frame.src) frame.contentWindow.postMessage("shelftalk:open", page.origin);
    else frame.src = page; // nothing is loaded for a shopper who never opens it
    show(true);
  });
  let filling = Promise.resolve();
  addEventListener("message", ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== page.origin) return;
    if (data === "shelftalk:close") show(false);
    if (data?.type === "shelftalk:keep") kept(data.text);
    if (data?.type !== "shelftalk:cart") return;
    filling = filling.then(async () => (await import(new URL("static/page-cart.js", page))).mirror(data))
      .catch(({ message }) => ({ gone: [], refusals: [message] }))
      .then((news) => source.postMessage({ type: "shelftalk:filled", ...news }, origin));
  });
  const attach = () => document.body.append(host);
  if (document.body) attach();
  else addEventListener("DOMContentLoaded", attach);
})();
