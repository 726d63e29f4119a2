// The shop's colour, with whichever of black and white reads better on it.
export function paint(element, colour) {
  if (!/^#([0-9a-f]{3}){1,2}$/i.test(colour ?? "")) return;
  const digits = colour.length === 4 ? [...colour.slice(1)].map((own) => own + own) : colour.slice(1).match(/../g);
  const [red, green, blue] = digits.map((own) => parseInt(own, 16) / 255)
    .map((own) => (own <= 0.04045 ? own / 12.92 : ((own + 0.055) / 1.055) ** 2.4));
  element.style.setProperty("--accent", colour);
  element.style.setProperty("--on-accent", 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff");
}
