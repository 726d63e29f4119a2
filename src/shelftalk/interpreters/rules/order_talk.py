"""What is said of the orders that a thread has placed."""

import re
from itertools import pairwise

from shelftalk.interpreters.rules.objects import telling, without_the_cart
from shelftalk.interpreters.rules.wordlist import Run, after_all, before_all, has, is_only, starting, words_of
from shelftalk.state.commands import Command, LookUpOrders, LookUpPolicy, Remind, from_call
from shelftalk.state.memory import Memory
from shelftalk.state.questions import Offer, OrdersInView
from shelftalk.text.files import bundled, word_list
from shelftalk.text.tokens import tokenise
from shelftalk.tools.orders import About, PointAtOrder

_MAY_I = re.compile(r"\W*(can|could|may|how)\s+(do\s+)?i\b", re.IGNORECASE)


def about_orders(text: str, run: Run, memory: Memory) -> list[Command]:
    words, number, cancels = words_of(run), _number_in(run), starting(run, "orders.cancel")
    if memory.has_ordered and (pointed := _pointing_back(run, memory)):
        return [pointed]
    is_named = has(run, "orders.asks") or bool(number and ("order" in words or (cancels and len(run) <= cancels + 2)))
    is_of_it = _are_in_hand(memory) and not telling(run[cancels:]) and words[0] == "cancel"
    if cancels and (is_named or is_of_it or words[1:2] == ("order",)):
        if (_MAY_I.match(text) or not is_named) and not memory.has_ordered:
            return [LookUpPolicy(question=text)]
        others = set(telling(run[cancels:])) - {number, *word_list("errands.words.of_a_whole_order")}
        is_a_part = bool(others) and words.index("order") > cancels + 2 if "order" in words else bool(others)
        return [*[Remind(topic="only_whole_orders")] * is_a_part, LookUpOrders(number=number, cancel="ask")]
    is_status = is_named and (has(run, "orders.status") or len(run) <= 3)
    about_policy = any(word in ("after", "if", "once", "will", "would") for word in words) or (
        not memory.has_ordered and not set(word_list("errands.words.about_any_order")).isdisjoint(words)
    )
    may_be_the_cart = without_the_cart(run)[1] and not memory.has_ordered  # "what's in my order?"
    return [LookUpOrders(number=number)] if is_status and not (about_policy or may_be_the_cart) else []


def answer_on_orders(text: str, memory: Memory) -> list[Command]:
    """Which of the orders in view; or an answer to an offer to cancel, in which "cancel it" is no refusal."""
    question = memory.question
    if isinstance(question, OrdersInView) and len(question.numbers) > 1:
        run = before_all(after_all(tokenise(text), "lead_ins"), "trailing")
        number, place, rest = _singled_out(run)
        is_an_answer = (number or place) and is_only(rest, "orders.pointing")
        about: About = "cancelling" if question.to_cancel else "status"
        return [PointAtOrder(number=number, place=place, about=about)] if is_an_answer else []
    if not (offered := cancellation_in(question)):
        return []
    run = tokenise(text)
    if has(run, "orders.keeping") and is_only(run, "orders.keeping", "checkout.yes", "checkout.no", "checkout.polite"):
        return [Remind(topic="order_kept")]
    if has(run, "orders.cancel") and is_only(run, "checkout.yes", "orders.cancel", "orders.pointing", "trailing"):
        is_a_yes = starting(run, "checkout.yes") and "cancel" in words_of(run) and re.fullmatch(r"[\w\s.,!]+", text)
        return [offered if is_a_yes else LookUpOrders(number=offered.number, cancel="ask")]
    return []


def cancellation_in(question: object) -> LookUpOrders | None:
    """What a yes would do, if that is to cancel an order."""
    commands = map(from_call, question.calls) if isinstance(question, Offer) else ()
    return next((own for own in commands if isinstance(own, LookUpOrders)), None)


def _are_in_hand(memory: Memory) -> bool:
    """Whether "it" is an order, and no line of the cart."""
    return memory.has_ordered and (not memory.basket.lines or isinstance(memory.question, OrdersInView))


def _pointing_back(run: Run, memory: Memory) -> PointAtOrder | None:
    """It has no word that could be of anything else: "is it cancelled?", "cancel the first one", "how can I pay?"."""
    cancels = starting(run, "orders.cancel") if run[0].term == "cancel" else 0
    number, place, rest = _singled_out(run[cancels:])
    if not is_only(rest, "orders.pointing", "orders.asking", "orders.states", "orders.paying", "trailing"):
        return None
    names_one = bool(number) or "order" in words_of(run)
    if has(rest, "orders.cancelled") and not cancels:
        return PointAtOrder(number=number, place=place, about="cancelled")
    if not (names_one or _are_in_hand(memory)):
        return None
    if cancels:
        return PointAtOrder(number=number, place=place, about="cancelling")
    is_asked = has(rest, "orders.states", "orders.paying") or (names_one and bool(place or "#" in words_of(run)))
    return PointAtOrder(number=number, place=place) if is_asked else None


def _number_in(run: Run) -> str:
    return next((b.term for a, b in pairwise(run) if a.term in ("order", "#") and (b.number or 0) > 999), "")


def _singled_out(run: Run) -> tuple[str, int, Run]:
    """An order's number or its place among others, and the rest of the words."""
    places: dict[str, int] = bundled("errands")["order_places"]
    for at, token in enumerate(run):
        rest = [own for own in (*run[:at], *run[at + 1 :]) if own.term != "#"]
        if token.term.isdecimal() and (token.number or 0) > 999:
            return token.term, 0, rest
        if place := places.get(token.text.lower()):
            return "", place, rest
    return "", 0, run
