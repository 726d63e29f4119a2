// The sample store's products are invented, and so have no photographs. These outlines stand in for them.

const TOP = "M36 22l-20 10-7 44 10 2 8-34v40h46V44l8 34 10-2-7-44-20-10c-4 8-24 8-28 0z";
const SHAPES = [
  [/bag|sleeve|backpack|brief/i, "M16 36h68v44H16zM38 36V26h24v10M16 54h68"],
  [/charger/i, "M30 38h40v40H30zM42 38V24M58 38V24M44 68h12"],
  [/dock|hub/i, "M12 40h76v22H12zM22 51h10M40 51h10M58 51h4M70 51h8"],
  [/laptop/i, "M20 26h60v40H20zM20 66L10 77h80L80 66M44 72h12"],
  [/mouse/i, "M32 42a18 18 0 0 1 36 0v18a18 18 0 0 1-36 0zM50 24v22M32 46h36"],
  [/headphone|earbud/i, "M20 56a30 32 0 0 1 60 0h-4a26 28 0 0 0-52 0zM16 54h14v26H16zM70 54h14v26H70z"],
  [/jean/i, "M32 14h36l5 72H56l-6-48-6 48H27zM32 22h36"],
  [/sneaker|shoe|runner/i, "M12 38l16 4 12-8 14 16 30 8 4 8v6H12zM12 65h76M44 46l4-4M50 52l4-3"],
  [/tee|t-shirt/i, "M36 22L12 36l8 14 9-5v37h42V45l9 5 8-14-24-14c-4 8-24 8-28 0z"],
  [/jacket|parka|shell|hoodie/i, `${TOP}M36 22c0-14 28-14 28 0M50 28v56M33 66h9M58 66h9`],
  [/./, TOP],
];
const SHADES = { black: "#3a3f47", blue: "#5b8fd0", navy: "#34496e", green: "#4f8f6b", red: "#cf5a52", gray: "#9aa1ab" };

export function drawing(item) {
  const name = (item.options?.Color ?? item.attributes?.Color ?? "silver").toLowerCase().replace(/[^a-z]/g, "");
  const fill = SHADES[name] ?? (CSS.supports("color", name) ? name : "silver");
  const path = `<path d="${SHAPES.find(([kind]) => kind.test(item.title))[1]}" fill="${fill}" stroke="#1d232b"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" stroke-linejoin="round">${path}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}
