"""Writes the sample store's products. All of them are invented. Run: uv run python scripts/make_sample_store.py"""

import csv
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random

TARGET = Path(__file__).parent.parent / "src/shelftalk/data/sample/products.csv"
Row = dict[str, object]

LAPTOP_BRANDS = {  # the name of each brand's budget, portable, work and gaming line
    "Veltro": ("Daily", "Wisp", "Ledger", "Brawn"),
    "Norvik": ("Fjord", "Tern", "Keel", "Kraken"),
    "Quorra": ("Sprout", "Plume", "Atlas", "Ember"),
    "Zentaro": ("Pebble", "Kite", "Summit", "Ronin"),
    "Oxlade": ("Scout", "Lark", "Regent", "Talon"),
}
LINES = (  # base price, screens, weight of a 14 inch one, battery hours, description
    (230, (11.6, 14, 15.6), 3.2, 10, "A simple laptop for browsing, email and homework."),
    (690, (13.3, 14), 2.6, 16, "A thin, quiet laptop with an aluminum case and Thunderbolt."),
    (640, (14, 15.6, 16), 3.3, 12, "A durable work laptop with a fingerprint reader and Ethernet."),
    (720, (14, 15.6, 17.3), 4.0, 6, "A gaming laptop with a 165 Hz screen, an RGB keyboard and twin-fan cooling."),
)
CPUS = (("Intel Celeron", 0), ("Intel Core i3", 70), ("Intel Core i5", 130), ("AMD Ryzen 5", 100))
FAST_CPUS = (("Intel Core i5", 0), ("AMD Ryzen 7", 110), ("Intel Core i7", 160), ("Intel Core i9", 380))
GPUS = (("RTX 3050", 0), ("RTX 4050", 140), ("RTX 4060", 300), ("RTX 4070", 560), ("RTX 4080", 1100))

ACCESSORY_BRANDS = ("Portico", "Lumeo", "Hexley")
ACCESSORIES = {  # category: name, price, description
    "Laptop Bags": (
        ("13 inch Felt Laptop Sleeve", 22, "A slim felt sleeve for laptops up to 13.3 inches."),
        ("16 inch Padded Laptop Sleeve", 29, "A padded, water resistant sleeve for laptops up to 16 inches."),
        ("Commuter Laptop Backpack", 69, "A waterproof backpack with a padded pocket for a 17 inch laptop."),
    ),
    "Mice": (
        ("Silent Wireless Mouse", 19, "A quiet Bluetooth mouse that runs for a year on one battery."),
        ("Ergonomic Vertical Mouse", 44, "A rechargeable wireless mouse that keeps the wrist upright."),
        ("Wired Gaming Mouse", 35, "A light RGB mouse with six buttons."),
    ),
    "Chargers": (
        ("65 W USB-C Charger", 34, "A compact travel charger with folding pins."),
        ("100 W Two-Port USB-C Charger", 58, "Fast charging for a laptop and a phone at once."),
    ),
    "Docks": (
        ("Pocket USB-C Dock", 42, "HDMI, two USB-A ports and an SD card reader."),
        ("Thunderbolt Desk Dock", 179, "Drives two monitors, with Ethernet and 90 W charging."),
    ),
    "Headphones": (
        ("Noise Cancelling Headphones", 139, "Wireless, foldable over-ear headphones for flights and offices."),
        ("Wired Gaming Headphones", 54, "Closed-back headphones with a boom microphone."),
    ),
}

CLOTHING_BRANDS = ("Marlowe & Finch", "Tundrel", "Solvane", "Kestrelle")
LETTERS, WAISTS, FEET = ("S", "M", "L", "XL"), ("28", "30", "32", "34", "36"), ("7", "8", "9", "10", "11")
CLOTHES = {  # category: name, price, material, description
    "T-Shirts": (
        ("Everyday T-Shirt", 19, "Cotton", "A soft short sleeve tee in organic cotton."),
        ("Running T-Shirt", 28, "Polyester", "Breathable and quick drying, in recycled fabric."),
    ),
    "Shirts": (
        ("Oxford Shirt", 49, "Cotton", "A long sleeve button-down for the office."),
        ("Summer Shirt", 55, "Linen", "Lightweight and breathable, for hot days."),
    ),
    "Sweaters": (("Crew Neck Sweater", 79, "Merino Wool", "Warm, fine-knit and machine washable."),),
    "Hoodies": (("Zip Hoodie", 58, "Fleece", "A warm hoodie with deep pockets."),),
    "Jackets": (
        ("Rain Jacket", 95, "Nylon", "Waterproof and windproof, with a hood. Packs into its own pocket."),
        ("Winter Parka Jacket", 189, "Polyester", "Insulated and very warm, with a hood and a water resistant shell."),
        ("Trucker Jacket", 84, "Denim", "A classic cut for mild days."),
    ),
    "Jeans": (("Straight Jeans", 65, "Denim", "Mid-rise, with a little stretch."),),
    "Sneakers": (("Court Sneakers", 72, "Leather", "Low-top, with a cushioned sole for long walks."),),
}
COLORS = ("Black", "Navy", "Gray", "White", "Olive", "Red", "Blue", "Beige")


def laptops(random: Random) -> Iterator[list[Row]]:
    for (brand, names), (tier, line), level in product(LAPTOP_BRANDS.items(), enumerate(LINES), range(6)):
        base, screens, weight, battery, description = line
        screen = random.choice(screens)
        cpu, cpu_cost = (FAST_CPUS if tier else CPUS)[min(3, random.randint(level // 2, 1 + level // 2))]
        ram = (4, 8, 8, 8, 16, 16)[level] if not tier else (8, 16, 16, 16, 32, 32 if tier == 1 else 64)[level]
        storage = (64, 128, 256, 256, 512, 512)[level] if not tier else (256, 512, 512, 1000, 1000, 2000)[level]
        gpu, gpu_cost = GPUS[max(0, level - random.randint(1, 2))] if tier == 3 else ("", 0)
        touch, used = tier < 3 and random.random() < 0.4, random.random() < 0.1
        price = (base + cpu_cost + gpu_cost + 7 * ram + storage // 9 + 60 * touch) * random.uniform(0.93, 1.1)
        size = f"{storage // 1000} TB" if storage >= 1000 else f"{storage} GB"
        yield [
            {
                "title": f"{brand} {names[tier]} {int(screen)}{'ABCDEF'[level]} Laptop" + " (Refurbished)" * used,
                "brand": brand,
                "category": "Laptops",
                "price": _tag(price * (0.75 if used else 1), 10),
                "description": description,
                "Color": random.choice(("Black", "Silver", "Gray", "Blue")),
                "RAM": f"{ram} GB",
                "Storage": size,
                "Screen Size": f"{screen} inches",
                "Processor": cpu,
                "Graphics": f"NVIDIA GeForce {gpu}" if gpu else "AMD Radeon" if "AMD" in cpu else "Intel UHD Graphics",
                "Graphics Type": "Dedicated" if gpu else "Integrated",
                "Operating System": "Chrome OS" if ram == 4 else "Linux" if (tier, level) == (2, 2) else "Windows 11",
                "Weight": f"{weight * (screen / 14) ** 1.7 * random.uniform(0.92, 1.08):.1f} lb",
                "Battery Life": f"{battery + random.randint(-2, 3)} hours",
                "Touchscreen": "Yes" if touch else "No",
                "Backlit Keyboard": "Yes" if tier or level > 3 else "No",
            }
        ]


def accessories(random: Random) -> Iterator[list[Row]]:
    for brand, (category, kinds) in product(ACCESSORY_BRANDS, ACCESSORIES.items()):
        for name, price, description in kinds:
            row: Row = {"title": f"{brand} {name}", "brand": brand, "category": category, "description": description}
            row["price"] = _tag(price * random.uniform(0.8, 1.3))
            yield [row | {"Color": color} for color in ("Black", "Gray", "White")[: random.randint(1, 3)]]


def clothes(random: Random) -> Iterator[list[Row]]:
    for brand, gender, (category, kinds) in product(CLOTHING_BRANDS, ("Men", "Women"), CLOTHES.items()):
        for name, price, material, description in kinds:
            row: Row = {"title": f"{brand} {gender}'s {name}", "brand": brand, "category": category}
            row |= {"description": description, "Gender": gender, "Material": material}
            row["price"] = _tag(price * random.uniform(0.75, 1.35))
            colors = random.sample(("Blue", "Black", "Gray") if material == "Denim" else COLORS, 2)
            sizes = {"Jeans": WAISTS, "Sneakers": FEET}.get(category, LETTERS)
            yield [row | {"Color": color, "Size": size} for color, size in product(colors, sizes)]


def _tag(price: float, step: int = 1) -> str:
    return f"{round(price / step) * step - 0.01:.2f}"


def main() -> None:
    random, rows = Random(7), []
    for number, variants in enumerate((*laptops(random), *accessories(random), *clothes(random)), 1):
        shared: Row = {"id": f"sample-{number:03}", "Rating": round(random.triangular(3.4, 5, 4.5), 1)}
        shared["Reviews"] = int(random.expovariate(1 / 120)) + 3
        for n, variant in enumerate(variants, 1):
            stock = 0 if random.random() < 0.08 else random.randint(2, 40)
            rows.append({"id": shared["id"], "sku": f"{shared['id']}-{n}", **variant, "stock": stock, **shared})
    with TARGET.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
