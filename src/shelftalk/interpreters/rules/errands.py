"""The parts of a message that ask for something to be done. They are read first, and the rest is a search."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from shelftalk.interpreters.rules.answers import answer_to_a_question
from shelftalk.interpreters.rules.antecedents import with_antecedents
from shelftalk.interpreters.rules.cart_talk import CartTalk
from shelftalk.interpreters.rules.comparing import comparison
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import is_an_option
from shelftalk.interpreters.rules.objects import has_a_place, is_a_place, points, telling, without_the_cart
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
    requests = _requests(message)
    if len(resolved := with_antecedents(requests[:MOST_REQUESTS], context)) < len(requests) <= MOST_REQUESTS:
        requests, message = resolved, " ".join(resolved)
    sorter = _Sorter(context)
    for text in requests[:MOST_REQUESTS]:
        sorter.read(text)
    errands = sorter.errands
    if not errands.commands:
        return Errands(named) if (named := rivalry(message, context)) else Errands(rest=message)
    for text in requests[MOST_REQUESTS:]:
        sorter.pass_over(text)
    if sorter.may_be_a_rivalry() and (named := rivalry(message, context)):
        return Errands(named)
    return sorter.finished()


class _Sorter:
    """Takes a message's requests in turn, and keeps each as errands or as part of the rest."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.errands = Errands()
        self._unhandled: list[str] = []
        self._is_cut_short = False

    def read(self, text: str) -> None:
        run, earlier = self._tokens(text), self.errands.commands
        commands = self._with_its_rivals(_errand(text, run, earlier, self._context))
        if commands and _repeats(commands[0], earlier):
            return
        if earlier and _takes_it_back(run):  # "add it. No, don't"
            self.errands, commands = Errands(), [Remind(topic="cart_left_alone")]
        if commands:
            (self.errands.after if self._unhandled else self.errands.before).extend(commands)
        elif not is_only(run, "checkout.no"):
            self._unhandled.append(text)

    def pass_over(self, text: str) -> None:
        """A request past the limit is not done, though it may still take the others back."""
        run = self._tokens(text)
        if starting(run, *_CART_VERBS):
            self._is_cut_short = True
        elif _takes_it_back(run):
            self.errands = Errands()
            (self.errands.after if self._unhandled else self.errands.before).append(Remind(topic="cart_left_alone"))
        elif not is_only(run, "checkout.no"):
            self._unhandled.append(text)

    def may_be_a_rivalry(self) -> bool:
        """Whether it only asks of products, and some of that was not understood."""
        commands = self.errands.commands
        described = [command for command in commands if isinstance(command, Describe)]
        if described != commands:
            return False
        return bool(self._unhandled) or not all(_are_known(command.names, self._context) for command in described)

    def finished(self) -> Errands:
        if self._is_cut_short:
            self.errands.after.append(Remind(topic="too_many_errands"))
        self.errands.rest = " ".join(self._unhandled)
        return self.errands

    def _tokens(self, text: str) -> Run:
        return _less_lead_ins(corrected(tokenise(text), vocabulary_of(self._context.profile)))

    def _with_its_rivals(self, commands: list[Command]) -> list[Command]:
        """ "A or B, how do they stack up?"."""
        is_bare = commands in ([Describe(aspect="compare")], [Describe(aspect="compare", names=["them"])])
        if self._unhandled and is_bare and (named := _compared_in(self._unhandled[-1], self._context)):
            self._unhandled.pop()
            return named
        return commands


def _are_known(names: list[str], context: Context) -> bool:
    return len(names) > 1 and not any(isinstance(point_at(name, context), Absent) for name in names)


def _requests(message: str) -> list[str]:
    """Its sentences, cut again wherever a new request starts: "add the first one, and do you ship to Canada?"."""
    requests = (request for sentence in _SENTENCE.split(plain(message)) for request in _requests_in(sentence))
    return [text.strip() for text in requests if text.strip(" ,")]


def _requests_in(sentence: str) -> Iterator[str]:
    request, *others = _JOINT.split(sentence)
    opening = _less_lead_ins(tokenise(request))  # of the request so far
    for joint, piece in zip(others[::2], others[1::2], strict=True):
        run = _less_lead_ins(tokenise(piece))
        if not _starts_anew(opening, joint, run):
            request += joint + piece
            if len(request) - len(piece) <= OPENING or (run and not opening):
                opening = _less_lead_ins(tokenise(request[-OPENING - len(piece) :]))
        elif joint.lower() == "but":
            yield request
            request, opening = joint + piece, run
        else:
            yield f"{request},"
            request, opening = piece, run
    yield request


def _starts_anew(opening: Run, joint: str, run: Run) -> bool:
    """Unlike the second verb of "don't add it and check out"."""
    is_governed = starting(opening, "refusals", "musings") and joint.lower() == "and" and starting(run, *_VERBS)
    return bool(opening and starting(run, *_VERBS, "openers", "refusals") and not is_governed)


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


def _repeats(command: Command, earlier: list[Command]) -> bool:
    """ "I'll take the second one, add it to my cart" adds it once."""
    if not isinstance(command, ChangeCart) or command.action != "add":
        return False
    is_bare = not (command.quantity or command.options or telling(tokenise(command.which)))
    return is_bare and any(isinstance(other, ChangeCart) and other.action == "add" for other in earlier[-1:])


def _takes_it_back(run: Run) -> bool:
    refusal = starting(run, "refusals")
    return bool(refusal) and not telling(run[refusal + starting(run[refusal:], *_CART_VERBS) :])


def _errand(text: str, run: Run, earlier: list[Command], context: Context) -> list[Command]:
    if not run or (starting(run, "idioms") and not has_a_place(run)):
        return []
    if _asks_for_a_person(run):
        return [Converse(topic="person"), LookUpPolicy(question=text, if_covered=True)]
    in_hand = context.memory.basket.in_hand or any(isinstance(command, ChangeCart) for command in earlier)
    talk = CartTalk(context, in_hand, goes_on=bool(_GOING_ON.match(text)), is_asked=text.endswith("?"))
    if (held := starting(run, "refusals", "musings")) > starting(run, "verbs.remove", "other.choice"):
        return _not_to_be_done(run[held:], talk, is_refusal=bool(starting(run, "refusals")))
    return _checking_out(run, earlier, talk) or about_orders(text, run, context.memory) or _on_products(run, talk)


def _checking_out(run: Run, earlier: list[Command], talk: CartTalk) -> list[Command]:
    if not _asks_to_check_out(run, talk):
        return []
    memory = talk.context.memory
    has_a_cart = bool(earlier or memory.basket.lines)
    is_paying = memory.has_ordered and not has_a_cart and "pay" in words_of(run)
    return [PointAtOrder() if is_paying else CheckOut()]


def _asks_to_check_out(run: Run, talk: CartTalk) -> bool:
    if not (bare := before_all(without_the_cart(run)[0], "trailing", "place_links")):
        return False
    if is_only(bare, "checkout.asks") or (talk.in_hand and is_only(bare, "checkout.of_it")):
        return True
    return bool(talk.context.memory.basket.lines) and not talk.is_asked and _heads_for_checkout(run)


def _on_products(run: Run, talk: CartTalk) -> list[Command]:
    run = _less_its_aside(_by_its_place(run), talk.context)
    commands = comparison(run, talk.context) or talk.commands(run)
    adds = any(isinstance(command, ChangeCart) and command.action in ("add", "add_another") for command in commands)
    return [Remind(topic="cart_left_alone")] if adds and has(run, "postponing") else commands


def _heads_for_checkout(run: Run) -> bool:
    """However it is put. That only shows the summary, so a loose reading is safe."""
    words = words_of(run)
    if len(run) > 8 or "not" in words or has(run, "postponing") or starting(run, "verbs.add", "verbs.remove"):
        return False
    is_held = not {"no", "before", "after", "at", "during"}.isdisjoint(words) and words[-1] != "checkout"
    return _names_the_checkout(run) and not is_held


def _names_the_checkout(run: Run) -> bool:
    words = words_of(run)
    if "checkout" in words or words[-2:] == ("check", "out"):
        return True
    return contains(words, ("check", "out")) and len(telling(run)) < 4 and not contains(words, ("out", "the"))


def _by_its_place(run: Run) -> Run:
    """ "Take the tutor's back out, the first one": the place says which is meant."""
    at = max((n for n, token in enumerate(run) if token.term == ","), default=0)
    place = [token for token in run[at + 1 :] if token.is_word]
    if len(place) <= 3 and is_a_place(place) and _removes_by_name(run[:at]):
        return [*tokenise("remove"), *place]
    return run


def _removes_by_name(run: Run) -> bool:
    removes = starting(run, "verbs.remove") or (words_of(run[:1]) == ("take",) and has(run, "marks.out"))
    return bool(removes) and not has_a_place(run) and not any(token.number for token in run)


def _less_its_aside(run: Run, context: Context) -> Run:
    """ "Add two of the third, the twins will fight otherwise": a reason is no part of the request."""
    at = next((n for n, token in enumerate(run) if token.term == "," and n > 1), len(run))
    opens_a_request = starting(run, *_CART_VERBS, "verbs.want") or number_at(run)[1]
    is_a_request = opens_a_request and any(points(run[n:at]) for n in range(at))
    return run[:at] if is_a_request and _is_a_reason(run[at + 1 :], context) else run


def _is_a_reason(aside: Run, context: Context) -> bool:
    if words_of(aside[:1]) == ("and",) or starting(aside, "postponing") or has_a_place(aside):
        return False
    words = telling(aside)
    if any(is_an_option(word, context.profile) for word in words):
        return False
    has_a_verb = not set(word_list("errands.words.in_a_reason")).isdisjoint(words_of(aside))
    return has_a_verb or (bool(words) and not any(context.in_a_title((word,)) for word in words))


def _asks_for_a_person(run: Run) -> bool:
    """Unlike "a wig of human hair" or "a gift for a manager"."""
    if not has(run, "other.person"):
        return False
    asking = word_list("errands.words.reaching")
    others = [word for word in telling(run) if not any(word in phrase for phrase in phrases("other.person"))]
    return any(word in asking for word in words_of(run)) or (
        "for" not in words_of(run) and set(others) <= {"give", "put", "through", "help"}
    )


def _not_to_be_done(run: Run, talk: CartTalk, *, is_refusal: bool) -> list[Command]:
    if not is_refusal:
        return []
    bare = before_all(after_all(run, "lead_ins"), "trailing", "postponing", "also")
    if words_of(bare[-1:]) == ("yet",):
        bare = before_all(bare[:-1], "trailing")
    if starting(bare, "checkout.asks", "checkout.of_it") and len(bare) <= 4:
        return [Remind(topic="not_ordered")]
    is_about_the_cart = starting(bare, *_CART_VERBS) and (talk.commands(bare) or not telling(bare[1:]))
    is_a_demand = not {"that", "without", "unless"}.isdisjoint(words_of(bare)[2:])  # "I will not buy one that…"
    return [Remind(topic="cart_left_alone")] if is_about_the_cart and not is_a_demand else []
