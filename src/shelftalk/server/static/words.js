// The page's own words, in the shopper's language. Each file of words/ has the keys of en.json.

const LANGUAGES = ["en", "es", "fr", "de", "ar"];
let words = {};

export const t = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
export const number = (count) => count.toLocaleString(document.documentElement.lang);

// The first of these tags that has a file. Its region still decides how money is written.
export function tagFor(tags) {
  const isKnown = (tag) => /^[a-z]{2}(-[A-Za-z]{2})?$/.test(tag ?? "") && LANGUAGES.includes(tag.slice(0, 2));
  return tags.find(isKnown) ?? "en-US";
}

export function speak(tag, given) {
  words = given;
  Object.assign(document.documentElement, { lang: tag, dir: words.direction });
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = t(node.dataset.text);
  for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = t(node.dataset.label);
  for (const node of document.querySelectorAll("dialog")) node.dataset.close = t("close");
}
