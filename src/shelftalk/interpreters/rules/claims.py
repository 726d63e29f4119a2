"""Who governs what: the stance that a clause takes on each thing in it."""

from dataclasses import dataclass, field, replace

from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.senses import (
    SLIGHT,
    Amount,
    Attitude,
    Cue,
    Name,
    Quality,
    Sense,
    Span,
    Stance,
    Thing,
    Value,
    Word,
    attribute_of,
    sense_beside,
    stance_of,
    touching,
)
from shelftalk.products import BRAND, CATEGORY, FEATURE, MODEL, PRICE, USE_CASE
from shelftalk.state.constraints import LOWER
from shelftalk.text.files import word_list
from shelftalk.text.words import has_phrase, terms

REFUSING = (Stance.NOT, Stance.AVOID)
RECALLING = (Stance.MENTION, Stance.PAST)
# These govern one thing, or one list. The others last to the end of the clause.
_BRIEF = (*REFUSING, Stance.DROP, Stance.NEEDLESS, Stance.RETRACT, Stance.ACCEPT, Stance.INDIFFERENT, Stance.MATTERS)
_HEDGES = (Stance.HEDGE, Stance.UNSURE)
_JOINS = {Cue.AND, Cue.WITH}
_PRODUCTS = (BRAND, MODEL, CATEGORY)


@dataclass(frozen=True)
class Claim:
    thing: Thing
    text: str
    stance: Stance
    hedge: Stance | None = None
    cues: frozenset[Sense] = frozenset()  # the words between it and the thing before it
    clause: Clause = field(default=Clause((), 0), compare=False)
    stated: bool = False  # a word of its own gave it this stance
    heads: bool = False  # it stands right before the kind of product, as a brand does
    marked: bool = False

    @property
    def attribute(self) -> str:
        return attribute_of(self.thing)


@dataclass
class _Scan:
    """One clause, left to right."""

    clause: Clause
    claims: list[Claim] = field(default_factory=list)
    lasting: Stance = Stance.WANT
    brief: Stance | None = None
    hedge: Stance | None = None
    fresh: bool = False  # the last attitude has yet to govern anything
    denied: bool = False  # a "not" was spent on an unknown verb: "won't sign off on anything over $900"
    since: set[Sense] = field(default_factory=set)
    loose: list[Attitude] = field(default_factory=list)  # attitudes that found nothing in this clause

    def run(self) -> None:
        spans = list(self.clause.spans)
        for index, span in enumerate(spans):
            if self.lasting is Stance.STORY and span.text.lower() in word_list("english.reporting"):
                self.lasting = Stance.WANT
            elif isinstance(span.sense, Thing):
                self._thing(span.sense, spans, index)
            elif isinstance(span.sense, Attitude):
                self._attitude(span.sense, spans, index)
            else:
                self._cue(span.sense, spans, index)
        if self.fresh and (self.brief or self.hedge):
            self.loose.append(Attitude(self.brief or self.hedge or Stance.WANT, "either"))

    def _cue(self, cue: Sense, spans: list[Span], index: int) -> None:
        self.since.add(cue)
        if cue is Cue.SUBJECT and self.lasting not in RECALLING and not self.claims and not self.hedge:
            self.lasting, self.brief = Stance.STORY, None
        elif self.lasting is Stance.STORY and spans[index].text.lower() in ("have", "has", "got", "use"):
            self.lasting = Stance.OWN
        elif cue is Cue.OWNER:
            owned = sense_beside(spans, index, 1, frozenset({Cue.COUNTED}))
            is_product = owned is Cue.THING or attribute_of(owned) in _PRODUCTS
            is_product |= isinstance(owned, Amount) and not spans[index + 1].text[0].isalpha()  # not "my budget's 900"
            is_product &= not (
                owned is Cue.THING and "budget" in terms(" ".join(own.text for own in spans[index + 2 : index + 3]))
            )
            if touching(spans, index, -1) is Cue.FOR and is_product and self.lasting is not Stance.PAST:
                self.brief, self.fresh = Stance.MENTION, True
            elif (owned is Cue.FORMER and not isinstance(touching(spans, index + 1, 1), Name)) or is_product:
                self.lasting = Stance.PAST if self.lasting is Stance.PAST else Stance.MENTION
            elif not (
                self.claims or self.fresh or owned is Cue.THING or isinstance(sense_beside(spans, index, 1), Name)
            ):
                self.lasting = Stance.STORY
        elif cue is Cue.WITH and any(span.text.lower().startswith(("replac", "swap")) for span in spans[:index]):
            self.lasting, self.brief = Stance.WANT, None  # "replacing our HPs with Dells"
        elif cue in (Cue.THING, Cue.STOCKED) and self.lasting is Stance.STORY:
            self.lasting = Stance.WANT

    def _attitude(self, attitude: Attitude, spans: list[Span], index: int) -> None:
        if self._looks_back(attitude, spans, index):
            if not governed_from_behind(self.claims, attitude.stance):
                self.loose.append(attitude)
            return
        stance, refusing = attitude.stance, self.fresh and self.brief in _BRIEF
        if spans[index].text.lower() == "without" and ((refusing and self.brief in REFUSING) or self.denied):
            self.lasting, self.brief = Stance.MUST, None
        elif stance in _HEDGES:
            self.hedge, self.lasting = stance, Stance.WANT if stance is Stance.HEDGE else self.lasting
        elif stance in _BRIEF:
            self.brief = Stance.RETRACT if refusing and self.brief not in REFUSING and stance in REFUSING else stance
        elif stance in RECALLING:
            self.lasting, self.brief = stance, self.brief if refusing else None
        elif self.lasting not in RECALLING or _turns_to_wanting(spans, index):
            wanting = Stance.MUST if stance is Stance.MUST else Stance.WANT
            keeps = refusing and (touching(spans, index, -1) is Cue.TO or self.brief is not Stance.AVOID)
            self.lasting, self.brief = wanting, self.brief if keeps else None
            self.hedge = self.hedge if self.fresh else None
        self.fresh = True

    def _looks_back(self, attitude: Attitude, spans: list[Span], index: int) -> bool:
        ends_it = all(span.sense is Cue.FILLER for span in spans[index + 1 :])
        if attitude.stance in (Stance.DROP, Stance.NEEDLESS) and ends_it and self.claims:
            return True  # "the refurbished ones also remove", "touch not needed"
        if attitude.side != "either":
            return attitude.side == "after"
        before = sense_beside(spans, index, -1, SLIGHT | {Cue.SUBJECT})
        ahead = any(isinstance(span.sense, Thing) for span in spans[index + 1 :])
        return not ahead or (isinstance(before, Name) and attitude.stance not in _HEDGES)

    def _thing(self, thing: Thing, spans: list[Span], index: int) -> None:
        last, after = self.claims[-1] if self.claims else None, touching(spans, index, 1)
        continues = self.fresh or (last is not None and _is_listed_with(last, thing, self.since))
        if self.brief is Stance.MENTION:
            continues = self.fresh or not self.since
        if not continues:
            self.brief = None
            self.lasting = (
                Stance.WANT if self.lasting is Stance.MUST and isinstance(thing, Word) and self.since else self.lasting
            )
        passes = self.brief in REFUSING and self.fresh and _passes_refusal_on(thing, spans, index)
        stance = self.lasting if passes or not self.brief else self.brief
        if self.denied and isinstance(thing, Amount) and (thing.op in LOWER or (thing.op and Cue.ANY in self.since)):
            stance = Stance.NOT
        elif stance is Stance.STORY and last and last.thing == Name(attribute_of(thing)):  # "our vendor is Dell"
            stance = self.lasting = Stance.WANT
        elif stance is Stance.OWN:
            stance = _owned(thing, after)
            self.lasting = Stance.WANT if stance is Stance.WANT else self.lasting
        self.denied = isinstance(thing, Word | Name) and (
            stance in REFUSING or (self.denied and not self.since & _JOINS)
        )
        hedge = self.hedge if continues or attribute_of(thing) != PRICE else None
        if isinstance(thing, Value) and Cue.FOR in self.clause.senses[:index] and _describes_a_purpose(spans, index):
            hedge = Stance.HEDGE
        heads = after is Cue.THING or attribute_of(after) == CATEGORY
        span, cues = spans[index], frozenset(self.since)
        self.claims.append(Claim(thing, span.text, stance, hedge, cues, self.clause, self.fresh, heads, span.marked))
        self.fresh, self.since = passes, set()


def _turns_to_wanting(spans: list[Span], index: int) -> bool:
    """After "my old one", "I need" starts a demand, while "only has" and "takes" go on about the old one."""
    if spans[index].text.lower() == "nothing but":
        return False
    is_strong = stance_of(spans[index].sense) is not Stance.WANT or len(spans[index].text.split()) > 1
    return is_strong or "want" in spans[index].text.lower() or sense_beside(spans, index, -1) in (Cue.SUBJECT, None)


def _owned(thing: Thing, after: Sense | None) -> Stance:
    if isinstance(thing, Amount) and (after is Cue.THING or attribute_of(after) in _PRODUCTS):
        return Stance.MENTION  # "she has a $2,000 MacBook"
    if isinstance(thing, Amount) and (thing.attribute == PRICE or thing.currencies or thing.op):
        return Stance.WANT
    return Stance.STORY if attribute_of(thing) in (USE_CASE, PRICE) or isinstance(thing, Word) else Stance.MENTION


def _is_listed_with(last: Claim, thing: Thing, between: set[Sense] | frozenset[Sense]) -> bool:
    """Whether a thing continues the list or the phrase that the last one is in."""
    same = last.attribute == attribute_of(thing)
    if Cue.OR in between:
        return True
    if Cue.AND in between:
        dismissed = last.stance in _BRIEF and last.stance not in REFUSING
        return same or (dismissed and not isinstance(thing, Amount))
    describes = isinstance(last.thing, Quality) and attribute_of(thing) == USE_CASE
    return not between - {Cue.FILLER} and (same or describes or (isinstance(thing, Word) and not between))


def _describes_a_purpose(spans: list[Span], index: int) -> bool:
    """ "For editing 4K videos" asks for no 4K screen."""
    before, after = touching(spans, index, -1), touching(spans, index, 1)
    return (attribute_of(before) == USE_CASE and isinstance(after, Word)) or (
        before is Cue.FOR and attribute_of(after) == USE_CASE
    )


def _passes_refusal_on(thing: Thing, spans: list[Span], index: int) -> bool:
    """In "I don't want a jacket over $100" it is not the jacket that is refused."""
    after = sense_beside(spans, index, 1, frozenset({Cue.FILLER, Cue.VERB, Cue.TO}))
    if isinstance(thing, Name):
        return isinstance(after, Amount | Quality) or after in (Cue.WITH, Cue.TOO)
    if isinstance(thing, Value) and thing.attribute in (CATEGORY, USE_CASE):
        modified = after in (Cue.WITH, Cue.IN, Cue.FROM, Cue.BY)
        return modified or (isinstance(after, Amount) and after.op is not None and not spans[index].text.endswith("s"))
    return False


def governed_from_behind(claims: list[Claim], stance: Stance) -> bool:
    """Apply "is fine" or "would be nice" to the list that ends the claims."""
    start = len(claims) - 1
    while start > 0 and not claims[start].stated and claims[start - 1].clause is claims[start].clause:
        earlier, later = claims[start - 1], claims[start]
        alike = earlier.attribute != PRICE and not earlier.stated and isinstance(earlier.thing, type(later.thing))
        linked = _is_listed_with(earlier, later.thing, later.cues) or (Cue.AND in later.cues and alike)
        is_tail = later.thing == Word(in_catalog=False) or (
            isinstance(later.thing, Name) and not later.cues and isinstance(earlier.thing, Value)
        )
        aside = is_tail and all(isinstance(c.thing, Word | Name) for c in claims[start:])
        if not (linked or aside) and stance is not Stance.PAST:
            break
        start -= 1
    claims[start:] = [_governed(claim, stance) for claim in claims[max(start, 0) :]]
    return bool(claims)


def _governed(claim: Claim, stance: Stance) -> Claim:
    if stance in _HEDGES:
        return replace(
            claim, hedge=stance, stance=Stance.WANT if claim.stance in (Stance.STORY, Stance.NEEDLESS) else claim.stance
        )
    if claim.stance in REFUSING:  # "no touchscreen is fine", "no HP is a must"
        return (
            replace(claim, stance=Stance.NEEDLESS)
            if stance is Stance.ACCEPT and claim.attribute != PRICE and claim.attribute != BRAND
            else claim
        )
    if claim.stance is Stance.INDIFFERENT or (
        claim.stance in RECALLING and (stance is not Stance.AVOID or isinstance(claim.thing, Amount))
    ):
        return claim
    return replace(claim, stance=stance, stated=True)


def claims_of(clauses: list[Clause]) -> tuple[list[Claim], list[Attitude]]:
    """Every thing with its stance, and the attitudes that govern nothing, such as a bare "whatever"."""
    claims: list[Claim] = []
    loose: list[Attitude] = []
    for clause in clauses:
        scan = _Scan(clause)
        scan.run()
        refused = claims and claims[-1].stance in REFUSING and echoes(clause)
        claims += [replace(claim, stance=Stance.AVOID) for claim in scan.claims] if refused else scan.claims
        if clause.opener is Cue.CONDITION and _is_only_a_hope(clause, claims):
            del claims[len(claims) - len(scan.claims) :]
            governed_from_behind(claims, Stance.HEDGE)
        for attitude in scan.loose if not scan.claims else ():
            if not _refers_back(claims, attitude, clause):
                loose.append(attitude)
        if clause.has(Cue.NEXT) and "none" in terms(clause.text):  # "my cousin's MSI is loud, so none of those"
            _recall_brand(claims, Stance.AVOID)
        if told := _brand_to_leave(clause, claims):
            rest = (own for own in claims if own.clause.sentence != clause.sentence or not isinstance(own.thing, Word))
            claims = [
                replace(own, stance=Stance.AVOID, hedge=None, stated=True) if own is told else own for own in rest
            ]
        if not clause.things and clause.has(Cue.THEM) and scan.fresh and not scan.loose and not scan.brief:
            _recall_brand(claims, Stance.WANT)
    return claims, loose


def _brand_to_leave(clause: Clause, claims: list[Claim]) -> Claim | None:
    """ "Everyone has a Dell, so anything else" refuses the brand. "I like Dell. Anything else?" does not."""
    if (
        clause.opener is not Cue.TURN
        or clause.asked
        or not has_phrase(terms(clause.text), word_list("english.words.another"))
    ):
        return None
    last = next((own for own in reversed(claims) if own.attribute == BRAND and isinstance(own.thing, Value)), None)
    if not last or last.clause is clause or last.clause.sentence != clause.sentence or len(last.clause.spans) == 1:
        return None
    return None if last.hedge or (last.stated and last.stance not in RECALLING) else last


def echoes(clause: Clause) -> bool:
    """ "Microsoft too" and "same for Dell" take the stance that came before."""
    senses = [sense for sense in clause.senses if sense not in (Cue.FILLER, Cue.AND, Cue.THE)]
    marked = bool(senses) and (senses[0] in (Cue.SAME, Cue.OR) or senses[-1] in (Cue.TOO, Cue.ALSO, Cue.ANY))
    return marked and all(isinstance(s, Value) or s in (Cue.SAME, Cue.OR, Cue.TOO, Cue.ALSO, Cue.ANY) for s in senses)


def _is_only_a_hope(clause: Clause, claims: list[Claim]) -> bool:
    """ "OLED, if that's doable"."""
    earlier = [claim for claim in claims if claim.clause is not clause and claim.clause.sentence == clause.sentence]
    if not earlier or any(not isinstance(thing, Word) for thing in clause.things) or len(clause.spans) > 5:
        return False
    return (
        earlier[-1].attribute != PRICE
        and earlier[-1].stance is Stance.WANT
        and not clause.has(Cue.THING)
        and not any(stance_of(s) for s in clause.senses)
    )


def _refers_back(claims: list[Claim], attitude: Attitude, clause: Clause) -> bool:
    """ "…, ideally", "My last one was an HP. Never again"."""
    if attitude.stance in REFUSING and (clause.has(Cue.THEM, Cue.ANOTHER) or "again" in clause.text.lower()):
        is_near = bool(claims) and claims[-1].clause.sentence >= clause.sentence - 1
        return _recall_brand(claims, Stance.AVOID) or (is_near and _recall_value(claims, Stance.AVOID))
    if attitude.stance is Stance.ACCEPT and clause.has(Cue.THEM):
        return _recall_value(claims, Stance.ACCEPT)
    if not claims or claims[-1].clause.sentence != clause.sentence or attitude.stance in (*REFUSING, Stance.UNSURE):
        return False
    if attitude.stance in (Stance.NEEDLESS, Stance.INDIFFERENT):
        if clause.opener is Cue.BUT:  # "a touchscreen, but it isn't essential"
            return governed_from_behind(claims, Stance.HEDGE)
        return isinstance(claims[-1].thing, Name) and governed_from_behind(claims, attitude.stance)
    return attitude.stance is not Stance.ACCEPT and governed_from_behind(claims, attitude.stance)


def _recall_brand(claims: list[Claim], stance: Stance) -> bool:
    spoken_of = [c for c in claims if c.attribute in (BRAND, MODEL) and c.stance in (*RECALLING, Stance.STORY)]
    brands = [claim for claim in spoken_of if claim.attribute == BRAND] or spoken_of
    claims += [replace(claim, stance=stance, stated=True) for claim in brands if claim.clause is brands[-1].clause]
    return bool(brands)


def _recall_value(claims: list[Claim], stance: Stance) -> bool:
    """ "OLED gives me headaches, so leave those out"."""
    named = [n for n, claim in enumerate(claims) if isinstance(claim.thing, Value) and not claim.stated]
    named = [n for n in named if claims[n].clause.sentence == claims[-1].clause.sentence]
    for at in named[-1:]:
        claims[at] = replace(claims[at], stance=stance, stated=True)
    return bool(named)


def is_loose_word(claim: Claim) -> bool:
    return isinstance(claim.thing, Word) or claim.attribute == FEATURE
