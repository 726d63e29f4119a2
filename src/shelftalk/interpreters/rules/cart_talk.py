"""One request about the cart, from its verb and its object.

Most of these verbs also steer a search ("add 16 GB", "drop HP"). So one counts here only when the cart is named, or
its object is a product that has been shown, is in the cart, or is named outright.
"""

from dataclasses import dataclass, replace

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
from shelftalk.interpreters.rules.references import Absent, Pointed, Reference, point_at, says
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
    words_of,
)
from shelftalk.state.commands import Action, ChangeCart, Command, Remind
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import terms

LARGEST_BARE_QUANTITY = 30  # "make it 700" is a budget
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
        if not run or (len(run) <= 2 and says(words_of(run), "one") and not is_a_place(run)):
            return self.in_hand
        reference = self._in_cart(run)
        if isinstance(reference, Pointed) and is_in_full(run, reference):
            return True
        if isinstance(reference, Absent) or is_a_preference(run, self.context):  # "forget the touchscreen"
            return False
        return points(run) or (self.in_hand and isinstance(reference, Pointed))

    def _whole_cart(self, run: Run) -> list[Command]:
        if (verb := starting(run, "verbs.empty")) and not telling(run[verb:]):
            everything = any(word in ("everything", "all") for word in words_of(run))
            if self.is_placed or (everything and self.in_hand) or (run[0].term == "empty" and self._has_cart):
                return [ChangeCart(action="empty")]
        asks = starting(run, "verbs.show")
        is_total = is_only(run, "marks.bare_total") and bool(run)
        is_total |= self._has_cart and has(run, "marks.total") and (bool(asks) or len(run) <= 4)
        shows = self.is_placed and (bool(asks) or not telling(run) or run[0].term in ("is", "do", "how"))
        return [ChangeCart(action="show")] if shows or is_total else []

    def _saving(self, run: Run) -> list[Command]:
        rest, is_saved = taken_out(run, "marks.saved")
        kept, is_later = taken_out(run, "marks.later")
        if (verb := starting(kept, "verbs.save", "verbs.add")) and (
            is_later or (run[0].term == "save" and points(run[1:]))
        ):
            return [ChangeCart(action="save", which=text_of(kept[verb:]))]
        saved = [line.ids for line in self.context.memory.basket.saved]
        if not saved or not (verb := starting(rest, "verbs.restore")):
            return []
        which = [token for token in rest[verb:] if token.term != "back"]
        is_back = is_saved or "back" in words_of(rest) or run[0].term in ("move", "restore")
        if is_back and not isinstance(point_at(text_of(which), self.context, saved), Absent):
            return [ChangeCart(action="restore", which=text_of(which))]
        return []

    def _removing(self, run: Run) -> list[Command]:
        verb = starting(run, "verbs.remove")
        if not verb and run and run[0].term in word_list("errands.words.parted_removal"):
            is_out = has(run[-1:], "marks.out") or (
                run[0].term == "put" and run[-1].term == "back" and not self.is_placed
            )
            verb, run = int(is_out), [token for token in run[:-1] if token.term != "back"] if is_out else run
        if not verb or is_to_a_number(run):
            return []
        parts = [quantified(before_all(part, "also", "trailing")) for part in parts_of(run[verb:])]
        parts = [(quantity, self._trimmed(part, cart=True)) for quantity, part in parts]
        if not all(self._is_in_cart(part) for _, part in parts) or not (
            run[verb:] or self.is_placed or run[0].term == "remove"
        ):
            return []
        return [ChangeCart(action="remove", which=text_of(part), quantity=quantity) for quantity, part in parts]

    def _changing(self, run: Run) -> list[Command]:
        if not (verb := starting(run, "verbs.change")) or not self._has_cart:
            return []
        if starting(run, "marks.make_it") and (counted := self._counting(run)):
            return counted  # in "make it 2 of the second one", the last word is no quantity
        rest, of_quantity = taken_out(before_all(run[verb:], "trailing", "also"), "marks.quantity")
        rest = [token for token in rest if token.term not in ("out", "instead")]
        splits = [(rest[:start], rest[end:]) for start, end in found_in(rest, "marks.into")]
        splits = splits or [(rest[:at], rest[at:]) for at in range(1, len(rest)) if self._is_a_value(rest[at:])]
        for old, new in splits:
            old = after_all([token for token in old if token.term != "my"], "place_links", "marks.into")
            is_named = of_quantity or words_of(old)[-1:] in (("size",), ("color",))
            old = before_the_attribute(old) if is_named else old
            is_of_a_line = self._is_in_cart(old) or (is_named and not old and (of_quantity or self.in_hand))
            parts = [before_all(part, "trailing") for part in parts_of(new)]  # "an 8, and two pairs"
            changes = [self._change_to(old, part, is_quantity=of_quantity) for part in parts if part and is_of_a_line]
            if changes and all(changes):
                return list(filter(None, changes))
        return []

    def _is_a_value(self, run: Run) -> bool:
        first = parts_of(run)[0]
        return not telling(quantified(first)[1]) or are_options(words_of(first), self.context.profile)

    def _change_to(self, old: Run, new: Run, *, is_quantity: bool = False) -> Command | None:
        quantity, rest = quantified(new)
        which = text_of(old)
        is_quantity |= bool(number_at(new)[1] and starting(new[number_at(new)[1] :], "counters"))
        if quantity is not None and not telling(rest) and (is_quantity or not self._is_a_size(old, quantity)):
            is_plausible = is_quantity or self.is_placed or quantity <= LARGEST_BARE_QUANTITY or is_a_place(old)
            return ChangeCart(action="set_quantity", which=which, quantity=quantity) if is_plausible else None
        if are_options(words_of(new), self.context.profile) and not is_a_place(new):
            return ChangeCart(action="change", which=which, options=text_of(new))
        is_a_product = not isinstance(point_at(text_of(new), self.context), Absent) and not is_a_wish(new, self.context)
        return (
            ChangeCart(action="change", which=which, options=text_of(new))
            if is_a_product and (points(new) or self.is_placed)
            else None
        )

    def _is_a_size(self, old: Run, number: int) -> bool:
        """ "I meant 10", of boots that come in a 10."""
        reference = self._in_cart(old) if self.context.memory.basket.lines else None
        variants = (
            self.context.shelf.variants_of(reference.items[0].product.id) if isinstance(reference, Pointed) else []
        )
        return number > 4 and any(
            str(number) in terms(text) for own in variants for text in own.variant.options.values()
        )

    def _counting(self, run: Run) -> list[Command]:
        """ "Two of the first one": the quantity of a line that the cart has, and otherwise an addition."""
        verb = starting(run, "verbs.want", "verbs.meant", "marks.make_it")
        parts = [quantified(part) for part in parts_of(run[verb:])]
        is_counted = all(count and points(what) and not is_a_wish(what, self.context) for count, what in parts)
        if self.is_asked or not is_counted or "of" not in words_of(run) or has(run, "also", "marks.more"):
            return []
        commands: list[Command] = []
        for count, what in parts:
            is_held = self._has_cart and isinstance(self._in_cart(what), Pointed)
            reference = point_at(text_of(what), self.context)
            is_shown = isinstance(reference, Pointed) or bool(self.context.memory.listing.variant_ids)
            if not is_held and (isinstance(reference, Absent) or not is_shown):
                return []
            commands.append(
                ChangeCart(action="set_quantity" if is_held else "add", which=text_of(what), quantity=count)
            )
        return commands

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
        is_also = end < len(run) or self.goes_on
        is_more = is_another or ("more" in words_of(rest) and bool(quantity))
        if self._is_only_options(what) and (is_more or (is_also and telling(what))):
            return ChangeCart(action="add_another", options=" ".join(telling(what)), quantity=quantity)
        if is_also and not has_verb and (is_a_place(what) or self._is_named(what)):
            return ChangeCart(action="add", which=text_of(what), quantity=quantity)
        return None

    def _correction(self, run: Run, verb: int) -> Command | None:
        rest = before_all(run[verb:], "trailing")
        start, end = next(found_in(rest, "marks.instead"), (len(rest), len(rest)))
        new, old = [token for token in rest[:start] if token.term != "instead"], rest[end:]
        is_instead = len(new) < len(rest)
        says_so = bool(verb and starting(run, "verbs.meant")) and (not points(new) or run[verb - 1].term[:4] == "mean")
        is_bare = not verb and self._is_only_options(quantified(new)[1]) and not (len(new) == 1 and new[0].number)
        if not new or not self.context.memory.basket.lines or not (is_instead or says_so or is_bare):
            return None
        return self._change_to([] if self._is_a_value(old) else old, new)

    def _is_only_options(self, run: Run) -> bool:
        return not is_a_place(run) and (not telling(run) or are_options(telling(run), self.context.profile))

    def _is_named(self, run: Run) -> bool:
        reference = point_at(text_of(run), self.context) if points(run) and telling(run) else None
        return isinstance(reference, Pointed) and len(telling(run)) > 1

    def _is_named_outright(self, run: Run) -> bool:
        reference = point_at(text_of(run), self.context) if telling(run) and not self.is_asked else None
        return isinstance(reference, Pointed) and is_in_full(run, reference)

    def _adding(self, run: Run) -> list[Command]:
        strong, mild = starting(run, "verbs.add"), starting(run, "verbs.want")
        is_a_reprieve = words_of(run[-1:]) == ("back",) and not self.is_placed  # "add the HP ones back"
        if is_a_reprieve or not (strong or mild or (self.is_placed and (points(run) or self._is_named_outright(run)))):
            return []
        commands: list[Command] = []
        rest = [token for token in run[max(strong, mild) :] if token.term != "me"]
        for part in parts_of(before_all(rest, "also", "trailing", "place_links")):
            own = self._one_addition(
                before_all(part, "also", "trailing"), is_sure=strong >= mild, follows=bool(commands)
            )
            if own is None:
                return commands
            commands.append(own)
        return [*commands, *[Remind(topic="fixed_prices")] * any(word in _MONEY for word in words_of(run))]

    def _one_addition(self, part: Run, *, is_sure: bool, follows: bool) -> Command | None:
        memory, profile = self.context.memory, self.context.profile
        quantity, what = quantified(part)
        if quantity and len(part) == 1 and part[0].number and (follows or len(memory.discussed) != 1):
            return ChangeCart(action="add", which=f"#{quantity}") if is_sure and memory.listing.variant_ids else None
        what = self._trimmed(what)
        at = next((n for n, token in enumerate(what) if token.term in ("in", "size") and n), len(what))
        is_option = any(is_an_option(word, profile) for word in words_of(what[at + 1 :]))
        name, options = (what[:at], what[at:]) if is_option or is_a_place(what[:at]) else (what, [])
        action: Action = "add"
        if are_options(telling(name), profile) and not is_a_place(name) and (follows or len(memory.discussed) == 1):
            name, options, action = [], what, "add_another" if follows else "add"
        reference = point_at(text_of(name), self.context)
        is_priced = points(name) and any(token.number for token in part) and not is_a_place(name)
        if (
            is_priced
            and not isinstance(reference, Pointed)
            and (place := place_named(quantified(part)[1], self.context))
        ):
            name = tokenise(f"#{place}")  # "the 276 one"
        if (
            not self.is_placed
            and not follows
            and not self._is_a_product(name, reference, is_sure=is_sure, counted=bool(quantity))
        ):
            return None
        return ChangeCart(action=action, which=text_of(name), options=text_of(options), quantity=quantity)

    def _is_a_product(self, name: Run, reference: Reference, *, is_sure: bool, counted: bool) -> bool:
        is_named = isinstance(reference, Pointed) and is_in_full(name, reference)
        if is_named or is_a_place(name):
            return is_sure or not is_a_wish(name, self.context)
        if not telling(name):  # "it", "both", or nothing at all
            return (is_sure and (bool(name) or counted or isinstance(reference, Pointed))) or (
                bool(name) and isinstance(reference, Pointed)
            )
        is_shown = isinstance(reference, Pointed) or (not isinstance(reference, Absent) and reference.count <= 5)
        is_shown &= not is_a_preference(name, self.context)
        is_sure |= (
            isinstance(reference, Pointed) and words_of(name[-1:]) == ("one",) and not is_graded(name, self.context)
        )  # "give me the green one"
        return is_sure and is_shown and (points(name) or (counted and isinstance(reference, Pointed)))

    def _trimmed(self, run: Run, *, cart: bool = False) -> Run:
        """Less a reason or a claimed price that follows it."""
        end = next((n for n, token in enumerate(run) if token.term in _MONEY), len(run))
        start = next((start for start, _ in found_in(run[:end], "asides") if start), end)
        if start == end or is_a_place(run[:start]):
            return run[:start]
        whole = self._in_cart(run[:end]) if cart else point_at(text_of(run[:end]), self.context)
        return run[:start] if isinstance(whole, Absent) else run[:end]
