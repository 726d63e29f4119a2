"""The model words the reply from this turn's results. What it writes is checked before anyone sees it."""

from dataclasses import replace

from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage

from shelftalk.catalog_db.edition import Cache
from shelftalk.catalog_db.profile import Profile
from shelftalk.grounding.evidence import Evidence
from shelftalk.grounding.verifier import faults_in
from shelftalk.interpreters.model.briefing import quoted
from shelftalk.interpreters.model.consulting import Consultation
from shelftalk.money import show_money
from shelftalk.prompts import clipped, fitting, prompt
from shelftalk.providers import NoAnswer
from shelftalk.replies.results import price_tag, product_name
from shelftalk.replies.templates import Draft
from shelftalk.state.turn import Card

CARDS_TOKENS, SUMMARY_TOKENS, MESSAGE_TOKENS = 1000, 220, 250
MOST_CARDS = 5
GENERAL = "(That is general knowledge, and not from our listings.)"


def reworded(
    draft: Draft, evidence: Evidence, profile: Profile, consultation: Consultation, kept: Cache | None = None
) -> Draft:
    """The draft with the model's words for its lead, or as it was.

    `kept` has the replies that passed. Its key is all the evidence, so a changed price or list is a miss.
    """
    key = consultation.models, evidence.model_dump_json()
    if kept and (text := kept.get(key)):
        return _worded(draft, text, evidence, consultation)
    try:
        system = consultation.models.settings.prompts.get("write", "")
        answer = consultation.models.ask(writing_prompt(evidence, system), consultation.budget)
    except NoAnswer as why:
        consultation.fall_back("write", str(why))
        return draft
    text = " ".join(answer.text.replace("**", "").replace('\\"', '"').split())
    ending = str(answer.response_metadata.get("finish_reason") or "stop").lower()
    if not text or ending not in ("stop", "end_turn"):
        consultation.fall_back("write", "the model's answer was empty, refused or cut short")
    elif faults := faults_in(text, evidence, profile):
        # Only the kind of fault: `usage` reaches the client, and must not carry the unchecked words.
        consultation.fall_back("write", f"the reply failed its check on {', '.join(sorted({f.kind for f in faults}))}")
    else:
        if kept:
            kept.put(key, text)
        return _worded(draft, text, evidence, consultation)
    return draft


def _worded(draft: Draft, text: str, evidence: Evidence, consultation: Consultation) -> Draft:
    consultation.worded = True
    return replace(draft, lead=[text, *[GENERAL] * evidence.general])


def writing_prompt(evidence: Evidence, system: str = "") -> list[BaseMessage]:
    cards = (
        _line(place, card, evidence)
        for place, card in list(zip(evidence.places, evidence.cards, strict=True))[:MOST_CARDS]
    )
    sections = {
        "Shopper": quoted(evidence.message, MESSAGE_TOKENS),
        "Facts": "general question" if evidence.general else clipped(evidence.summary, SUMMARY_TOKENS),
        "Products": "".join(f"\n{line}" for line in fitting(cards, CARDS_TOKENS)),
        "Must say": "; ".join(fitting((clipped(point.instruction, 40) for point in evidence.disclosures), 200)),
    }
    request = "\n".join(f"{title}: {text}" for title, text in sections.items() if text)
    return [SystemMessage(system or prompt("write")), HumanMessage(request)]


def _line(place: int, card: Card, evidence: Evidence) -> str:
    was = f" (was {show_money(card.list_price, card.currency)})" if card.list_price else ""
    asked = [f"{label}: {text or 'not listed'}" for label, text in evidence.answers.get(place, {}).items()]
    facts = "; ".join((*card.options.values(), *(asked or (*card.reasons, *card.highlights))))
    misses = f" But: {quoted('; '.join(card.unmet), 40)}" if card.unmet else ""
    price = price_tag(card)
    return f"{place}. {quoted(product_name(card), 30)} {price}{was} {quoted(facts, 100)}{misses}"
