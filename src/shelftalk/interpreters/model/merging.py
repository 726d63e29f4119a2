"""Joins the model's commands to the rules'. The model may add what the rules could not read, and no more."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import chain

from shelftalk.interpreters.rules.claims import RECALLING, REFUSING
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.interpreters.rules.senses import Amount, Stance, Word
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE
from shelftalk.search.conditions import criterion_for
from shelftalk.state.commands import (
    AskFirst,
    Avoid,
    ChangeCart,
    Command,
    Converse,
    Describe,
    Edit,
    LookUpPolicy,
    NoPreference,
    Refine,
    Require,
    Search,
    TakeBack,
    Wish,
)
from shelftalk.state.constraints import SORTS, Op
from shelftalk.text.dictionary import is_english
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import Terms, contains, terms
from shelftalk.tools.lookups import Lookup

LONGEST_QUOTE = 12  # words; quoting the whole of a long message points at nothing


@dataclass(frozen=True)
class Message:
    """The shopper's words, and what the rules made of them."""

    text: str
    rules: Reading
    has_errands: bool = False  # the rules have read a part of it as a request about the cart, and taken that out

    def backs(self, command: Edit) -> bool:
        """Whether the quote is the shopper's, and has words that the rules did not account for."""
        quote = terms(command.quote)
        is_theirs = len(quote) <= LONGEST_QUOTE and contains(terms(self.text), quote)
        return is_theirs and any(word in quote for words in self.rules.unread for word in terms(words))

    def stances_on(self, value: str) -> set[Stance]:
        return {claim.stance for claim in self.rules.claims if _overlap(terms(claim.text), terms(value))}

    def offers(self, amount: Decimal) -> bool:
        """Whether this number is in the message, and the rules gave it no firm meaning of their own."""
        read = [
            c for c in self.rules.claims if isinstance(c.thing, Amount) and amount in (c.thing.number, c.thing.upper)
        ]
        if read:
            return all(claim.text in self.rules.unread for claim in read)
        return any(token.number == amount for words in self.rules.unread for token in tokenise(words))


def _overlap(one: Terms, other: Terms) -> bool:
    return contains(one, other) or contains(other, one)


def merged(message: Message, proposed: list[Command], context: Context) -> tuple[list[Edit], list[Edit], list[Command]]:
    """The rules' edits that stand, the model's that are added, and the commands that follow the edits."""
    ruled = [command for command in message.rules.commands if isinstance(command, Edit)]
    supported = (_supported(command, message, context) for command in proposed if isinstance(command, Edit))
    added: list[Edit] = []
    for edit in filter(None, supported):
        rivals = [own for own in ruled if _attribute(own) == _attribute(edit) and _clash(own, edit)]
        if all(_gives_way(own, edit, message) for own in rivals) and edit not in added:
            ruled = [own for own in ruled if own not in rivals]
            added.append(edit)
    others = _other_commands(message, proposed, edited=bool(added))
    if added or not any(isinstance(command, Search) for command in others):
        ruled = [own for own in ruled if not _is_guess(own, message)]
    return ruled, added, others


def _attribute(edit: Edit) -> str:
    return getattr(edit, "attribute", "")


def _clash(own: Edit, edit: Edit) -> bool:
    """Exclusions, loose words and purposes add up; anything else on one attribute overwrites."""
    mine, theirs = (set(map(terms, getattr(command, "values", ()))) for command in (own, edit))
    adds_up = isinstance(own, Avoid) or isinstance(edit, Avoid) or _attribute(own) == FEATURE
    return bool(mine & theirs) or not (adds_up and mine and theirs)


def _gives_way(own: Edit, edit: Edit, message: Message) -> bool:
    """An amount, an exclusion or a withdrawal that the rules read stands. A value that they took as wanted may not."""
    if not isinstance(own, Require | Wish) or (own.amount is not None and isinstance(own, Require)):
        return False
    same_values = isinstance(edit, Avoid | Wish | TakeBack) and set(map(terms, edit.values)) <= set(
        map(terms, own.values)
    )
    return message.backs(edit) and (isinstance(own, Wish) or (same_values and bool(own.values)))


def _is_guess(own: Edit, message: Message) -> bool:
    """An unknown word that the rules took for a brand or a kind of product that the store lacks."""
    if not isinstance(own, Require) or own.attribute not in (CATEGORY, BRAND):
        return False
    unknown = {claim.text for claim in message.rules.claims if isinstance(claim.thing, Word)}
    return all(word in unknown for value in own.values for word in value.split())


def _supported(edit: Edit, message: Message, context: Context) -> Edit | None:
    """The edit, or the wish that it comes down to, or None when nothing in the message asks for it."""
    backed = message.backs(edit)
    if isinstance(edit, Require | Wish) and edit.amount is not None:
        return _supported_amount(edit, edit.amount, message, backed=backed)
    if isinstance(edit, Require | Wish | Avoid) and edit.values:
        return _supported_values(edit, message, context, backed=backed)
    if isinstance(edit, Wish) and edit.op not in SORTS:
        return edit if message.rules.unread else None
    if isinstance(edit, TakeBack | NoPreference) and not backed:
        # It may be a real wish to loosen, badly quoted: the next check then asks the shopper.
        guarded = any(constraint.never_relaxed for constraint in context.memory.ledger.about(edit.attribute))
        return edit if guarded and message.rules.unread else None
    return edit if backed and (not isinstance(edit, Refine) or context.memory.listing.variant_ids) else None


def _supported_amount(edit: Require | Wish, amount: Decimal, message: Message, *, backed: bool) -> Edit | None:
    if message.offers(amount):
        return edit
    numbers = [token for token in tokenise(message.text) if token.number is not None]
    if backed and not numbers and any(not is_english(word) for word in edit.quote.split() if word.isalpha()):
        return edit  # a number in words of another language
    guessable = backed and edit.attribute != PRICE and not any(token.number == amount for token in numbers)
    return Wish(**dict(edit)) if guessable else None


def _supported_values(edit: Require | Wish | Avoid, message: Message, context: Context, *, backed: bool) -> Edit | None:
    facet = context.facet(edit.attribute)
    avoiding = isinstance(edit, Avoid) or edit.op is Op.IS_NOT
    stances = [message.stances_on(value) for value in edit.values]
    named = all(contains(terms(message.text), terms(value)) for value in edit.values)
    if not message.rules.unread or (not avoiding and any(own & set(REFUSING) for own in stances)):
        return None
    if not backed and any(own & set(RECALLING) for own in stances):
        return None
    constraint = Require(attribute=facet.name, values=edit.values).constraint(hard=True)
    criterion = criterion_for(constraint, context.shelf)
    exists = bool(criterion and context.shelf.has(criterion))
    if facet.name == USE_CASE:
        exists = all(value in context.profile.purposes for value in edit.values)
    if not (named or exists):
        return None  # the model's own words would be shown back as a preference
    if avoiding:
        firm = Avoid(attribute=facet.name, values=edit.values, quote=edit.quote)
        return (edit if isinstance(edit, Wish) else firm) if backed and facet.name != USE_CASE else None
    firm_enough = backed and (named or facet.name not in (FEATURE, MODEL))
    return edit if firm_enough or isinstance(edit, Wish) else Wish(**dict(edit)) if exists else None


def _errand(message: Message, proposed: list[Command]) -> Command | None:
    """A model may show the cart. A change is only offered, and no model can reach checkout."""
    is_sure = any(claim.attribute and claim.text not in message.rules.unread for claim in message.rules.claims)
    own = next((command for command in proposed if isinstance(command, ChangeCart)), None)
    if own is None or message.has_errands or (is_sure and Converse(topic="buying") not in message.rules.commands):
        return None
    if own.action == "show":
        return ChangeCart(action="show")
    theirs = terms(message.text)
    is_quoted = all(word in theirs or word.isdecimal() for word in terms(f"{own.which} {own.options}"))
    return AskFirst(change=own) if is_quoted else None


def _is_their_lookup(command: Command, message: Message) -> bool:
    """Its answer may repeat an argument, so each text must be the shopper's. An attribute is the catalog's already."""
    if not isinstance(command, Lookup):
        return False
    given = (value if isinstance(value, list) else [value] for name, value in command if name != "attribute")
    texts = (text for text in chain.from_iterable(given) if text and isinstance(text, str))
    return all(contains(terms(message.text), terms(text)) for text in texts)


def _other_commands(message: Message, proposed: list[Command], *, edited: bool) -> list[Command]:
    rules = message.rules
    own = [command for command in rules.commands if not isinstance(command, Edit)]
    if not rules.unread:
        return own
    theirs = {
        type(command): command
        for command in proposed
        if isinstance(command, Describe | LookUpPolicy | Search | Converse) or _is_their_lookup(command, message)
    }
    if errand := _errand(message, proposed):
        return [errand]
    sure_of_a_search = any(
        claim.attribute and claim.text not in rules.unread and claim.stance not in RECALLING for claim in rules.claims
    )
    kept = {type(command): command for command in own if command != Converse(topic="unclear")}
    if Search in kept and not (sure_of_a_search or edited) and theirs and Search not in theirs:
        del kept[Search]  # the rules only had loose words to go on
    if not sure_of_a_search:
        kept = {kind: command for kind, command in theirs.items() if kind is not Converse} | kept
    if edited:
        kept.setdefault(Search, Search())
    return list(kept.values()) or [theirs.get(Converse, Converse(topic="unclear"))]
