"""The cart. No call has a price in it: each is read from the catalog."""

from dataclasses import dataclass, replace
from typing import assert_never
from uuid import uuid4

from shelftalk.catalog_db.shelf import Item, Shelf
from shelftalk.state.basket import MOST_LINES, MOST_OF_ONE, Basket, Ids, Line, with_line, without
from shelftalk.state.commands import Action, ChangeCart, as_call, by_ids, by_product
from shelftalk.state.memory import Listing, Memory
from shelftalk.state.questions import Offer, WhichOption
from shelftalk.tools.context import ToolContext
from shelftalk.tools.options import Selection
from shelftalk.tools.outcomes import CartShown, Notice, OptionNeeded, Outcome, Step, YesOrNo
from shelftalk.tools.variants import pick_variant


@dataclass(frozen=True)
class CartCall:
    """`line` is in the cart or saved, and `product` is to go in. An action that lacks its own does nothing."""

    action: Action
    line: Item | None = None
    product: Item | None = None
    selection: Selection | None = None  # among the product's variants; with None, just this one
    quantity: int | None = None


def change_cart(call: CartCall, context: ToolContext) -> Step:
    change = _CartChange(call, context.memory.with_basket(in_hand=True), context.shelf)
    change.run()
    is_changed = change.memory.basket.lines != context.memory.basket.lines
    return change.memory, [*change.outcomes, CartShown()] if is_changed else change.outcomes


def line_for(item: Item, quantity: int) -> Line:
    return Line(ids=item.ids, quantity=quantity, title=item.variant_name[:200], price=item.variant.price)


class _CartChange:
    def __init__(self, call: CartCall, memory: Memory, shelf: Shelf) -> None:
        self._call, self.memory, self._shelf = call, memory, shelf
        self.outcomes: list[Outcome] = []

    def run(self) -> None:
        call, basket = self._call, self.memory.basket
        match call.action:
            case "show":
                self.memory = self.memory.with_basket(on_show=True)
                self.outcomes.append(CartShown(in_full=True))
            case "empty":
                self.memory = self.memory.with_basket(lines=())
                self.outcomes.append(Notice("emptied" if basket.lines else "was_empty"))
            case "add" | "add_another" | "change":
                if call.product:
                    self._add(call.product, instead_of=call.line if call.action == "change" else None)
            case "remove" | "set_quantity" | "save" | "restore":
                if call.line:
                    self._edit(call.line)
            case _:
                assert_never(call.action)

    def _edit(self, line: Item) -> None:
        call, held = self._call, self.memory.basket.quantity_of(line.ids)
        asked = held if call.quantity is None else call.quantity
        match call.action:
            case "remove":
                self._set(line, max(0, held - asked))
            case "set_quantity":
                self._set(line, asked)
            case "save":
                self._save(line)
            case "restore":
                self._restore(line)

    def _add(self, product: Item, instead_of: Item | None = None) -> None:
        item = self._variant_of(product)
        if isinstance(item, Notice):
            self.outcomes.append(item)
            return
        if isinstance(item, OptionNeeded):
            self._wait_for_an_option(item, instead_of)
            return
        basket, old, asked = self.memory.basket, instead_of.ids if instead_of else None, self._call.quantity
        quantity = (basket.quantity_of(old) if old else 1) if asked is None else asked
        held, name = 0 if old == item.ids else basket.quantity_of(item.ids), item.variant_name
        if item.variant.on_request:
            self.outcomes.append(Notice("on_request", name))
        elif not held and not old and len(basket.lines) >= MOST_LINES:
            self.outcomes.append(Notice("cart_full", quantity=MOST_LINES))
        elif self._is_said_twice(item):
            return
        elif not quantity:
            self.outcomes.append(Notice("none_added"))
        elif self._is_too_many(item, held + quantity, instead_of) or self._is_uneven(item, held + quantity, instead_of):
            return
        elif old == item.ids and asked is None:
            self.outcomes.append(Notice("already_in_cart", name))
        else:
            self._put(item, held + quantity, old)
            kind, other = ("changed", instead_of.variant_name) if instead_of else ("added", "")
            variant = item.variant
            self.outcomes.append(Notice(kind, name, other, quantity, variant.price, price_from=variant.price_from))
            if variant.ordering.awaited:
                self.outcomes.append(Notice("awaited"))

    def _is_said_twice(self, item: Item) -> bool:
        """ "I want the blue one. Add the blue mug" asks for one."""
        basket, call = self.memory.basket, self._call
        if call.action != "add" or call.quantity or not basket.earlier or basket.earlier.turn != self.memory.turn:
            return False
        return basket.quantity_of(item.ids) > Basket(lines=basket.earlier.lines).quantity_of(item.ids)

    def _variant_of(self, product: Item) -> Item | OptionNeeded | Notice:
        selection = self._call.selection
        if selection is None and product.in_stock:
            return product
        if selection is None and any(own.in_stock for own in self._shelf.variants_of(product.product.id)):
            return Notice("sold_out", product.variant_name)  # and no other variant may stand in for it
        line = self._call.line
        usual = line.variant.options if line and line.product.id == product.product.id else {}
        return pick_variant(product, selection or Selection(), usual, self.memory, self._shelf)

    def _wait_for_an_option(self, needed: OptionNeeded, instead_of: Item | None) -> None:
        call, product = self._call, needed.product
        asked = self.memory.just_asked
        if isinstance(asked, WhichOption) and needed.reason == "unchosen" and not instead_of:
            words = call.selection.words if call.selection else ""
            later = ChangeCart(action="add", which=by_product(*product.ids), options=words, quantity=call.quantity)
            self.memory = self.memory.asking(asked.model_copy(update={"then": (*asked.then, as_call(later))}))
            self.outcomes.append(Notice("comes_next", product.name))
            return
        self.outcomes.append(needed)
        self.memory = self.memory.discussing([product.ids])
        if needed.substitutes:  # they are numbered, so they are what "the first one" now means
            listing = Listing(variant_ids=tuple(match.item.ids for match in needed.substitutes))
            self.memory = self.memory.replacing(listing=listing)
        if not needed.option or self.memory.is_waiting:
            return
        # What could not be had is not kept, or it would be asked for again.
        kept = call.selection.words if call.selection and needed.reason == "unchosen" else ""
        is_swap = instead_of and instead_of.product.id != product.product.id
        waiting = ChangeCart(
            action=call.action,
            which=by_ids(*(instead_of or product).ids),
            options=f"{by_ids(*product.ids)} {kept}" if is_swap else kept,
            quantity=call.quantity,
        )
        question = WhichOption(call=as_call(waiting), option=needed.option.name, answers=needed.answers)
        self.memory = self.memory.asking(question)

    def _is_too_many(self, item: Item, wanted: int, instead_of: Item | None = None) -> bool:
        """If so, it offers the number that can be had."""
        stock = item.variant.stock
        most = item.variant.ordering.rounded_down(MOST_OF_ONE if stock is None else min(stock, MOST_OF_ONE))
        if wanted <= most:
            return False
        if not most:  # fewer are left than the least that is sold
            self.outcomes.append(Notice("sold_out", item.variant_name))
            return True
        held, limit = self.memory.basket.quantity_of(item.ids), "stock" if most == stock else "limit"
        self.memory = self.memory.discussing([item.ids])
        if held >= most:
            self.outcomes.append(Notice(f"{limit}_reached", item.variant_name, quantity=most))
            return True
        self._offer(item, most, Notice(f"{limit}_short", item.variant_name, quantity=most), instead_of)
        return True

    def _is_uneven(self, item: Item, wanted: int, instead_of: Item | None) -> bool:
        """If it is not sold in that number, it offers the next in which it is."""
        if (quantity := item.variant.ordering.rounded_up(wanted)) != wanted:
            self._offer(item, quantity, Notice("sold_by", item.variant_name, quantity=quantity), instead_of)
        return quantity != wanted

    def _offer(self, item: Item, total: int, why: Notice, instead_of: Item | None) -> None:
        held = 0 if instead_of == item else self.memory.basket.quantity_of(item.ids)
        offer = ChangeCart(action="add", which=by_ids(*item.ids), quantity=total - held)
        removal = [ChangeCart(action="remove", which=by_ids(*instead_of.ids))] if instead_of else []
        self.memory = self.memory.discussing([item.ids]).asking(Offer(calls=tuple(map(as_call, (*removal, offer)))))
        self.outcomes += [why, YesOrNo("quantity", str(total))]

    def _set(self, item: Item, quantity: int) -> None:
        """One more or one fewer goes on to the next number in which it is sold."""
        ordering, is_more = item.variant.ordering, quantity > self.memory.basket.quantity_of(item.ids)
        quantity = ordering.rounded_up(quantity) if is_more else ordering.rounded_down(quantity)
        if not quantity or not self._is_too_many(item, quantity):
            self._put(item, quantity)
            self.outcomes.append(Notice("now_have" if quantity else "removed", item.variant_name, quantity=quantity))

    def _save(self, item: Item) -> None:
        basket = self.memory.basket
        line = line_for(item, basket.quantity_of(item.ids) or 1)
        if all(own.ids != line.ids for own in basket.saved) and len(basket.saved) >= MOST_LINES:
            self.outcomes.append(Notice("saved_full", quantity=MOST_LINES))
            return
        memory = self.memory.with_basket(lines=without(basket.lines, line.ids), saved=with_line(basket.saved, line))
        self.memory = memory.discussing([item.ids])
        self.outcomes.append(Notice("saved", item.variant_name))

    def _restore(self, item: Item) -> None:
        before = self.memory.basket
        quantity = self._call.quantity or next(line.quantity for line in before.saved if line.ids == item.ids)
        self._call = replace(self._call, action="add", selection=None, quantity=quantity)
        self._add(item)
        if self.memory.basket.lines != before.lines:
            self.memory = self.memory.with_basket(saved=without(before.saved, item.ids))

    def _put(self, item: Item, quantity: int, instead_of: Ids | None = None) -> None:
        basket = self.memory.basket
        lines = with_line(basket.lines, line_for(item, quantity), instead_of)
        self.memory = self.memory.with_basket(lines=lines, key=basket.key or uuid4().hex).discussing([item.ids])
