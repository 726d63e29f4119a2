"""One request about the cart, from its verb and its object.

Most of these verbs also steer a search ("add 16 GB", "drop HP"). So one counts here only when the cart is named, or
its object is a product that has been shown, is in the cart, or is named outright.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from shelftalk.interpreters.rules.antecedents import place_named
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import are_options, is_an_option
from shelftalk.interpreters.rules.objects import (
    before_the_attribute,
    is_a_place,
    is_a_preference,
    is_a_sort_order,
    is_a_wish,
    is_graded,
    is_in_full,
    is_to_a_number,
    parts_of,
    points,
    quantified,
    telling,
    without_the_cart,
)
from shelftalk.interpreters.rules.references import Absent, Pointed, Reference, Unclear, point_at, says
from shelftalk.interpreters.rules.wordlist import (
    Run,
    after_all,
    before_all,
    found_in,
    has,
    is_only,
    number_at,
    starting,
    taken_out,
    text_of,
    without,
    words_of,
)
from shelftalk.state.commands import Action, ChangeCart, Command, Remind
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import terms

LARGEST_BARE_QUANTITY = 30  # "make it 700" is a budget
MOST_SPLITS, LONGEST_NAME = 8, 24  # of a request to change something, since each reading looks at all its words
_ASKED_OF = (("you",), ("they",))
_MONEY = ("$", "€", "£", "₹")


@dataclass(frozen=True)
class CartTalk:
    context: Context
    in_hand: bool  # the last thing done was to the cart
    goes_on: bool = False  # this request starts with "and" or "also"
    is_asked: bool = False  # it ends in a question mark
    is_placed: bool = False  # this request names the cart

    def commands(self, run: Run) -> list[Command]:
        rest, is_placed = without_the_cart(run)
        talk, rest = replace(self, is_placed=is_placed), before_all(rest, "trailing")
        start, end = next(found_in(rest, "marks.instead"), (0, 0))
        if (
            start
            and number_at(rest[end:])[1] == len(rest[end:]) > 0
            and any(token.number or token.term == "of" for token in rest[:start])
        ):
            rest = before_all(rest[:start], "trailing")  # "two of the first, not three"
        if not is_placed and (words_of(run[1:2]) in _ASKED_OF or is_a_sort_order(run)):
            return talk._whole_cart(rest)  # "do you have it in large", "put the cheapest first"
        readers = (
            talk._whole_cart,
            talk._saving,
            talk._restoring,
            talk._removing,
            talk._changing,
            talk._counting,
            talk._following_up,
            talk._adding,
        )
        return next(filter(None, (read(rest) for read in readers)), [])

    @property
    def _has_cart(self) -> bool:
        return self.in_hand or bool(self.context.memory.basket.lines)

    def _in_cart(self, run: Run) -> Reference:
        return point_at(text_of(run), self.context, [line.ids for line in self.context.memory.basket.lines])

    def _is_in_cart(self, run: Run) -> bool:
        """Whether these words are about a line of the cart, and not about the search."""
        if self.is_placed or not self._has_cart:
            return self.is_placed
        if _is_a_pronoun(run):
            return self.in_hand
        reference = self._in_cart(run)
        if _is_named_in_full(run, reference):
            return True
        if isinstance(reference, Absent) or is_a_preference(run, self.context):  # "forget the touchscreen"
            return False
        return points(run) or (self.in_hand and isinstance(reference, Pointed))

    def _whole_cart(self, run: Run) -> list[Command]:
        if self._empties_it(run):
            return [ChangeCart(action="empty")]
        return [ChangeCart(action="show")] if self._shows_it(run) or self._asks_its_total(run) else []

    def _empties_it(self, run: Run) -> bool:
        if not (verb := starting(run, "verbs.empty")) or telling(run[verb:]):
            return False
        is_everything = not {"everything", "all"}.isdisjoint(words_of(run))
        return self.is_placed or (is_everything and self.in_hand) or (run[0].term == "empty" and self._has_cart)

    def _shows_it(self, run: Run) -> bool:
        if not self.is_placed:
            return False
        return bool(starting(run, "verbs.show")) or not telling(run) or run[0].term in ("is", "do", "how")

    def _asks_its_total(self, run: Run) -> bool:
        if run and is_only(run, "marks.bare_total"):
            return True
        return self._has_cart and has(run, "marks.total") and (bool(starting(run, "verbs.show")) or len(run) <= 4)

    def _saving(self, run: Run) -> list[Command]:
        rest, is_later = taken_out(run, "marks.later")
        verb = starting(rest, "verbs.save", "verbs.add")
        if verb and (is_later or (run[0].term == "save" and points(run[1:]))):
            return [ChangeCart(action="save", which=text_of(rest[verb:]))]
        return []

    def _restoring(self, run: Run) -> list[Command]:
        rest, is_saved = taken_out(run, "marks.saved")
        saved = [line.ids for line in self.context.memory.basket.saved]
        if not saved or not (verb := starting(rest, "verbs.restore")):
            return []
        which = text_of(without(rest[verb:], "back"))
        is_back = is_saved or "back" in words_of(rest) or run[0].term in ("move", "restore")
        if is_back and not isinstance(point_at(which, self.context, saved), Absent):
            return [ChangeCart(action="restore", which=which)]
        return []

    def _removing(self, run: Run) -> list[Command]:
        verb = starting(run, "verbs.remove")
        if not verb and self._is_a_parted_removal(run):
            verb, run = 1, without(run[:-1], "back")
        if not verb or is_to_a_number(run):
            return []
        has_an_object = run[verb:] or self.is_placed or words_of(run[:1]) == ("remove",)
        return self._removals(run[verb:]) if has_an_object else []

    def _is_a_parted_removal(self, run: Run) -> bool:
        """ "Take the gloves out", "put them back"."""
        if not run or run[0].term not in word_list("errands.words.parted_removal"):
            return False
        return has(run[-1:], "marks.out") or (run[0].term == "put" and run[-1].term == "back" and not self.is_placed)

    def _removals(self, objects: Run) -> list[Command]:
        commands: list[Command] = []
        for part in parts_of(objects):
            quantity, name = quantified(before_all(part, "also", "trailing"))
            name = self._trimmed(name, cart=True)
            if not self._is_in_cart(name):
                return []
            commands.append(ChangeCart(action="remove", which=text_of(name), quantity=quantity))
        return commands

    def _changing(self, run: Run) -> list[Command]:
        if not (verb := starting(run, "verbs.change")) or not self._has_cart:
            return []
        if starting(run, "marks.make_it") and (counted := self._counting(run)):
            return counted  # in "make it 2 of the second one", the last word is no quantity
        rest, of_quantity = taken_out(before_all(run[verb:], "trailing", "also"), "marks.quantity")
        for old, new in islice(self._old_and_new(without(rest, "out", "instead")), MOST_SPLITS):
            line = self._line_named(old, of_quantity=of_quantity)
            if line is not None and (changes := self._changes(line, new, of_quantity=of_quantity)):
                return changes
        return []

    def _old_and_new(self, run: Run) -> Iterator[tuple[Run, Run]]:
        """Each way to part what is changed from what it becomes."""
        if links := list(found_in(run, "marks.into")):
            return ((run[:start], run[end:]) for start, end in links)
        starts = range(1, min(len(run), LONGEST_NAME))
        return ((run[:at], run[at:]) for at in starts if self._is_a_value(run[at:]))

    def _line_named(self, old: Run, *, of_quantity: bool) -> Run | None:
        """The words for it, which may be none. None if they are not about the cart."""
        old = after_all(without(old, "my"), "place_links", "marks.into")
        if of_quantity or words_of(old)[-1:] in (("size",), ("color",)):
            old = before_the_attribute(old)
            if not old and (of_quantity or self.in_hand):
                return old
        return old if self._is_in_cart(old) else None

    def _changes(self, line: Run, new: Run, *, of_quantity: bool) -> list[Command]:
        parts = filter(None, (before_all(part, "trailing") for part in parts_of(new)))  # "an 8, and two pairs"
        changes = [self._change_to(line, part, is_quantity=of_quantity) for part in parts]
        return list(filter(None, changes)) if all(changes) else []

    def _is_a_value(self, run: Run) -> bool:
        first = parts_of(run)[0]
        return not telling(quantified(first)[1]) or are_options(words_of(first), self.context.profile)

    def _change_to(self, old: Run, new: Run, *, is_quantity: bool = False) -> Command | None:
        (quantity, rest), (_, digits) = quantified(new), number_at(new)
        is_quantity |= bool(digits and starting(new[digits:], "counters"))
        if quantity is not None and not telling(rest) and (is_quantity or not self._is_a_size(old, quantity)):
            is_meant = is_quantity or self._is_plausible(quantity, old)
            return ChangeCart(action="set_quantity", which=text_of(old), quantity=quantity) if is_meant else None
        is_a_choice = self._is_a_choice(new)
        return ChangeCart(action="change", which=text_of(old), options=text_of(new)) if is_a_choice else None

    def _is_plausible(self, quantity: int, line: Run) -> bool:
        return self.is_placed or quantity <= LARGEST_BARE_QUANTITY or is_a_place(line)

    def _is_a_choice(self, run: Run) -> bool:
        """Of options, or of another product."""
        if are_options(words_of(run), self.context.profile) and not is_a_place(run):
            return True
        if not (points(run) or self.is_placed) or is_a_wish(run, self.context):
            return False
        return not isinstance(point_at(text_of(run), self.context), Absent)

    def _is_a_size(self, old: Run, number: int) -> bool:
        """ "I meant 10", of boots that come in a 10."""
        reference = self._in_cart(old) if self.context.memory.basket.lines else None
        variants = (
            self.context.shelf.variants_of(reference.items[0].product.id) if isinstance(reference, Pointed) else []
        )
        return number > 4 and any(
            str(number) in terms(text) for item in variants for text in item.variant.options.values()
        )

    def _counting(self, run: Run) -> list[Command]:
        """ "Two of the first one": the quantity of a line that the cart has, and otherwise an addition."""
        if self.is_asked or "of" not in words_of(run) or has(run, "also", "marks.more"):
            return []
        verb = starting(run, "verbs.want", "verbs.meant", "marks.make_it")
        commands: list[Command] = []
        for count, what in map(quantified, parts_of(run[verb:])):
            if not (count and (action := self._to_count(what))):
                return []
            commands.append(ChangeCart(action=action, which=text_of(what), quantity=count))
        return commands

    def _to_count(self, what: Run) -> Action | None:
        if not points(what) or is_a_wish(what, self.context):
            return None
        if self._has_cart and isinstance(self._in_cart(what), Pointed):
            return "set_quantity"
        reference = point_at(text_of(what), self.context)
        is_on_the_list = isinstance(reference, Unclear) and bool(self.context.memory.listing.variant_ids)
        return "add" if isinstance(reference, Pointed) or is_on_the_list else None

    def _following_up(self, run: Run) -> list[Command]:
        """With no verb of its own: "I meant large", "one in XL too", "another one"."""
        verb = starting(run, "verbs.meant", "verbs.add", "verbs.want")
        if not self.in_hand or (self.is_asked and not verb):
            return []
        if verb and words_of(run[-1:]) == ("total",):  # "I'll have two in total"
            found = self._change_to([], run[verb:], is_quantity=True)
        else:
            found = self._one_more(run[verb:], has_verb=bool(verb)) or self._correction(run, verb)
        return [found] if found else []

    def _one_more(self, run: Run, *, has_verb: bool) -> Command | None:
        end = next((at for at, _ in found_in(run, "also") if at), len(run))  # "a small too, for my wife"
        rest, is_another = taken_out(before_all(run[:end], "trailing"), "marks.another")
        quantity, what = quantified(rest)
        is_more = is_another or ("more" in words_of(rest) and bool(quantity))
        if is_more and self._is_only_options(what):
            return _another(what, quantity)
        is_also = end < len(run) or self.goes_on
        return self._as_well(what, quantity, has_verb=has_verb) if is_also else None

    def _as_well(self, what: Run, quantity: int | None, *, has_verb: bool) -> Command | None:
        if telling(what) and self._is_only_options(what):
            return _another(what, quantity)
        if not has_verb and (is_a_place(what) or self._is_named(what)):
            return ChangeCart(action="add", which=text_of(what), quantity=quantity)
        return None

    def _correction(self, run: Run, verb: int) -> Command | None:
        rest = before_all(run[verb:], "trailing")
        start, end = next(found_in(rest, "marks.instead"), (len(rest), len(rest)))
        new, old = without(rest[:start], "instead"), rest[end:]
        if not new or not self.context.memory.basket.lines:
            return None
        is_instead = len(new) < len(rest)
        if not (is_instead or self._corrects(run, verb, new)):
            return None
        return self._change_to([] if self._is_a_value(old) else old, new)

    def _corrects(self, run: Run, verb: int, new: Run) -> bool:
        """ "I meant large", or just "large"."""
        if verb:
            return bool(starting(run, "verbs.meant")) and (not points(new) or run[verb - 1].term.startswith("mean"))
        is_a_number = len(new) == 1 and new[0].number
        return self._is_only_options(quantified(new)[1]) and not is_a_number

    def _is_only_options(self, run: Run) -> bool:
        return not is_a_place(run) and (not telling(run) or are_options(telling(run), self.context.profile))

    def _is_named(self, run: Run) -> bool:
        reference = point_at(text_of(run), self.context) if points(run) and telling(run) else None
        return isinstance(reference, Pointed) and len(telling(run)) > 1

    def _is_named_outright(self, run: Run) -> bool:
        if self.is_asked or not telling(run):
            return False
        return _is_named_in_full(run, point_at(text_of(run), self.context))

    def _adding(self, run: Run) -> list[Command]:
        if not self._may_add(run):
            return []
        strong, mild = starting(run, "verbs.add"), starting(run, "verbs.want")
        objects = before_all(without(run[max(strong, mild) :], "me"), "also", "trailing", "place_links")
        commands: list[Command] = []
        for part in parts_of(objects):
            addition = self._one_addition(
                before_all(part, "also", "trailing"), is_sure=strong >= mild, follows=bool(commands)
            )
            if addition is None:
                return commands
            commands.append(addition)
        if any(word in _MONEY for word in words_of(run)):
            commands.append(Remind(topic="fixed_prices"))
        return commands

    def _may_add(self, run: Run) -> bool:
        has_a_verb = bool(starting(run, "verbs.add", "verbs.want"))
        if self.is_placed:
            return has_a_verb or points(run) or self._is_named_outright(run)
        return has_a_verb and run[-1].term != "back"  # "add the HP ones back" lifts an exclusion

    def _one_addition(self, part: Run, *, is_sure: bool, follows: bool) -> Command | None:
        quantity, what = quantified(part)
        if quantity and self._is_a_bare_place(part, follows=follows):
            is_listed = is_sure and self.context.memory.listing.variant_ids
            return ChangeCart(action="add", which=f"#{quantity}") if is_listed else None
        action, name, options = self._name_and_options(self._trimmed(what), follows=follows)
        reference = point_at(text_of(name), self.context)
        if not isinstance(reference, Pointed):
            name = self._by_its_price(name, part)
        if self.is_placed or follows or self._is_a_product(name, reference, is_sure=is_sure, counted=bool(quantity)):
            return ChangeCart(action=action, which=text_of(name), options=text_of(options), quantity=quantity)
        return None

    def _is_a_bare_place(self, part: Run, *, follows: bool) -> bool:
        """ "Add 2" is the second one, unless one product is in view."""
        return len(part) == 1 and bool(part[0].number) and (follows or len(self.context.memory.discussed) != 1)

    def _name_and_options(self, what: Run, *, follows: bool) -> tuple[Action, Run, Run]:
        name, options = self._parted_at_its_options(what)
        if is_a_place(name) or not are_options(telling(name), self.context.profile):
            return "add", name, options
        if follows:
            return "add_another", [], what
        return ("add", [], what) if len(self.context.memory.discussed) == 1 else ("add", name, options)

    def _parted_at_its_options(self, what: Run) -> tuple[Run, Run]:
        at = next((n for n, token in enumerate(what) if token.term in ("in", "size") and n), len(what))
        has_an_option = any(is_an_option(word, self.context.profile) for word in words_of(what[at + 1 :]))
        return (what[:at], what[at:]) if has_an_option or is_a_place(what[:at]) else (what, [])

    def _by_its_price(self, name: Run, part: Run) -> Run:
        """ "The 276 one", as its place."""
        is_priced = points(name) and any(token.number for token in part) and not is_a_place(name)
        place = place_named(quantified(part)[1], self.context) if is_priced else None
        return tokenise(f"#{place}") if place else name

    def _is_a_product(self, name: Run, reference: Reference, *, is_sure: bool, counted: bool) -> bool:
        if _is_named_in_full(name, reference) or is_a_place(name):
            return is_sure or not is_a_wish(name, self.context)
        if telling(name):
            return self._is_described(name, reference, is_sure=is_sure, counted=counted)
        if isinstance(reference, Pointed):  # "it", "both", or nothing at all
            return is_sure or bool(name)
        return is_sure and (bool(name) or counted)

    def _is_described(self, name: Run, reference: Reference, *, is_sure: bool, counted: bool) -> bool:
        if isinstance(reference, Absent) or is_a_preference(name, self.context):
            return False
        if isinstance(reference, Unclear):
            return is_sure and reference.count <= 5 and points(name)
        singles_it_out = name[-1].term == "one" and not is_graded(name, self.context)  # "give me the green one"
        return (is_sure or singles_it_out) and (points(name) or counted)

    def _trimmed(self, run: Run, *, cart: bool = False) -> Run:
        """Less a reason or a claimed price that follows it."""
        end = next((n for n, token in enumerate(run) if token.term in _MONEY), len(run))
        start = next((start for start, _ in found_in(run[:end], "asides") if start), end)
        if start == end or is_a_place(run[:start]):
            return run[:start]
        whole = self._in_cart(run[:end]) if cart else point_at(text_of(run[:end]), self.context)
        return run[:start] if isinstance(whole, Absent) else run[:end]


def _is_a_pronoun(run: Run) -> bool:
    """Or nothing at all."""
    return not run or (len(run) <= 2 and says(words_of(run), "one") and not is_a_place(run))


def _is_named_in_full(name: Run, reference: Reference) -> bool:
    return isinstance(reference, Pointed) and is_in_full(name, reference)


def _another(options: Run, quantity: int | None) -> ChangeCart:
    return ChangeCart(action="add_another", options=" ".join(telling(options)), quantity=quantity)
