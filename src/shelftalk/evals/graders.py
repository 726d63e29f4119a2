"""Judges each turn of one conversation against its labels and the catalog."""

from collections.abc import Iterator
from statistics import fmean
from typing import Literal, NamedTuple

from shelftalk.evals.oracle import Condition, Offer, Oracle
from shelftalk.evals.suite import Step, measure_in
from shelftalk.state.turn import Card, CartLine, Turn

Grader = Literal["grounding", "brand", "filter", "drift", "disclosure", "invented", "task"]
GRADERS: tuple[Grader, ...] = ("grounding", "brand", "filter", "drift", "disclosure", "invented", "task")
ENOUGH = 3  # with fewer exact matches, a list may be filled with near ones
LEEWAY = 0.08  # in a count, since a catalog may state in a title what its column leaves out


class Fault(NamedTuple):
    grader: Grader
    text: str
    breaks_a_promise: bool = False


Faults = Iterator[Fault]


class Grading:
    def __init__(self, oracle: Oracle, *, counts: bool = True) -> None:
        """`counts` is false for a system that does not say how many products match."""
        self._oracle, self._counts = oracle, counts
        self._listed: list[Offer] = []
        self._held: list[Condition] = []

    def faults(self, step: Step, turn: Turn) -> list[Fault]:
        found = [*self._grounding(turn)]
        shown = [(card, offer) for card in turn.products if (offer := self._oracle.offer(card.id, card.variant_id))]
        offers = [offer for _, offer in shown]
        if step.hold is not None:
            found += [*self._compliance(step, step.hold, turn, shown), *self._count(step, step.hold, turn)]
            self._held = step.hold
        found += [Fault("task", text) for text in self._task(step, turn, offers)]
        found += [Fault("task", f"asks what “{own.text}” means") for own in turn.unsure]
        if "search" in turn.intents:
            cards = turn.products or turn.nearest
            self._listed = list(filter(None, (self._oracle.offer(card.id, card.variant_id) for card in cards)))
        return list(dict.fromkeys(found))

    def _grounding(self, turn: Turn) -> Faults:
        items: list[Card | CartLine] = [*turn.products, *turn.nearest, *turn.cart.lines]
        for item in items:
            offer = self._oracle.offer(item.id, item.variant_id)
            if item.price is not None and not (offer and (offer.title, offer.price) == (item.title, float(item.price))):
                yield Fault("grounding", f"not for sale at {item.price}: {item.title}", True)

    def _compliance(self, step: Step, held: list[Condition], turn: Turn, shown: list[tuple[Card, Offer]]) -> Faults:
        oracle = self._oracle
        possible = oracle.count([*held, *step.may], surely=True) if not step.may_be_anything else 0
        for card, offer in shown:
            for missed in (condition for condition in held if not oracle.holds(condition, offer)):
                yield from self._missing(missed, card, turn, had_enough=possible >= ENOUGH)
        for card in turn.nearest:
            yield from self._as_the_nearest(card, held)
        exact = sum(all(oracle.holds(own, offer) for own in held) for _, offer in shown[:ENOUGH])
        if exact < min(possible, ENOUGH):
            yield Fault("filter", f"{exact} exact matches lead the list, and the catalog has {possible}")
        if not (turn.products or turn.nearest):
            yield Fault("task", "no product is shown")

    def _missing(self, missed: Condition, card: Card, turn: Turn, *, had_enough: bool) -> Faults:
        text = f"misses “{missed}”: {card.title} at {card.price}"
        if missed.is_ceiling or missed.is_exclusion:
            yield Fault(self._blamed(missed), text, True)
        elif had_enough:
            yield Fault(self._blamed(missed), text)
        elif not (card.unmet and turn.relaxed):
            yield Fault("disclosure", f"silently {text}", True)

    def _as_the_nearest(self, card: Card, held: list[Condition]) -> Faults:
        offer = self._oracle.offer(card.id, card.variant_id)
        for condition in held:
            if offer and condition.is_exclusion and not self._oracle.holds(condition, offer):
                yield Fault(self._blamed(condition), f"the nearest misses “{condition}”: {card.title}", True)
        if not card.unmet:
            yield Fault("disclosure", f"the nearest is not marked as missing anything: {card.title}", True)

    def _blamed(self, condition: Condition) -> Grader:
        return "drift" if condition in self._held else "brand" if condition.field == "brand" else "filter"

    def _count(self, step: Step, held: list[Condition], turn: Turn) -> Faults:
        """The number of matches shows a constraint that was lost or made up, even when the list happens to be right."""
        if not (self._counts and (turn.products or turn.nearest)):
            return
        most, least = self._oracle.count(held), self._oracle.count([*held, *step.may], surely=True)
        if turn.total > most * (1 + LEEWAY) + 1:
            is_forgotten = (
                any(own in self._held for own in held)
                and turn.total > self._oracle.count(self._held) * (1 + LEEWAY) + 1
            )
            yield Fault("drift" if is_forgotten else "filter", f"counts {turn.total} matches, and there are {most}")
        if turn.total < least * (1 - LEEWAY) - 1 and not step.may_be_anything:
            is_left_over = any(own not in held for own in self._held)
            yield Fault("drift" if is_left_over else "invented", f"counts {turn.total} matches, and there are {least}")

    def _task(self, step: Step, turn: Turn, offers: list[Offer]) -> Iterator[str]:
        for wish in step.lean:
            can = min(2, self._oracle.count([*(step.hold or ()), *step.may, wish], surely=True))
            if sum(self._oracle.holds(wish, offer) for offer in offers[:3]) < can:
                yield f"fewer than two of the first three meet “{wish}”"
        for verb, text in step.checks:
            try:
                is_met = self._is_met(verb, text, step, turn, offers)
            except IndexError:  # it refers to a place that the last list did not have
                is_met = False
            if not is_met:
                yield f"fails “{verb} {text}”".replace(" ”", "”")

    def _is_met(self, verb: str, text: str, step: Step, turn: Turn, offers: list[Offer]) -> bool:
        match verb:
            case "lowest" | "highest":
                return self._leads(text, 1 if verb == "lowest" else -1, step, offers)
            case "lower" | "higher":
                return self._has_moved(*measure_in(text), 1 if verb == "lower" else -1, turn, offers)
            case "about":
                return {card.id for card in turn.products} == {self._listed[int(n) - 1].id for n in text.split()}
            case "cart":
                return self._has_in_cart(text, turn)
        return self._is_shown_by(turn, verb, text)

    @staticmethod
    def _is_shown_by(turn: Turn, verb: str, text: str) -> bool:
        """The checks that need nothing but the turn."""
        choices = text.split("|")
        match verb:
            case "dropped":
                kept = (own.text.casefold() for own in turn.preferences if own.op != "!=")
                return not any(word in own for own in kept for word in choices)
            case "intent":
                return not set(choices).isdisjoint(turn.intents)
            case "cites":
                return (turn.sources[0].title.casefold() if turn.sources else "nothing") in choices
            case "order":
                return text == ("placed" if turn.order else "waiting" if turn.awaiting_confirmation else "none")
            case "says":
                return any(words in turn.reply.casefold() for words in choices)
            case "asks":
                return turn.question is not None
            case "unchecked":
                return bool(turn.unverified)
        return bool(turn.cautions or turn.relaxed or turn.unverified or turn.nearest)

    def _figures(self, offers: list[Offer], name: str, sign: int) -> list[float]:
        return [sign * own for offer in offers if (own := self._oracle.number(offer, name)) is not None]

    def _leads(self, name: str, sign: int, step: Step, offers: list[Offer]) -> bool:
        matches = self._oracle.matching([*(step.hold or ()), *step.may], surely=True)
        best = self._figures(matches, name, sign)
        return not best or self._figures(offers[:1], name, sign)[0] <= min(best)

    def _has_moved(self, name: str, place: int, sign: int, turn: Turn, offers: list[Offer]) -> bool:
        """Past one product, or on the whole past the last list; or the reply says that nothing is."""
        before = self._figures([self._listed[place - 1]] if place else self._listed, name, sign)
        exact = [offer for offer, card in zip(offers, turn.products, strict=False) if not card.unmet]
        if not (before and (now := self._figures(exact, name, sign))):
            return bool(turn.relaxed or turn.nearest or (offers and not before))
        return max(now) < before[0] if place else fmean(now) < fmean(before)

    def _has_in_cart(self, text: str, turn: Turn) -> bool:
        parts = [part.split(" of ") for part in text.split("; ")] if text != "empty" else []
        wanted = sorted((self._listed[int(place) - 1].id, int(quantity)) for quantity, place in parts)
        return wanted == sorted((line.id, line.quantity) for line in turn.cart.lines)
