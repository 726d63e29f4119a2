"""Times a whole turn against the length of its message, beside a usual turn.

Run: uv run python benchmarks/reading.py [STORE]
"""

import sys
from bisect import bisect_left
from itertools import count
from statistics import median
from time import process_time
from uuid import uuid4

from shelftalk import Assistant
from shelftalk.evals.suite import SAMPLE_SUITES, read_suite
from shelftalk.interpreters.rules.length import is_too_long
from shelftalk.products import BRAND, CATEGORY
from shelftalk.state.turn import LONGEST_MESSAGE

SIZES = (125, 250, 500, 1000, 2000, LONGEST_MESSAGE)  # characters
REPEATS = 3
SHAPES = {
    "digits": "1 ",
    "counting": "{n}, ",
    "number words": "one ",
    "commas": ",",
    "one word": "{kind} ",
    "kinds": "{kind} and ",
    "brands": "{brand} ",
    "misspellings": "{typo} ",
    "a chain of no": "no ",
    "exclusions": "no {brand}, ",
    "refused words": "without {typo}, ",
    "amounts": "under ${n} ",
    "measures": "{n}GB or ",
    "wishes": "ideally {brand}. ",
    "small talk": "It was a long day at work. ",
    "questions": "can I return it? ",
    "on a product": "is it heavy? ",
    "errands": "add the first one and ",
    "places": "#{n} vs ",
    "titles": "{title}, ",
    "compared titles": "{title} or ",
    "comparisons": "compare {brand} {n} or ",
    "relations": "for the {n} or ",
    "a set": "a {kind} for ${n}0, ",
    "no spaces": "{typo}",
    "codes": "{n}x",
    "Chinese": "我想买一台笔记本电脑，",
    "Russian": "мне нужен ноутбук ",
    "Spanish": "quiero una chaqueta barata ",
    "fractions": "½",
}


class Shop:
    """Writes messages in a store's own words, and times the answers."""

    def __init__(self, assistant: Assistant) -> None:
        self.assistant, self.serial = assistant, count()
        with assistant.services.catalog.reading() as shelf:
            self.brands = [value.leaf for value in shelf.profile.facet(BRAND).values] or ["Acme"]
            self.kinds = [value.leaf for value in shelf.profile.facet(CATEGORY).values] or ["product"]
        self.opening = f"show me {self.kinds[0]}"
        self.titles = [card.title for card in assistant.send(self.opening, limit=50).products]

    def message(self, shape: str, size: int) -> str:
        """No two have the same misspellings, so that no cache hides their cost."""
        text, n = "", 0
        while len(text) < size:
            brand, kind, title = (names[n % len(names)] for names in (self.brands, self.kinds, self.titles))
            typo = kind[:4].lower() + "".join("qzxjkvwbfg"[int(digit)] for digit in str(next(self.serial)))
            n += 1
            text += shape.format(n=n, brand=brand, kind=kind, title=title, typo=typo)
        return text[:size]

    def fullest(self, shape: str) -> int:
        """The size of the longest such message that the rules still read."""
        text = self.message(shape, LONGEST_MESSAGE)
        return bisect_left(range(1, len(text) + 1), True, key=lambda size: is_too_long(text[:size]))

    def milliseconds(self, message: str, thread: str) -> float:
        """Of the processor, so that other programs do not count."""
        started = process_time()
        self.assistant.send(message, thread)
        return 1000 * (process_time() - started)

    def after_a_list(self, message: str) -> float:
        self.assistant.send(self.opening, thread := uuid4().hex)
        return self.milliseconds(message, thread)

    def usual_turn(self, suite: str) -> float:
        times = []
        for scenario in read_suite([SAMPLE_SUITES / suite]).scenarios:
            thread = uuid4().hex
            times += [self.milliseconds(step.message, thread) for step in scenario.steps]
        return median(times)


def main(store: str | None = None) -> None:
    with Assistant(store, rehearsing=True) as assistant:
        assistant.warm_up()
        shop = Shop(assistant)
        shop.usual_turn("round-1.suite")  # to fill the caches, as they are on a server
        usual, worst = shop.usual_turn("round-2.suite"), 0.0
        print(f"A usual turn takes {usual:.1f} ms. As multiples of that, by the characters in a message:")
        print(" " * 16 + "".join(f"{size:7,}" for size in SIZES) + "  longest that is read")
        for name, shape in SHAPES.items():
            sizes = (*SIZES, shop.fullest(shape))
            costs = [median(shop.after_a_list(shop.message(shape, size)) for _ in range(REPEATS)) for size in sizes]
            print(f"{name:16}" + "".join(f"{cost / usual:7.1f}" for cost in costs) + f" at {sizes[-1]:,}", flush=True)
            worst = max(worst, *costs)
        print(f"The worst takes {worst:.1f} ms, which is {worst / usual:.1f} usual turns.")


if __name__ == "__main__":
    main(*sys.argv[1:])
