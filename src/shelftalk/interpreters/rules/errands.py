"""The parts of a message that ask for something to be done. They are read first, and the rest is a search."""

import re
from dataclasses import dataclass, field

from shelftalk.interpreters.rules.answers import answer_to_a_question
from shelftalk.interpreters.rules.antecedents import with_antecedents
from shelftalk.interpreters.rules.cart_talk import CartTalk
from shelftalk.interpreters.rules.comparing import comparison
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import is_an_option
from shelftalk.interpreters.rules.objects import is_a_place, points, telling, without_the_cart
from shelftalk.interpreters.rules.order_talk import about_orders
from shelftalk.interpreters.rules.references import Absent, point_at
from shelftalk.interpreters.rules.rivals import rivalry
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import (
    Run,
    after_all,
    before_all,
    has,
    is_only,
    number_at,
    phrases,
    starting,
    words_of,
)
from shelftalk.state.commands import (
    ChangeCart,
    CheckOut,
    Command,
    Converse,
    Describe,
    LookUpPolicy,
    Remind,
)
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import contains, plain
from shelftalk.tools.orders import PointAtOrder

MOST_REQUESTS = 12  # the reply "too_many_errands" says so
OPENING = 80  # characters, within which a request shows how it starts
_SENTENCE = re.compile(r"(?<=[.!?;\n])(?<!\bvs\.)(?<!\bnos\.)(?<!\bpcs\.)(?<!\bqty\.)\s+", re.IGNORECASE)
_JOINT = re.compile(r"(,|\s[-–]\s|\b(?:and|then|but|also|so)\b)", re.IGNORECASE)
_GOING_ON = re.compile(r"\W*(?:(?:oh|ok)\W+)?(?:and|also|plus)\b", re.IGNORECASE)
_VERBS = ("verbs.add", "verbs.remove", "verbs.change", "verbs.save", "verbs.empty", "verbs.meant", "checkout.asks")
_CART_VERBS = ("verbs.add", "verbs.remove", "verbs.empty", "verbs.change", "checkout.asks")


@dataclass
class Errands:
    """In the message's order, around the rest of it."""

    before: list[Command] = field(default_factory=list)
    rest: str = ""
    after: list[Command] = field(default_factory=list)

    @property
    def commands(self) -> list[Command]:
        return [*self.before, *self.after]


def read_errands(message: str, context: Context) -> Errands:
    if answer := answer_to_a_question(message, context):
        return Errands(answer)
    errands, rest, is_cut_short = Errands(), list[str](), False
    requests = _requests(message)
    if len(resolved := with_antecedents(requests[:MOST_REQUESTS], context)) < len(requests) <= MOST_REQUESTS:
        requests, message = resolved, " ".join(resolved)
    for number, text in enumerate(requests):
        run = _less_lead_ins(corrected(tokenise(text), vocabulary_of(context.profile)))
        is_idle = not run or is_only(run, "checkout.no")
        if number >= MOST_REQUESTS and errands.commands and starting(run, *_CART_VERBS):
            is_cut_short = True
            continue
        own = _errand(text, run, errands.commands, context) if number < MOST_REQUESTS else []
        is_bare = own in ([Describe(aspect="compare")], [Describe(aspect="compare", names=["them"])])
        if rest and is_bare and (named := _compared_in(rest[-1], context)):
            own, rest = named, rest[:-1]  # "A or B, how do they stack up?"
        if own and isinstance(own[0], ChangeCart) and _repeats(own[0], errands.commands):
            continue
        if _takes_it_back(run) and errands.commands:  # "add it. No, don't"
            errands, own = Errands(), [Remind(topic="cart_left_alone")]
        (errands.after if rest else errands.before).extend(own)
        rest += [text] * (not own and not is_idle)
    described = [own for own in errands.commands if isinstance(own, Describe)]
    is_read = bool(described) and not rest and all(_are_known(own.names, context) for own in described)
    if described == errands.commands and not is_read and (named := rivalry(message, context)):
        return Errands(named)
    errands.after += [Remind(topic="too_many_errands")] * is_cut_short
    errands.rest = " ".join(rest) if errands.commands else message
    return errands


def _are_known(names: list[str], context: Context) -> bool:
    return len(names) > 1 and not any(isinstance(point_at(name, context), Absent) for name in names)


def _requests(message: str) -> list[str]:
    """Its sentences, cut again wherever a new request starts: "add the first one, and do you ship to Canada?"."""
    requests = []
    for sentence in _SENTENCE.split(plain(message)):
        first, *others = _JOINT.split(sentence)
        requests.append(first)
        opening = _less_lead_ins(tokenise(first))  # of the request so far
        for joint, piece in zip(others[::2], others[1::2], strict=True):
            run = _less_lead_ins(tokenise(piece))
            is_governed = starting(opening, "refusals", "musings") and joint.lower() == "and" and starting(run, *_VERBS)
            if starting(run, *_VERBS, "openers", "refusals") and opening and not is_governed:
                requests[-1] += "," * (joint.lower() != "but")
                requests.append(piece if joint.lower() != "but" else joint + piece)
                opening = run
            else:
                requests[-1] += joint + piece
                if len(requests[-1]) - len(piece) <= OPENING or (run and not opening):
                    opening = _less_lead_ins(tokenise(requests[-1][-OPENING - len(piece) :]))
    return [text.strip() for text in requests if text.strip(" ,")]


def _less_lead_ins(run: Run) -> Run:
    """One at a time, since a verb may start with one: "take back", "go on"."""
    while run:
        lead = starting(run, "lead_ins") or int(not run[0].is_word and run[0].term not in "#$€£₹")
        corrects = words_of(run[1:2]) in ((",",), ("i",)) or bool(
            starting(run[1:], "verbs.change", "verbs.remove", "marks.make_it")
        )
        lead = lead or int(run[0].term == "no" and corrects)
        if not lead or starting(run, *_VERBS, "refusals") > lead:
            break
        run = run[lead:]
    return run


def _compared_in(text: str, context: Context) -> list[Command]:
    found = comparison(corrected(tokenise(f"compare {text}"), vocabulary_of(context.profile)), context)
    names = [name for command in found if isinstance(command, Describe) for name in command.names]
    return found if _are_known(names, context) else []


def _repeats(command: ChangeCart, earlier: list[Command]) -> bool:
    """ "I'll take the second one, add it to my cart" adds it once."""
    is_bare = command.action == "add" and not (command.quantity or command.options or telling(tokenise(command.which)))
    return is_bare and any(isinstance(other, ChangeCart) and other.action == "add" for other in earlier[-1:])


def _takes_it_back(run: Run) -> bool:
    refusal = starting(run, "refusals")
    return bool(refusal) and not telling(run[refusal + starting(run[refusal:], *_CART_VERBS) :])


def _errand(text: str, run: Run, earlier: list[Command], context: Context) -> list[Command]:
    if not run or (starting(run, "idioms") and not any(is_a_place(run[n:]) for n in range(len(run)))):
        return []
    in_hand = context.memory.basket.in_hand or any(isinstance(command, ChangeCart) for command in earlier)
    talk = CartTalk(context, in_hand, goes_on=bool(_GOING_ON.match(text)), is_asked=text.endswith("?"))
    if has(run, "other.person") and _asks_for_a_person(run):
        return [Converse(topic="person"), LookUpPolicy(question=text, if_covered=True)]
    if (held := starting(run, "refusals", "musings")) > starting(run, "verbs.remove", "other.choice"):
        return _not_to_be_done(run[held:], talk, is_refusal=bool(starting(run, "refusals")))
    bare = before_all(without_the_cart(run)[0], "trailing", "place_links")
    if bare and (
        is_only(bare, "checkout.asks")
        or _heads_for_checkout(run, text, context)
        or (in_hand and is_only(bare, "checkout.of_it"))
    ):
        has_a_cart = bool(earlier or context.memory.basket.lines)
        is_paying = context.memory.has_ordered and not has_a_cart and "pay" in words_of(run)
        return [PointAtOrder() if is_paying else CheckOut()]
    if own := about_orders(text, run, context.memory):
        return own
    run = _less_its_aside(_by_its_place(run), context)
    commands = comparison(run, context) or talk.commands(run)
    is_put_off = has(run, "postponing") and any(
        isinstance(c, ChangeCart) and c.action in ("add", "add_another") for c in commands
    )
    return [Remind(topic="cart_left_alone")] if is_put_off else commands


def _heads_for_checkout(run: Run, text: str, context: Context) -> bool:
    """However it is put. That only shows the summary, so a loose reading is safe."""
    words = words_of(run)
    says_it = (
        "checkout" in words
        or words[-2:] == ("check", "out")
        or (contains(words, ("check", "out")) and len(telling(run)) < 4 and not contains(words, ("out", "the")))
    )
    is_held = (
        any(word in words for word in ("not", "no", "before", "after", "at", "during")) and "checkout" not in words[-1:]
    )
    is_plain = len(run) <= 8 and not text.endswith("?") and "not" not in words and not has(run, "postponing")
    return (
        says_it
        and is_plain
        and not is_held
        and not starting(run, "verbs.add", "verbs.remove")
        and bool(context.memory.basket.lines)
    )


def _by_its_place(run: Run) -> Run:
    """ "Take the tutor's back out, the first one": the place says which is meant."""
    at = max((n for n, token in enumerate(run) if token.term == ","), default=0)
    request, place = run[:at], [token for token in run[at + 1 :] if token.is_word]
    removes = starting(request, "verbs.remove") or (words_of(request[:1]) == ("take",) and has(request, "marks.out"))
    has_its_own = any(is_a_place(request[n:]) or request[n].number for n in range(at))
    return (
        [*tokenise("remove"), *place] if removes and not has_its_own and len(place) <= 3 and is_a_place(place) else run
    )


def _less_its_aside(run: Run, context: Context) -> Run:
    """ "Add two of the third, the twins will fight otherwise": a reason is no part of the request."""
    at = next((n for n, token in enumerate(run) if token.term == "," and n > 1), len(run))
    aside = run[at + 1 :] if words_of(run[at + 1 : at + 2]) != ("and",) else []
    is_a_request = (starting(run, *_CART_VERBS, "verbs.want") or number_at(run)[1]) and any(
        points(run[n:at]) for n in range(at)
    )
    has_a_verb = any(word in word_list("errands.words.in_a_reason") for word in words_of(aside))
    has_a_verb |= bool(telling(aside)) and not any(context.in_a_title((word,)) for word in telling(aside))
    is_a_reason = (
        has_a_verb and not starting(aside, "postponing") and not any(is_a_place(aside[n:]) for n in range(len(aside)))
    )
    return (
        run[:at]
        if is_a_request and is_a_reason and not any(is_an_option(own, context.profile) for own in telling(aside))
        else run
    )


def _asks_for_a_person(run: Run) -> bool:
    """Unlike "a wig of human hair" or "a gift for a manager"."""
    asking = word_list("errands.words.reaching")
    others = [word for word in telling(run) if not any(word in phrase for phrase in phrases("other.person"))]
    return any(word in asking for word in words_of(run)) or (
        "for" not in words_of(run) and set(others) <= {"give", "put", "through", "help"}
    )


def _not_to_be_done(run: Run, talk: CartTalk, *, is_refusal: bool) -> list[Command]:
    run = after_all(run, "lead_ins")
    bare = before_all(run, "trailing", "postponing", "also")
    if bare and bare[-1].term == "yet":
        bare = before_all(bare[:-1], "trailing")
    if starting(bare, "checkout.asks", "checkout.of_it") and len(bare) <= 4:
        return [Remind(topic="not_ordered")] if is_refusal else []
    is_about_the_cart = bool(starting(bare, *_CART_VERBS)) and (bool(talk.commands(bare)) or not telling(bare[1:]))
    is_a_demand = any(
        word in ("that", "without", "unless") for word in words_of(bare)[2:]
    )  # "I will not buy one that…"
    return [Remind(topic="cart_left_alone")] if is_about_the_cart and is_refusal and not is_a_demand else []
