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
    if memory.has_ordered and (pointed := _pointing_back(run, memory)):
        return [pointed]
    is_named = _names_an_order(run)
    if _cancels_one(run, memory, is_named=is_named):
        return _cancelling(text, run, memory, is_named=is_named)
    is_status = is_named and (has(run, "orders.status") or len(run) <= 3)
    return [LookUpOrders(number=_number_in(run))] if is_status and not _is_of_no_placed_order(run, memory) else []


def _names_an_order(run: Run) -> bool:
    cancels = starting(run, "orders.cancel")
    is_only_a_number = cancels > 0 and len(run) <= cancels + 2  # "cancel #1001"
    return has(run, "orders.asks") or (bool(_number_in(run)) and ("order" in words_of(run) or is_only_a_number))


def _cancels_one(run: Run, memory: Memory, *, is_named: bool) -> bool:
    if not (cancels := starting(run, "orders.cancel")):
        return False
    is_of_it = _are_in_hand(memory) and not telling(run[cancels:]) and run[0].term == "cancel"
    return is_named or is_of_it or words_of(run[1:2]) == ("order",)


def _cancelling(text: str, run: Run, memory: Memory, *, is_named: bool) -> list[Command]:
    if not memory.has_ordered and (_MAY_I.match(text) or not is_named):
        return [LookUpPolicy(question=text)]
    words, number, cancels = words_of(run), _number_in(run), starting(run, "orders.cancel")
    others = set(telling(run[cancels:])) - {number, *word_list("errands.words.of_a_whole_order")}
    is_a_part = others and "order" not in words[: cancels + 3]
    asking = LookUpOrders(number=number, cancel="ask")
    return [Remind(topic="only_whole_orders"), asking] if is_a_part else [asking]


def _is_of_no_placed_order(run: Run, memory: Memory) -> bool:
    """But of orders in general, or of the cart: "what's in my order?"."""
    words = set(words_of(run))
    if words & {"after", "if", "once", "will", "would"}:
        return True
    is_general = not words.isdisjoint(word_list("errands.words.about_any_order"))
    return not memory.has_ordered and (is_general or without_the_cart(run)[1])


def answer_on_orders(text: str, memory: Memory) -> list[Command]:
    """Which of the orders in view; or an answer to an offer to cancel, in which "cancel it" is no refusal."""
    question = memory.question
    if isinstance(question, OrdersInView) and len(question.numbers) > 1:
        return _which_of_them(text, question)
    return _on_cancelling(text, offered) if (offered := cancellation_in(question)) else []


def _which_of_them(text: str, question: OrdersInView) -> list[Command]:
    number, place, rest = _singled_out(before_all(after_all(tokenise(text), "lead_ins"), "trailing"))
    is_an_answer = (number or place) and is_only(rest, "orders.pointing")
    about: About = "cancelling" if question.to_cancel else "status"
    return [PointAtOrder(number=number, place=place, about=about)] if is_an_answer else []


def _on_cancelling(text: str, offered: LookUpOrders) -> list[Command]:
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
    return next((command for command in commands if isinstance(command, LookUpOrders)), None)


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
    return PointAtOrder(number=number, place=place) if _asks_how_it_stands(run, names_one=names_one) else None


def _asks_how_it_stands(run: Run, *, names_one: bool) -> bool:
    _, place, rest = _singled_out(run)
    return has(rest, "orders.states", "orders.paying") or (names_one and bool(place or "#" in words_of(run)))


def _number_in(run: Run) -> str:
    return next((b.term for a, b in pairwise(run) if a.term in ("order", "#") and (b.number or 0) > 999), "")


def _singled_out(run: Run) -> tuple[str, int, Run]:
    """An order's number or its place among others, and the rest of the words."""
    places: dict[str, int] = bundled("errands")["order_places"]
    for at, token in enumerate(run):
        rest = [other for other in (*run[:at], *run[at + 1 :]) if other.term != "#"]
        if token.term.isdecimal() and (token.number or 0) > 999:
            return token.term, 0, rest
        if place := places.get(token.text.lower()):
            return "", place, rest
    return "", 0, run
