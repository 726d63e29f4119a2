"""One message's claims, weighed together: which kind of product it asks for, and which purpose has lapsed."""

from dataclasses import replace
from itertools import pairwise

from shelftalk.interpreters.rules.claims import RECALLING, REFUSING, Claim
from shelftalk.interpreters.rules.clauses import Clause
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.senses import Amount, Cue, Name, Stance, Value, Word, attribute_of
from shelftalk.products import BRAND, CATEGORY, MODEL, PRICE, USE_CASE
from shelftalk.text.files import word_list
from shelftalk.text.words import has_phrase, is_number, terms

_ASKING = (Stance.WANT, Stance.MUST)
FEW_WORDS = 5


def settled(claims: list[Claim], clauses: tuple[Clause, ...], context: Context) -> list[Claim]:
    claims = _with_the_story_told(claims, clauses)
    claims = [replace(own, hedge=Stance.HEDGE) if _is_of_the_purpose(own, claims) else own for own in claims]
    claims = [replace(own, stance=Stance.WANT) if _is_wanted_after_all(own, claims, context) else own for own in claims]
    claims = [claim for claim in claims if not _is_set_aside(claim, clauses)]
    claims = [own for claim in claims for own in _as_sold(claim, context)]
    claims = _with_its_kind(
        [claim for claim in claims if not _is_a_stray_kind(claim, claims, context)], clauses, context
    )
    claims = [_as_a_line(claim, claims, context) for claim in _with_the_new_purpose(claims, context)]
    names_it = bool(context.kinds_in_force) or any(_is_a_kind(own) and own.stance in _ASKING for own in claims)
    return [claim for claim in claims if not _is_chatter(claim, claims, clauses, names_it=names_it)]


def _is_a_kind(claim: Claim) -> bool:
    return isinstance(claim.thing, Value) and claim.attribute == CATEGORY


def _is_sold(claim: Claim, context: Context) -> bool:
    return isinstance(claim.thing, Value) and bool(context.facet(CATEGORY).matching(*claim.thing.values))


def _asks(clause: Clause) -> bool:
    return clause.has(Cue.STOCKED, Cue.ANY, Cue.THING) or clause.takes(
        Stance.WANT, Stance.NEED, Stance.MUST, Stance.HEDGE
    )


def _is_of_the_purpose(claim: Claim, claims: list[Claim]) -> bool:
    """ "Cutting 4K in Resolve" says what the work is, and not what the screen must be."""
    if (
        not (isinstance(claim.thing, Value) and claim.text[0].isdigit())
        or claim.stated
        or claim.cues & {Cue.WITH, Cue.AND}
    ):
        return False
    beside = [own for own in claims if own.clause is claim.clause and own is not claim]
    is_only_of_work = all(own.attribute in ("", USE_CASE) for own in beside) and not claim.clause.has(Cue.THING)
    return is_only_of_work and any(own.attribute == USE_CASE for own in beside)


def _is_wanted_after_all(claim: Claim, claims: list[Claim], context: Context) -> bool:
    """ "Hers is 15 inches and I want that size". And one who is tired of lugging a laptop still has to."""
    if claim.attribute == USE_CASE:
        is_weary = any(span.text.lower() in word_list("english.words.weary") for span in claim.clause.spans)
        return is_weary and claim.stance is Stance.AVOID and not context.wanted(USE_CASE)
    pointing = (own for own in claims if isinstance(own.thing, Name) and own.stance in _ASKING and own.stated)
    is_named = any(
        own.attribute == claim.attribute and {"that", "same"} & set(terms(own.clause.text)) for own in pointing
    )
    return is_named and claim.stance is Stance.MENTION and claim.attribute != PRICE


def _is_set_aside(claim: Claim, clauses: tuple[Clause, ...]) -> bool:
    """ "My brother says Apple, but…", "he'll need boots later"."""
    if claim.attribute not in (BRAND, MODEL, CATEGORY) or claim.stance not in _ASKING:
        return False
    words = claim.clause.text.lower().split()
    is_overruled = any(
        before is claim.clause and after.opener is Cue.BUT and not _refuses(after)
        for before, after in pairwise(clauses)
    )
    is_reported = not set(words).isdisjoint(word_list("english.reporting"))
    is_put_off = claim.attribute == CATEGORY and not {
        "later",
        "eventually",
        "someday",
        *["still"] * ("buy" in words),
    }.isdisjoint(words)
    return is_put_off or (is_reported and is_overruled and claim.attribute != CATEGORY)


def _refuses(clause: Clause) -> bool:
    """Or sets a budget: neither overrules what came before it."""
    return clause.takes(*REFUSING) or any(attribute_of(own) == PRICE for own in clause.senses)


def _as_sold(claim: Claim, context: Context) -> list[Claim]:
    """Where the store files handbags under bags, it is a bag, and one that says "handbag" comes first."""
    if (
        not (isinstance(claim.thing, Value) and _is_a_kind(claim))
        or claim.stance not in _ASKING
        or _is_sold(claim, context)
    ):
        return [claim]
    facet, name = context.facet(CATEGORY), terms(claim.thing.values[0])
    parents = [own for own, kinds in facet.concept.broader.items() if name in map(terms, kinds) and facet.matching(own)]
    if any(map(context.in_a_title, facet.spellings(claim.thing.values[0]))):
        return [claim]  # its titles tell
    word = replace(
        claim, thing=Word(in_catalog=context.in_a_listing(terms(claim.text))), stance=Stance.WANT, stated=False
    )
    return [replace(claim, thing=Value(CATEGORY, (parents[0],))), word] if parents else [claim]


def _with_the_story_told(claims: list[Claim], clauses: tuple[Clause, ...]) -> list[Claim]:
    """ "The storm fried the Toshiba" asks for none."""
    is_asked_elsewhere = any(own.stated and own.stance in _ASKING for own in claims)
    told = [own for own in clauses if len(own.spans) >= 4 and not _asks(own)]
    telling, past = {id(own) for own in told}, {id(own) for own in told if _is_in_the_past(own)}
    wordy = {id(own) for own in told if is_asked_elsewhere and own.senses.count(Word(in_catalog=False)) > 2}

    def is_narrated(claim: Claim) -> bool:
        clause, is_named = id(claim.clause), claim.attribute in (BRAND, MODEL, CATEGORY)
        if claim.stance not in (Stance.WANT, Stance.STORY) or not is_named or clause not in telling:
            return False
        is_owned = claim.attribute == MODEL and Cue.OWNER in claim.cues
        return is_owned or clause in past or (clause in wordy and claim.attribute != CATEGORY)

    return [replace(claim, stance=Stance.PAST) if is_narrated(claim) else claim for claim in claims]


def _is_in_the_past(clause: Clause) -> bool:
    spans = clause.spans
    is_anothers = clause.has(Cue.PERSON) or any(own.text.lower() == "already" for own in spans)
    return any(
        span.text.lower() in word_list("english.irregular_pasts")
        or (span.text.lower() == "got" and is_anothers)
        or (span.sense == Word(in_catalog=False) and span.text.endswith("ed") and after in (Cue.THE, Cue.OWNER))
        for span, after in zip(spans[1:], (*clause.senses[2:], None), strict=True)
    )


def _is_a_stray_kind(claim: Claim, claims: list[Claim], context: Context) -> bool:
    """A kind that the store lacks is asked for only in so many words: "to write papers on" asks for no paper."""
    if not _is_a_kind(claim) or claim.stance not in (*_ASKING, Stance.STORY):
        return False
    others = [own for own in claims if _is_a_kind(own) and own.thing != claim.thing and own.stance in _ASKING]
    if _is_sold(claim, context):  # "I run a ski school, and need beanies"
        rivals = [own for own in others if _is_sold(own, context) and own.clause is not claim.clause]
        following = claims[claims.index(claim) + 1 :][:1]
        describes = any(
            own.clause is claim.clause and not own.cues and own.attribute in ("", USE_CASE) for own in following
        )
        is_aside = claim.stance is Stance.STORY or not _asks(claim.clause)
        is_asked_elsewhere = any(_asks(own.clause) and _is_sold(own, context) for own in others)
        return (is_aside and is_asked_elsewhere) or (describes and not claim.text.endswith("s") and bool(rivals))
    if not (context.profile.sole_kind or context.facet(CATEGORY).values):
        return False  # with no categories, titles are searched for it
    if (
        context.profile.sole_kind
        and not _asks(claim.clause)
        and any(
            own.stated and own.attribute and own.stance in _ASKING and own.clause.sentence != claim.clause.sentence
            for own in claims
        )
    ):
        return True  # "Two monitors at home. I need an i7"
    earlier = [own for own in claims[: claims.index(claim)] if own.clause is claim.clause and own.attribute == ""]
    is_an_object = bool(claim.cues & {Cue.THE, Cue.FOR, Cue.TO, Cue.WITH, Cue.THING, Cue.OWNER}) or bool(
        earlier and claim.cues
    )
    is_direct = (claim.stated and not is_an_object) or Cue.STOCKED in claim.cues or Cue.OR in claim.cues
    is_brief = sum(len(own.clause.spans) for own in {id(c.clause): c for c in claims}.values()) <= 2 * FEW_WORDS
    return not (is_direct or (not is_an_object and (is_brief or (claim is claims[0] and not context.kinds_in_force))))


def _with_its_kind(claims: list[Claim], clauses: tuple[Clause, ...], context: Context) -> list[Claim]:
    """With none asked for, it is the one spoken of ("I lost my hoodie"), or the one that a trouble calls for."""
    if (
        context.kinds_in_force
        or context.profile.sole_kind
        or any(_is_a_kind(c) and c.stance not in RECALLING for c in claims)
    ):
        return claims
    spoken_of = [c for c in claims if _is_a_kind(c) and _is_sold(c, context) and not {Cue.FOR, Cue.OWNER} <= c.cues]
    spoken_of = [claim for claim in spoken_of if "already" not in terms(claim.clause.text)]
    wants_another = any(
        c.thing == Word(in_catalog=True) and c.stated and c.stance in _ASKING and not is_number(terms(c.text)[0])
        for c in claims
    )
    is_vague = any(span.text.lower() == "something" for own in spoken_of for span in own.clause.spans)
    if spoken_of and not (wants_another or is_vague):
        return [
            replace(own, stance=Stance.WANT, hedge=None, stated=False) if own is spoken_of[-1] else own
            for own in claims
        ]
    words = terms(" ".join(clause.text for clause in clauses))
    for name, kind in context.profile.kinds.items() if not wants_another else ():
        if has_phrase(words, kind.hints) and context.facet(CATEGORY).matching(name):
            return [Claim(Value(CATEGORY, (name,)), name, Stance.WANT, clause=clauses[0]), *claims]
    return claims


def _with_the_new_purpose(claims: list[Claim], context: Context) -> list[Claim]:
    """Beside a new purpose, the old one is named to dismiss it ("I got a console for games"), unless it is kept."""
    old = {value for constraint in context.wanted(USE_CASE) for value in constraint.values}
    purposes = [claim for claim in claims if isinstance(claim.thing, Value) and claim.attribute == USE_CASE]
    stale = [claim for claim in purposes if isinstance(claim.thing, Value) and old >= set(claim.thing.values)]
    if not any(claim not in stale and claim.stance in (*_ASKING, Stance.STORY) for claim in purposes):
        return claims
    first_new = min(claims.index(claim) for claim in purposes if claim not in stale)

    def lapses(claim: Claim) -> bool:
        keeps = any(
            own.clause.has(Cue.ALSO, Cue.TOO) or set(terms(own.clause.text)) & set(word_list("english.words.keeping"))
            for own in purposes
        )
        is_listed = any(
            own.clause is claim.clause and own not in stale and own.stance == claim.stance for own in purposes
        )
        return not (keeps or is_listed) and claims.index(claim) < first_new

    return [replace(claim, stance=Stance.NEEDLESS) if claim in stale and lapses(claim) else claim for claim in claims]


def _as_a_line(claim: Claim, claims: list[Claim], context: Context) -> Claim:
    """Once Apple is named, "the Air" is a MacBook Air."""
    if isinstance(claim.thing, Value) and claim.attribute == MODEL and claim.text.lower().endswith("s"):
        line, _, noun = claim.thing.values[0].rpartition(" ")  # "Surface laptops" are not only Surface Laptops
        is_wider = noun.lower() == context.profile.sole_kind and terms(line) in context.profile.makers
        return replace(claim, thing=Value(MODEL, (line,))) if is_wider else claim
    if not isinstance(claim.thing, Word) or claim.stance not in _ASKING or Cue.THE not in claim.cues:
        return claim
    named = [
        value
        for c in claims
        if isinstance(c.thing, Value) and c.attribute in (BRAND, MODEL)
        for value in c.thing.values
    ]
    named += [value for own in (*context.wanted(BRAND), *context.wanted(MODEL)) for value in own.values]
    makers = {context.profile.makers.get(terms(name), name) for name in named}
    lines = [
        line for maker in makers if maker in context.profile.brands for line in context.profile.brands[maker].lines
    ]
    fitting = [line for line in lines if terms(line)[1:] == terms(claim.text) and context.in_a_title(terms(line))]
    return replace(claim, thing=Value(MODEL, (fitting[0],))) if len(fitting) == 1 else claim


def _is_chatter(claim: Claim, claims: list[Claim], clauses: tuple[Clause, ...], *, names_it: bool) -> bool:
    """Some listing has nearly any word, so one from the shopper's own story would rank by accident."""
    if not isinstance(claim.thing, Word):
        return False
    at = next(n for n, own in enumerate(claims) if own is claim)
    if all(map(is_number, terms(claim.text))):  # an age or a count, unless it goes on from a name: "XPS 15"
        follows = (
            at > 0
            and not claim.cues
            and claims[at - 1].clause is claim.clause
            and not isinstance(claims[at - 1].thing, Amount)
        )
        return not follows and sum(len(clause.spans) for clause in clauses) > FEW_WORDS and len(claim.text) < 4
    if len(claim.text) == 1 and not claim.marked:
        return at == 0 or bool(claim.cues) or claims[at - 1].clause is not claim.clause
    if claim.stance is Stance.STORY:
        return names_it and not any(_is_a_kind(own) and own.clause is claim.clause for own in claims)
    return False
