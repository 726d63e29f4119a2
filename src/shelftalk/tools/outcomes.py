"""What the tools found in one turn: all that a reply may be written from."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Decimal
from typing import Literal

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.shelf import Item
from shelftalk.products import INGREDIENT, MATERIAL, Passage
from shelftalk.search.questions import Topic
from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Memory
from shelftalk.state.needs import Need
from shelftalk.state.orders import Order
from shelftalk.state.shop_link import ShopOrder
from shelftalk.state.turn import Source, Unsure
from shelftalk.text.contents import Contents
from shelftalk.tools.compare import Table
from shelftalk.tools.findings import Finding


@dataclass(frozen=True)
class Match:
    """A product in a list, and how it stands to what is wanted."""

    item: Item
    met: tuple[Constraint, ...] = ()
    missed: tuple[Constraint, ...] = ()
    fits: tuple[str, ...] = ()  # a listing's words that say so, for each product that it must fit
    free_of: tuple[tuple[str, Contents], ...] = ()  # each excluded ingredient, and what shows that it is absent
    behind_because: str = ""  # the first tier on which the product above it is better


@dataclass(frozen=True)
class Results:
    products: list[Match] = field(default_factory=list)
    nearest: list[Match] = field(default_factory=list)
    further: list[Match] = field(default_factory=list)  # for a model to glance at
    total: int = 0
    start: int = 0
    remaining: int = 0  # products after this page
    exhausted: bool = False  # more was asked for, and there is none
    unchanged: bool = False  # the same list as before
    relaxed: list[Constraint] = field(default_factory=list)
    not_carried: list[Constraint] = field(default_factory=list)  # no product in the store has this
    guessed: list[Constraint] = field(default_factory=list)  # kinds that only ranked. `total` counts their products
    sold_out: list[Constraint] = field(default_factory=list)  # some have, but none is in stock
    unverified: list[Constraint] = field(default_factory=list)
    unmet_wishes: list[Constraint] = field(default_factory=list)  # no match has this
    unsaid: list[Constraint] = field(default_factory=list)  # those of them that are not worth saying, or saying again
    exact_from: Decimal | None = None  # what meeting everything but the ceiling would cost
    topic: Topic | None = None  # to ask about
    ordered_by: str = ""  # with no wish to go by: rating, variety or unseen
    by_meaning: bool = False  # none has the shopper's words, so these are only the nearest in meaning

    @property
    def listed(self) -> list[Match]:
        return self.products or self.nearest

    @property
    def unverifiable(self) -> list[Constraint]:
        """`unverified`, less an ingredient that some here are free of. Then each card says how it stands."""
        met = {own for match in self.listed for own in match.met if own.attribute in (INGREDIENT, MATERIAL)}
        return [own for own in self.unverified if own not in met]

    @property
    def nearest_price(self) -> Decimal | None:
        variants = (match.item.variant for match in self.nearest)
        return min((variant.price for variant in variants if not variant.on_request), default=None)

    @property
    def budget_needed(self) -> Decimal | None:
        """The round figure to offer, when only the ceiling is in the way."""
        needed = self.exact_from or self.nearest_price
        return needed.to_integral_value(ROUND_CEILING) if needed else None


@dataclass(frozen=True)
class Sets:
    """Each set has a product for each of `needs`, and the best comes first."""

    needs: list[Need]
    sets: list[list[Match]]
    unmet: list[Need]  # nothing in stock meets these
    unverified: list[Constraint]
    nearest: list[Match] = field(default_factory=list)  # the cheapest, when none is under the ceiling
    others: list[list[Match]] = field(default_factory=list)  # for each need, the best that could take its place

    @property
    def listed(self) -> list[Match]:
        return self.sets[0] if self.sets else self.nearest

    @property
    def budget_needed(self) -> Decimal:
        """Zero, when there is a set."""
        return total_of(self.nearest).to_integral_value(ROUND_CEILING)


def total_of(matches: list[Match]) -> Decimal:
    return sum((own.item.variant.price for own in matches), Decimal(0))


@dataclass(frozen=True)
class Details:
    """The products that were asked about."""

    items: list[Item]
    places: list[int]  # in the last list; 0 for one that is not in it
    attributes: list[str]  # those asked about, or else those that matter most
    findings: list[Finding] = field(default_factory=list)  # the answer itself, where it is more than their values
    table: Table | None = None
    broken: dict[str, list[Constraint]] = field(default_factory=dict)  # by product id, the limits that it is outside
    contact: str = ""  # for what the listing does not say


@dataclass(frozen=True)
class Choices:
    """The values of an attribute among the products in stock that meet `scope`."""

    facet: Facet
    values: list[str]
    others: int
    scope: list[Constraint]


@dataclass(frozen=True)
class PolicyAnswer:
    sources: list[Source]
    contact: str = ""
    is_sure: bool = True  # otherwise the passage is only the nearest
    passages: list[Passage] = field(default_factory=list)  # all of the store's
    headings: list[str] = field(default_factory=list)  # to choose from, when no passage is surely the answer
    is_only_quoted: bool = False  # the merchant lets no model reword it


@dataclass(frozen=True)
class Remark:
    """Something to say that needs no product."""

    topic: str
    contact: str = ""


@dataclass(frozen=True)
class Relayed:
    """Words from a pack or an interpreter, passed on as they are."""

    text: str
    is_a_caution: bool = False


@dataclass(frozen=True)
class Unread:
    """What the rules made no use of."""

    unsure: list[Unsure] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # words that no listing has
    language: str = ""  # of a message that is not in English


@dataclass(frozen=True)
class Facts:
    """Named values, for a tool that needs no wording of its own."""

    values: dict[str, str | int | Decimal]


@dataclass(frozen=True)
class Dropped:
    """Preferences that a new category left without meaning."""

    constraints: list[Constraint]


@dataclass(frozen=True)
class Loosened:
    """Ceilings or exclusions that a model's calls lifted, and the ceiling that took their place."""

    lifted: tuple[Constraint, ...] = ()
    instead: Constraint | None = None


@dataclass(frozen=True)
class Proposal:
    """What a model's calls would do, once the shopper says yes."""

    loosened: Loosened = field(default_factory=Loosened)
    cart_changes: tuple[tuple[str, int], ...] = ()  # each line's name, and how many more or fewer


@dataclass(frozen=True)
class WhichOne:
    """A reference that could mean several products, or with no items, none that has been shown."""

    items: list[Item]
    places: list[int]


Place = Literal["store", "cart", "saved"]


@dataclass(frozen=True)
class NotSold:
    name: str
    where: Place = "store"


@dataclass(frozen=True)
class Notice:
    """What a tool did or could not do. `kind` is the key of its sentence in data/languages."""

    kind: str
    name: str = ""
    other: str = ""
    quantity: int = 0
    price: Decimal | None = None
    was: Decimal | None = None
    price_from: bool = False


REACTION = Notice("reaction")
WARNINGS = ("check_the_label", "contains", "may_contain", "reaction")  # the kinds that a client must not let pass


@dataclass(frozen=True)
class YesOrNo:
    """An offer of so many."""

    about: Literal["quantity"]
    value: str


@dataclass(frozen=True)
class OptionNeeded:
    """Why no one variant of a product can be taken, and what to ask."""

    product: Item
    reason: Literal["unchosen", "unknown_option", "sold_out", "option_sold_out", "not_made"]
    asked: tuple[tuple[str, ...], ...] = ()  # for each option, the values that were asked for
    left: list[Item] = field(default_factory=list)
    option: Facet | None = None
    answers: tuple[str, ...] = ()
    substitutes: list[Match] = field(default_factory=list)


@dataclass(frozen=True)
class CartShown:
    """In full, or only its subtotal."""

    in_full: bool = False


@dataclass(frozen=True)
class Summary:
    """The order that a yes would place."""

    next_step: Literal["link", "webhook", "record"]


@dataclass(frozen=True)
class OrderNews:
    order: Order
    news: Literal["placed", "placed_earlier", "status", "stands", "cancelled"]
    contact: str = ""


@dataclass(frozen=True)
class NoOrder:
    number: str
    contact: str


@dataclass(frozen=True)
class ToCancel:
    """The order that a yes would cancel."""

    order: Order


@dataclass(frozen=True)
class WhichOrder:
    """Any of these could be the one to cancel."""

    numbers: list[str]


@dataclass(frozen=True)
class ShopCheckout:
    """The way to a connected shop's own checkout. Until the shop has been asked, it has neither link nor age."""

    link: str = ""
    age_s: float | None = None  # of the prices, when the shop did not answer
    is_asked: bool = False


@dataclass(frozen=True)
class ShopOrders:
    """On the orders that a connected shop took. `kind` is the key of its sentence in data/languages."""

    kind: str
    account_page: str = ""
    contact: str = ""
    number: str = ""
    order: ShopOrder | None = None


OfProducts = Results | Sets | Details | Choices | WhichOne | NotSold | OptionNeeded
OfPreferences = Dropped | Loosened | Proposal
OfOrders = CartShown | Summary | OrderNews | NoOrder | ToCancel | WhichOrder | ShopCheckout | ShopOrders
Outcome = OfProducts | OfPreferences | OfOrders | PolicyAnswer | Notice | YesOrNo | Remark | Relayed | Unread | Facts
Step = tuple[Memory, list[Outcome]]


def items_in(outcome: Outcome) -> list[Item]:
    """The products that it returns."""
    match outcome:
        case Results():
            return [match.item for match in (*outcome.listed, *outcome.further)]
        case Sets():
            matches = (*outcome.listed, *(match for own in outcome.others for match in own))
            return list({match.item.key: match.item for match in matches}.values())
        case Details() | WhichOne():
            return outcome.items
        case OptionNeeded():
            return [outcome.product, *(match.item for match in outcome.substitutes)]
    return []
