"""The cart. No command has a price in it: each is read from the catalog."""

from typing import Literal, assert_never
from uuid import uuid4

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import are_options
from shelftalk.interpreters.rules.references import Pointed, Unclear, exactly, point_at
from shelftalk.money import show_money
from shelftalk.replies.shopping import name_of
from shelftalk.state.basket import MOST_LINES, MOST_OF_ONE, Ids, Line, with_line, without
from shelftalk.state.commands import ChangeCart, as_call
from shelftalk.state.memory import Choosing, Listing, Memory
from shelftalk.state.outcomes import CartShown, Notice, Outcome
from shelftalk.state.turn import Question
from shelftalk.text.words import Terms, terms
from shelftalk.tools.pointing import Step, ask_which, discussing, ids_of
from shelftalk.tools.variants import pick_variant


def change_cart(memory: Memory, shelf: Shelf, command: ChangeCart) -> Step:
    counter = _Counter(memory, shelf, command)
    counter.run()
    changed = counter.memory.basket.lines != memory.basket.lines
    return counter.memory, [*counter.outcomes, *[CartShown()] * changed]


def line_for(item: Item, quantity: int) -> Line:
    return Line(ids=ids_of(item), quantity=quantity, title=name_of(item)[:200], price=item.variant.price)


class _Counter:
    """One command, carried out."""

    def __init__(self, memory: Memory, shelf: Shelf, command: ChangeCart) -> None:
        self.memory, self._shelf, self._command = memory, shelf, command
        self.outcomes: list[Outcome] = []
        self._change(in_hand=True)

    def run(self) -> None:
        action, basket = self._command.action, self.memory.basket
        match action:
            case "show":
                self._change(on_show=True)
                self.outcomes.append(CartShown(in_full=True))
            case "empty":
                self._change(lines=())
                self._say("I've emptied your cart." if basket.lines else "There was nothing in your cart.")
            case "add":
                for item, words in self._meant(self._command.which, "store"):
                    self._add(item, words, {})
            case "save":
                for item, _ in self._meant(self._command.which, "cart" if self._points_at_the_cart() else "store"):
                    self._save(item)
            case "restore":
                for item, _ in self._meant(self._command.which, "saved"):
                    self._restore(item)
            case "add_another" | "remove" | "set_quantity" | "change":
                for item, words in self._meant(self._command.which, "cart"):
                    self._alter(item, words)
            case _:
                assert_never(action)

    def _alter(self, item: Item, words: Terms) -> None:
        command, held = self._command, self.memory.basket.quantity_of(ids_of(item))
        if command.action == "add_another":
            self._add(item, words, item.variant.options)
        elif command.action == "remove":
            self._set(item, max(0, held - (held if command.quantity is None else command.quantity)))
        elif command.action == "set_quantity":
            self._set(item, held if command.quantity is None else command.quantity)
        elif are_options(terms(command.options), self._shelf.profile):
            self._add(item, terms(command.options), item.variant.options, instead_of=item)
        else:
            self._swap(item)

    def _swap(self, old: Item) -> None:
        reference = point_at(self._command.options, Context(self._shelf, self.memory))
        if isinstance(reference, Pointed) and len(reference.items) == 1:
            self._add(reference.items[0], reference.rest, {}, instead_of=old)
        else:
            unclear = Unclear(reference.items) if isinstance(reference, Pointed) else reference
            waiting = self._command.model_copy(update={"which": exactly(old)})
            self.memory, outcomes = ask_which(unclear, waiting, self.memory, self._shelf, slot="options")
            self.outcomes += outcomes

    def _points_at_the_cart(self) -> bool:
        lines = [line.ids for line in self.memory.basket.lines]
        listed, held = (point_at(self._command.which, Context(self._shelf, self.memory), own) for own in (None, lines))
        if isinstance(listed, Pointed) and all(item.product.id not in dict(lines) for item in listed.items):
            return False
        return bool(lines) and (isinstance(held, Pointed | Unclear))

    def _meant(self, which: str, where: Literal["store", "cart", "saved"]) -> list[tuple[Item, Terms]]:
        basket = self.memory.basket
        among = {"store": None, "cart": basket.lines, "saved": basket.saved}[where]
        if among == ():
            self._say("There's nothing in your cart yet." if where == "cart" else "You haven't saved anything.")
            return []
        reference = point_at(which, Context(self._shelf, self.memory), [line.ids for line in among] if among else None)
        if isinstance(reference, Pointed):
            return [(item, (*reference.rest, *terms(self._command.options))) for item in reference.items]
        self.memory, outcomes = ask_which(reference, self._command, self.memory, self._shelf, where)
        self.outcomes += outcomes
        return []

    def _add(self, product: Item, words: Terms, usual: dict[str, str], instead_of: Item | None = None) -> None:
        is_exact = self._command.which == exactly(product) and not words and not instead_of
        item = (
            product if is_exact and product.in_stock else pick_variant(product, words, self.memory, self._shelf, usual)
        )
        if (
            is_exact
            and not product.in_stock
            and any(own.in_stock for own in self._shelf.variants_of(product.product.id))
        ):
            self._say(f"Sorry, the {name_of(product)} is sold out.")  # and no other variant may stand in for it
            return
        if isinstance(item, Notice):
            self._wait_for_an_option(item, product, words, instead_of)
            return
        basket, old = self.memory.basket, ids_of(instead_of) if instead_of else None
        asked = self._command.quantity
        quantity = (basket.quantity_of(old) if old else 1) if asked is None else asked
        held = basket.quantity_of(ids_of(item)) * (old != ids_of(item))
        price = show_money(item.variant.price, self._shelf.profile.currency)
        if item.variant.on_request:
            self._say(f"The {name_of(item)} is priced on request, so I can't add it. Please ask the store for a quote.")
        elif not held and not old and len(basket.lines) >= MOST_LINES:
            self._say(f"A cart holds up to {MOST_LINES} different items. Check out, or remove one first.")
        elif not quantity:
            self._say("I haven't added any.")
        elif self._is_too_many(item, held + quantity, instead_of):
            return
        elif old == ids_of(item) and asked is None:
            self._say(f"Your cart already has the {name_of(item)}.")
        else:
            self._put(item, held + quantity, old)
            added = (
                f"{quantity} × {name_of(item)} at {'from ' * item.variant.price_from}{price}{' each' * (quantity > 1)}"
            )
            self._say(f"Changed the {name_of(instead_of)} to {added}." if instead_of else f"Added {added}.")

    def _wait_for_an_option(self, notice: Notice, product: Item, words: Terms, instead_of: Item | None) -> None:
        self.outcomes.append(notice)
        self.memory = discussing(self.memory, [product])
        if notice.cards:  # they are numbered, so they are what "the first one" now means
            listing = Listing(variant_ids=tuple((card.id, card.variant_id) for card in notice.cards))
            self.memory = self.memory.model_copy(update={"listing": listing})
        if notice.question and not (self.memory.choosing and self.memory.choosing.asked_on == self.memory.turn):
            # What could not be had is not kept, or it would be asked for again.
            kept = " ".join(words) if notice.text.endswith(":") and not notice.cards else ""
            is_swap = instead_of and instead_of.product.id != product.product.id
            slots = {
                "which": exactly(instead_of or product),
                "options": f"{exactly(product)} {kept}" if is_swap else kept,
            }
            tool, arguments = as_call(self._command.model_copy(update=slots))
            choosing = Choosing(
                tool=tool,
                arguments=arguments,
                candidates=(ids_of(product),),
                slot="options",
                option=notice.question.attribute,
                answers=tuple(notice.question.options),
                asked_on=self.memory.turn,
            )
            self.memory = self.memory.model_copy(update={"choosing": choosing})

    def _is_too_many(self, item: Item, wanted: int, instead_of: Item | None = None) -> bool:
        """If so, it offers the number that can be had."""
        stock = item.variant.stock
        most = MOST_OF_ONE if stock is None else min(stock, MOST_OF_ONE)
        if wanted <= most:
            return False
        held, name = self.memory.basket.quantity_of(ids_of(item)), name_of(item)
        limit = f"We only have {most} of the {name}" if most == stock else f"I can take up to {most} of the {name}"
        self.memory = discussing(self.memory, [item])
        if held >= most:
            self._say(f"{limit}, and your cart has {'it' if held == 1 else 'them all'}.")
            return True
        offer = ChangeCart(action="add", which=exactly(item), quantity=most - held)
        removal = [ChangeCart(action="remove", which=exactly(instead_of))] if instead_of else []
        question = Question(attribute="quantity", text=f"Would you like {most}?", options=["yes", "no"])
        self.memory = self.memory.model_copy(update={"on_yes": tuple(map(as_call, (*removal, offer)))})
        self.outcomes.append(Notice(f"{limit}, so I haven't changed your cart.", question))
        return True

    def _set(self, item: Item, quantity: int) -> None:
        if not self._is_too_many(item, quantity):
            self._put(item, quantity)
            self._say(f"You now have {quantity} × {name_of(item)}." if quantity else f"Removed the {name_of(item)}.")

    def _save(self, item: Item) -> None:
        basket = self.memory.basket
        line = line_for(item, basket.quantity_of(ids_of(item)) or 1)
        if line.ids not in dict.fromkeys(own.ids for own in basket.saved) and len(basket.saved) >= MOST_LINES:
            self._say(f"You can save up to {MOST_LINES} items.")
            return
        self._change(lines=without(basket.lines, line.ids), saved=with_line(basket.saved, line))
        self.memory = discussing(self.memory, [item])
        self._say(f"Saved the {name_of(item)} for later. Say “move it back to my cart” when you want it.")

    def _restore(self, item: Item) -> None:
        before = self.memory.basket
        quantity = self._command.quantity or next(line.quantity for line in before.saved if line.ids == ids_of(item))
        self._command = ChangeCart(action="add", which=exactly(item), quantity=quantity)
        self._add(item, (), item.variant.options)
        if self.memory.basket.lines != before.lines:
            self._change(saved=without(before.saved, ids_of(item)))

    def _put(self, item: Item, quantity: int, instead_of: Ids | None = None) -> None:
        basket = self.memory.basket
        self._change(lines=with_line(basket.lines, line_for(item, quantity), instead_of), key=basket.key or uuid4().hex)
        self.memory = discussing(self.memory, [item])

    def _change(self, **fields: object) -> None:
        self.memory = self.memory.model_copy(update={"basket": self.memory.basket.model_copy(update=fields)})

    def _say(self, text: str) -> None:
        self.outcomes.append(Notice(text))
