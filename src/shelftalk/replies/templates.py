"""The reply to a turn, written from its outcomes alone."""

from collections.abc import Callable, Collection
from typing import assert_never

from shelftalk.catalog_db.facets import Facet
from shelftalk.catalog_db.profile import Profile
from shelftalk.catalog_db.shelf import Item
from shelftalk.products import PRICE
from shelftalk.replies import results as listing
from shelftalk.replies.asking import answers, question
from shelftalk.replies.cards import IN_STOCK, card, detail_cards, match_card, shortfall, specifications_of
from shelftalk.replies.comparisons import comparison_lines
from shelftalk.replies.draft import Draft
from shelftalk.replies.findings import Wording
from shelftalk.replies.follow_ups import follow_ups
from shelftalk.replies.phrases import describe, describe_in, joined, sentence, shortened, with_contact
from shelftalk.replies.statements import Stated, Statements, in_telling_order
from shelftalk.replies.unread import write_unread
from shelftalk.state.constraints import Constraint, Op
from shelftalk.state.turn import Cart, Evidence, Question
from shelftalk.text.languages import ENGLISH, Language
from shelftalk.tools.compare import shown_value
from shelftalk.tools.findings import OnSale
from shelftalk.tools.listing import Contains, Quoted
from shelftalk.tools.outcomes import Choices, Details, Facts, Outcome, PolicyAnswer, Relayed, Remark, Results, Unread

_REMARKS = {
    "greeting": "Hello! {stock} What are you looking for?",
    "thanks": "You're welcome! Tell me if you'd like to change anything.",
    "goodbye": "Thanks for stopping by!",
    "help": (
        "{stock} Tell me what you need, with a budget, must-haves or brands to avoid. You can change your mind"
        " at any point, or say “show me more”, “undo” or “start over”."
    ),
    "preferences": "{preferences}",
    "buying": "I haven't changed your cart. To do that, say “add the second one”, “show my cart” or “check out”.",
    "person": "I'm an automated assistant. {contact}",
    "only_whole_orders": "I can cancel only a whole order. To change a part of it, please ask the store.",
    "fixed_prices": "Prices come from the store's catalog, and I can't change them.",
    "too_many_errands": "I take up to 12 requests in a message, so please send the rest again.",
    "too_long": (
        "That's more than I can read at once, so I haven't acted on any of it. Please send it again in 150 words"
        " or fewer, with your budget and anything to avoid."
    ),
    "off_topic": "I can only help with shopping here. {stock} What can I find for you?",
    "unclear": "I couldn't match that to anything here. {stock} Try a kind of product, a budget or a feature.",
    "advice": "I only know what our listings say. Tell me what you'll use it for, and I'll pick with that in mind.",
    "go_on": "Go ahead: which would you like?",
    "other_currency": "Our prices are in {currency} and I can't convert, so tell me your budget in {currency}.",
    "nothing_to_refine": "The listings don't give me a figure to compare with, so I've ranked for it instead.",
}
_Answer = Details | Choices | PolicyAnswer | Remark | Relayed | Unread | Facts


def write(
    outcomes: list[Outcome],
    in_force: list[Constraint],
    profile: Profile,
    cart: Cart = Cart(),  # noqa: B008  # it is frozen
    language: Language = ENGLISH,
    *,
    briefly: bool = False,
) -> Draft:
    """`briefly` leaves out the account of what was understood, and asks no question to narrow a list."""
    draft = Draft()
    statements = Statements(draft, profile, cart, language)
    for outcome in in_telling_order(outcomes):
        if isinstance(outcome, Stated):
            statements.write(outcome)
        elif isinstance(outcome, Results):
            write_list(draft, outcome, profile, language, by_specification=briefly)
            statements.budget_offer(outcome)
            if language.is_english and not (briefly and outcome.products):
                _write_around_list(draft, outcome, in_force, profile)
            else:
                draft.lead += [*statements.shortfalls(outcome), language.say(_list_key(outcome))]
        else:
            _write_answer(draft, outcome, in_force, profile, language)
    if not (draft.suggestions or draft.question or draft.warnings):
        draft.suggestions = follow_ups(outcomes, in_force, profile, cart, language)
    return draft


def _write_answer(
    draft: Draft, answer: _Answer, in_force: list[Constraint], profile: Profile, language: Language
) -> None:
    match answer:
        case Details():
            _write_details(draft, answer, profile, language)
        case Choices():
            draft.notices.append(choices_text(answer, profile))
        case PolicyAnswer():
            write_policy(draft, answer, language)
        case Remark(topic):
            part = draft.lead if topic == "advice" else draft.notices
            part.append(_remark(answer, in_force, profile, language))
        case Relayed(text):
            draft.notices.append(text)
        case Unread():
            write_unread(draft, answer)
        case Facts():
            draft.notices.append(facts_text(answer))
        case _:
            assert_never(answer)


def is_translated(outcome: Outcome) -> bool:
    """Whether data/languages has all its words."""
    if isinstance(outcome, Remark):
        return outcome.topic not in _REMARKS
    return isinstance(outcome, Stated | Results | PolicyAnswer)


def write_list(
    draft: Draft,
    results: Results,
    profile: Profile,
    language: Language,
    *,
    by_specification: bool = False,
    unsaid: Callable[[Item], set[str]] = lambda _: set(),
    unmarked: Collection[Constraint] = (),
) -> None:
    """Where a model has said why, a line has specifications in place of reasons, and not the `unsaid` options."""
    cards = [match_card(match, profile) for match in results.listed]
    for place, (match, own) in enumerate(zip(results.listed, cards, strict=True), 1):
        specifications = specifications_of(match.item, profile) if by_specification else None
        if not by_specification and language.is_english and match.item.has_a_bare_title:
            specifications = [*own.highlights, *(text for text in own.reasons if text != IN_STOCK)]
        options = {name: text for name, text in own.options.items() if name not in unsaid(match.item)}
        missed = [one for one in match.missed if one not in unmarked]
        unknown = [
            describe_in(language, one, profile) for one in missed if one.is_exclusion and not language.is_english
        ]
        unmet = (
            shortfall(one, match.item, profile) if language.is_english else describe_in(language, one, profile)
            for one in missed
        )
        shown = own.model_copy(
            update={"options": options, "unmet": [*dict.fromkeys(t for t in unmet if t not in unknown)]}
        )
        doubts = [language.say("words.unconfirmed", wanted="; ".join(unknown))] if unknown else []
        draft.lines.append(" ".join((listing.product_line(place, shown, language, specifications), *doubts)))
    claims = ((match, own) for match in results.listed for _, own in match.free_of if not own.is_by_its_list)
    draft.evidence += dict.fromkeys(
        Evidence(id=one.item.product.id, text=own.excerpt.text) for one, own in claims if own.excerpt
    )
    if results.products:
        draft.products = cards
    else:
        draft.nearest = cards


def choices_text(choices: Choices, profile: Profile) -> str:
    scope = f" ({', '.join(describe(own, profile) for own in choices.scope)})" if choices.scope else ""
    if not choices.values:
        return f"Nothing in stock{scope} lists its {choices.facet.label}."
    names = [*map(shortened, choices.values), *([f"{choices.others:,} more"] if choices.others else [])]
    return f"Here's what we have in stock{scope}, by {choices.facet.label}: {joined(names)}."


def facts_text(facts: Facts) -> str:
    return " ".join(f"{sentence(name)}: {value}." for name, value in facts.values.items())


def _list_key(results: Results) -> str:
    return "lists.found" if results.listed else "lists.nothing"


def write_policy(draft: Draft, answer: PolicyAnswer, language: Language) -> None:
    """A passage that may not be the answer is not quoted: the shopper is offered its heading."""
    if answer.is_sure and answer.sources:
        new = [own for own in answer.sources if own not in draft.sources]
        draft.notices += (f"{language.say('policy.sure')} “{own.title}”: {own.text}" for own in new)
        draft.sources += new
    if answer.headings:
        text = language.say("policy.headings", headings=language.joined((f"“{own}”" for own in answer.headings), "or"))
        draft.notices.append(with_contact(text, answer.contact))
        draft.question = draft.question or Question(attribute="policy", text=text, options=answer.headings)
        draft.suggestions += answer.headings
    elif not answer.sources:
        draft.notices.append(with_contact(language.say("policy.not_covered"), answer.contact))


def _remark(remark: Remark, in_force: list[Constraint], profile: Profile, language: Language) -> str:
    if is_translated(remark):
        return language.say(f"remarks.{remark.topic}")
    wanted = joined(describe(constraint, profile) for constraint in in_force)
    no_contact = "I can't put you through to a person."
    return _REMARKS[remark.topic].format(
        stock=listing.stock_in_trade(profile),
        currency=profile.currency,
        contact=ENGLISH.say("remarks.contact", contact=remark.contact.rstrip(".")) + "."
        if remark.contact
        else no_contact,
        preferences=f"So far I have: {wanted}." if wanted else "You haven't told me any preferences yet.",
    )


def _write_around_list(draft: Draft, results: Results, in_force: list[Constraint], profile: Profile) -> None:
    draft.lead += [] if results.start else listing.caveats(results, profile)
    draft.lead.append(listing.lead(results, in_force, profile))
    write_next_steps(draft, results, in_force, profile)


def write_next_steps(draft: Draft, results: Results, in_force: list[Constraint], profile: Profile) -> None:
    if draft.unsure:
        return
    if not results.budget_needed:
        _write_closing(draft, results, profile)
    if results.relaxed:  # and so would the next page be, or the same in another order
        return
    has_more_matches = results.start + len(results.products) < results.total
    if results.remaining and results.products and has_more_matches:
        draft.suggestions.append("show me more")
    if results.total > 1 and not any(c.attribute == PRICE and c.op is Op.LOWEST for c in in_force):
        draft.suggestions.append("cheapest first")


def _write_closing(draft: Draft, results: Results, profile: Profile) -> None:
    if results.topic and not draft.question:
        draft.question = asked = question(results.topic, profile.currency)
        draft.closing.append(f"{asked.text} For example: {_examples(asked.options)}.")
        draft.suggestions += asked.options
        draft.labels = answers(results.topic, profile.currency)
    elif not results.listed or (results.relaxed and not results.not_carried) or results.exhausted:
        draft.closing.append("Tell me what you could be flexible on, or say “undo”.")
        draft.suggestions.append("undo")
    else:
        draft.closing.append("Ask me about any of them, or tell me what to change.")


def _examples(options: list[str]) -> str:
    """ "8 GB, 16 GB or 32 GB RAM", "size S or M": a label that all share is said once."""
    labels, _, values = zip(*(option.partition(" ") for option in options), strict=True)
    if set(labels) == {"size"}:
        return f"size {joined(values, 'or')}"
    heads, _, tails = zip(*(option.rpartition(" ") for option in options), strict=True)
    shared = len(set(tails)) == 1 and all(head[:1].isdigit() for head in heads)
    return f"{joined(heads, 'or')} {tails[0]}" if shared else joined(options, "or")


def _value(item: Item, facet: Facet, profile: Profile) -> str | None:
    """As the listing has it, with the unit that a bare number lacks."""
    text = item.facts.get(facet.name, "")
    return shown_value(item, facet, profile.currency) if text.isdecimal() else text.rpartition(" > ")[2] or None


def _write_details(draft: Draft, details: Details, profile: Profile, language: Language) -> None:
    wording, cards = Wording(details, profile), detail_cards(details, profile)
    draft.notices += wording.sentences()
    draft.products += cards
    draft.evidence += wording.evidence()
    if comparison := wording.comparison():
        draft.comparison = draft.comparison or comparison
        draft.lines += comparison_lines(comparison, cards, language)
        draft.closing.append(comparison.verdict)
        return
    draft.lead += [] if wording.sentences() else ["Here's what our listings say:"]
    is_quoted = any(isinstance(own, Quoted | Contains | OnSale) for own in details.findings)
    for place, item in zip(details.places, details.items, strict=True):
        answers = {own.label: _value(item, own, profile) for own in map(profile.facet, details.attributes)}
        answers = {label: text for label, text in answers.items() if text or not is_quoted}
        said = "; ".join(f"{label}: {text or 'not listed'}" for label, text in answers.items())
        line = listing.product_line(place, card(item, profile, [], []))
        draft.lines.append(f"{line} {sentence(said)}." if said else line)
