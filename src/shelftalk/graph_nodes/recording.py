"""A finished turn, as the merchant's console keeps it."""

import logging

from shelftalk.catalog_db.turn_log import Entry, TurnLog
from shelftalk.errors import StoreError
from shelftalk.graph_nodes.state import Work
from shelftalk.graph_nodes.wording import Worded
from shelftalk.replies.problems import miss_in
from shelftalk.state.records import Ranked, Stage, TurnDetails
from shelftalk.state.turn import Turn
from shelftalk.state.visit import VISIT
from shelftalk.text.personal import masked, without_echoes
from shelftalk.text.topics import telling_words, topic_of
from shelftalk.tools.outcomes import Results

log = logging.getLogger("shelftalk")
MOST_RANKED = 12
LONGEST_REPLY = 4000


def stage_of(turn: Turn) -> Stage:
    reached = {
        Stage.ORDERED: turn.order,
        Stage.CHECKED_OUT: turn.awaiting_confirmation or turn.checkout_url,
        Stage.FILLED_A_CART: turn.cart.lines,
        Stage.SAW_PRODUCTS: turn.products or turn.nearest,
    }
    return next((stage for stage, is_reached in reached.items() if is_reached), Stage.TALKED)


def record(turn: Turn, work: Work, worded: Worded, said: str, turn_log: TurnLog, way: str) -> None:
    """A turn that cannot be recorded is still answered."""
    (message, personal), usage = masked(said), turn.usage
    is_uncovered = bool(usage.worded_by_model and worded.is_uncovered)
    miss = miss_in(message, worded.outcomes, turn, work.profile, is_uncovered=is_uncovered)
    wanted = without_echoes(miss.wanted, personal) if miss else ""
    miss = miss if not wanted or telling_words(wanted) else None  # nothing is left of it but a mask
    tiers = {
        one.item.product.id: one.behind_because
        for own in work.outcomes
        if isinstance(own, Results)
        for one in own.listed
    }
    details = TurnDetails(
        reply=without_echoes(turn.reply[:LONGEST_REPLY], personal),
        way=VISIT.get().way or way,
        read_by="a button" if work.is_pressed else "rules" if work.is_read else "model",
        preferences=[without_echoes(own.text, personal) for own in turn.preferences],
        unsure=[without_echoes(own.text, personal) for own in turn.unsure],
        tools=list(work.tools),
        products=[
            Ranked(
                id=card.id,
                title=card.title[:200],
                reasons=[without_echoes(own, personal) for own in card.reasons],
                unmet=[without_echoes(own, personal) for own in card.unmet],
                behind_because=tiers.get(card.id, "") if work.is_read else "the model's choice" * bool(place),
            )
            for place, card in enumerate((*turn.products, *turn.nearest)[:MOST_RANKED])
        ],
        wanted=wanted,
        product_id=miss.product_id if miss else "",
        fallback_reasons=usage.fallback_reasons,
        milliseconds=usage.milliseconds,
    )
    spent = usage.model_calls, usage.input_tokens, usage.output_tokens, bool(usage.fallbacks) + 0
    fault = (miss.problem, topic_of(wanted or message, miss.product_id)) if miss else ("", "")
    stages = work.before.stage, max(work.before.stage, stage_of(turn))
    try:
        turn_log.add(
            Entry(
                turn.thread_id,
                turn.number,
                *stages,
                *spent,
                *fault,
                message,
                details.model_dump_json(exclude_defaults=True),
            )
        )
    except StoreError as error:
        log.info("A turn was not recorded: %s", error)
