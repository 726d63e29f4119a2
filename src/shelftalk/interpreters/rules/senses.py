"""What a run of words can mean."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum, auto
from typing import Literal, TypeGuard, TypeVar

from shelftalk.state.constraints import Op, Part
from shelftalk.text.packs import Direction

Side = Literal["before", "after", "either"]  # where a phrase stands, relative to what it governs
STEPS = {"before": (1,), "after": (-1,), "either": (1, -1)}
Grade = Literal["plain", "more", "most"]


class Cue(StrEnum):
    """Words that shape a message and name nothing. english.toml lists each one's phrases."""

    FILLER = auto()
    STOP = auto()
    QUESTION_MARK = auto()
    COMMA = auto()
    TURN = auto()
    BUT = auto()
    CONDITION = auto()
    AND = auto()
    OR = auto()
    TO = auto()
    BETWEEN = auto()
    THAN = auto()
    TOO = auto()
    ALSO = auto()
    OTHER = auto()
    ANY = auto()
    SAME = auto()
    SAME_PRICE = auto()
    CHANGE = auto()
    BY = auto()
    CORRECTION = auto()
    ANOTHER = auto()
    UTMOST = auto()
    SORT = auto()
    RULE = auto()
    WITH = auto()
    FROM = auto()
    FOR = auto()
    IN = auto()
    THE = auto()
    SUBJECT = auto()
    OWNER = auto()
    FORMER = auto()
    PERSON = auto()
    IT = auto()
    THEM = auto()
    WH = auto()
    WHICH = auto()
    VERB = auto()
    STOCKED = auto()
    YES = auto()
    NO = auto()
    UNDO = auto()
    START_OVER = auto()
    NEXT = auto()
    COMPARE = auto()
    DETAILS = auto()
    CART = auto()
    RECAP = auto()
    ADVICE = auto()
    GREETING = auto()
    THANKS = auto()
    GOODBYE = auto()
    HELP = auto()
    OFF_TOPIC = auto()
    POLICY = auto()
    COUNTED = auto()
    THING = auto()  # the one kind of product that the store sells, which filters nothing


class Stance(StrEnum):
    WANT = auto()
    NEED = auto()
    MUST = auto()
    HEDGE = auto()
    UNSURE = auto()
    NOT = auto()
    AVOID = auto()
    DROP = auto()
    NEEDLESS = auto()
    RETRACT = auto()
    ACCEPT = auto()
    INDIFFERENT = auto()
    MATTERS = auto()
    MENTION = auto()
    PAST = auto()
    DISLIKE = auto()  # a refusal that only ranks


@dataclass(frozen=True)
class Attitude:
    stance: Stance
    side: Side = "before"


@dataclass(frozen=True)
class Comparator:
    op: Op
    side: Side = "before"
    attribute: str = ""  # when the word names one too: "lighter than"
    by_merit: bool = False  # "or better", which is less for a weight and more for a battery


@dataclass(frozen=True)
class Degree:
    direction: Literal["high", "low", "better", "worse"]
    grade: Grade


@dataclass(frozen=True)
class Name:
    """An attribute, by name: "RAM", "budget"."""

    attribute: str
    only: Part = ""  # "the minimum" names one end of it


@dataclass(frozen=True)
class Value:
    attribute: str
    values: tuple[str, ...]
    op: Op = Op.IS
    doubtful: bool = False  # also an ordinary word or letter, so it counts only where its neighbours back it
    firm: bool = False  # a feature that is asked for as plainly as a value


@dataclass(frozen=True)
class Quality:
    """One end of an attribute: "light", "cheaper", "the most storage"."""

    attribute: str
    direction: Direction
    grade: Grade


@dataclass(frozen=True)
class Amount:
    number: Decimal
    unit: str = ""
    currencies: tuple[str, ...] = ()  # those that its sign can mean
    scale: int = 1  # the multiplier that it was written with, already applied
    attribute: str = ""
    op: Op | None = None
    upper: Decimal | None = None  # the far end of a range
    span_op: Op | None = None  # a range's kind: IS for "between", AROUND for "8 or 16"
    by_merit: bool = False
    guessed: bool = False  # nothing but its size says that it is a price
    step: int = 0  # 1 or -1 when it is a change to the amount in force: "another $200"


@dataclass(frozen=True)
class Position:
    places: tuple[int, ...]  # from 1, or from -1 at the end


@dataclass(frozen=True)
class Related:
    """ "Like the second one", "that fits my HL-2140"."""

    relation: Literal["similar_to", "compatible_with"]
    which: str


@dataclass(frozen=True)
class Mention:
    """A product, by name."""

    which: str


@dataclass(frozen=True)
class Word:
    """A word with no other sense."""

    in_catalog: bool


Thing = Name | Value | Quality | Amount | Word  # what a shopper can want or refuse
Sense = Cue | Attitude | Comparator | Degree | Position | Related | Mention | Thing


@dataclass(frozen=True)
class Span:
    text: str  # as written, or as corrected
    sense: Sense
    others: tuple[Sense, ...] = ()  # what else it could mean
    marked: bool = False  # it has a capital that the start of a sentence does not explain
    glued: bool = False  # no space parts it from the span before

    @property
    def senses(self) -> tuple[Sense, ...]:
        return (self.sense, *self.others)

    def meaning(self, sense: Sense) -> "Span":
        return Span(self.text, sense, (), self.marked, self.glued)


# Words that stand between two related spans without parting them.
SLIGHT = frozenset({Cue.FILLER, Cue.THE, Cue.VERB, Cue.IN, Cue.IT, Cue.TO, Cue.FOR, Cue.THING, Cue.OWNER})
ARTICLES = frozenset({Cue.FILLER, Cue.THE})
ENDS = (None, Cue.STOP, Cue.QUESTION_MARK, Cue.COMMA)  # of a clause
S = TypeVar("S")


def neighbour(spans: list[Span], index: int, step: int, skipping: frozenset[Sense] = SLIGHT) -> int | None:
    """The index of the nearest span on one side that is not slight."""
    index += step
    while 0 <= index < len(spans) and spans[index].sense in skipping:
        index += step
    return index if 0 <= index < len(spans) else None


def sense_beside(spans: list[Span], index: int, step: int, skipping: frozenset[Sense] = SLIGHT) -> Sense | None:
    found = neighbour(spans, index, step, skipping)
    return None if found is None else spans[found].sense


def touching(spans: list[Span], index: int, step: int) -> Sense | None:
    return sense_beside(spans, index, step, frozenset())


def possible_senses(spans: list[Span], index: int, step: int) -> tuple[Sense, ...]:
    """All that the nearest span on one side may still mean."""
    at = index + step
    while 0 <= at < len(spans) and spans[at].sense in (Cue.FILLER, Cue.THE, Cue.VERB) and not spans[at].others:
        at += step
    return spans[at].senses if 0 <= at < len(spans) else ()


def text_at(spans: list[Span], index: int) -> str:
    """In lower case, and empty past either end."""
    return spans[index].text.lower() if 0 <= index < len(spans) else ""


def text_of_spans(spans: Iterable[Span]) -> str:
    return " ".join(span.text for span in spans)


def of_type(senses: Iterable[Sense], kind: type[S]) -> list[S]:
    return [sense for sense in senses if isinstance(sense, kind)]


def places_in(senses: Iterable[Sense]) -> list[int]:
    return [place for position in of_type(senses, Position) for place in position.places]


def values_of(senses: Iterable[Sense], attribute: str) -> list[str]:
    return [name for value in of_type(senses, Value) if value.attribute == attribute for name in value.values]


def is_a_value_of(sense: Sense | None, *attributes: str) -> bool:
    return isinstance(sense, Value) and sense.attribute in attributes


def is_asking(sense: Sense | None) -> bool:
    """ "I want", "I need", "do you have"."""
    return sense is Cue.STOCKED or stance_of(sense) in (Stance.WANT, Stance.NEED)


def compares(sense: Sense | None) -> TypeGuard[Quality]:
    """ "Lighter" and "lightest", unlike "light"."""
    return isinstance(sense, Quality) and sense.grade != "plain"


def attribute_of(sense: Sense | None) -> str:
    return sense.attribute if isinstance(sense, Name | Value | Quality | Amount) else ""


def stance_of(sense: Sense | None) -> Stance | None:
    return sense.stance if isinstance(sense, Attitude) else None
