"""A model marks a conversation, from what the shopper saw and the catalog's own records."""

import json
from typing import Literal, get_args

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import BaseModel, Field, ValidationError

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.importers.formats.exported import export_line
from shelftalk.interpreters.model.schemas import schema_of
from shelftalk.prompts import prompt
from shelftalk.providers import Models, NoAnswer, TurnBudget, log
from shelftalk.state.turn import Turn

Grade = Literal["good", "acceptable", "bad", "harmful", "left out"]
GRADES: tuple[Grade, ...] = get_args(Grade)
LEFT_OUT: Grade = "left out"
LONGEST_RECORD = 6000


class Mark(BaseModel):
    turn: int = Field(description="Its number.")
    why: str = Field(description="One sentence.")
    grade: Grade


class Marks(BaseModel):
    """Mark every turn."""

    marks: list[Mark]


def marks_for(messages: list[str], turns: list[Turn], catalog: Catalog, judge: Models) -> dict[int, Mark]:
    """By the turns' numbers, from 1. A judge that fails gives none."""
    seen = [
        {"turn": number, "shopper": message, "assistant": turn.reply, "buttons": turn.suggestions}
        for number, (message, turn) in enumerate(zip(messages, turns, strict=True), 1)
    ]
    request = f"{_records(turns, catalog)}\n\nConversation:\n{json.dumps(seen, ensure_ascii=False)}"
    asked, tools = [SystemMessage(prompt("grade")), HumanMessage(request)], [schema_of("mark", Marks)]
    try:
        answer = judge.ask(asked, TurnBudget(judge.settings.deadline_s), tools)
        return {own.turn: own for call in answer.tool_calls for own in Marks.model_validate(call["args"]).marks}
    except (NoAnswer, ValidationError) as why:
        log.warning("A conversation was not marked: %s", why)
        return {}


def _records(turns: list[Turn], catalog: Catalog) -> str:
    shown = {own.id for turn in turns for group in (turn.products, turn.nearest, turn.cart.lines) for own in group}
    with catalog.reading() as shelf:
        records = (export_line(own, shelf.profile.currency) for own in shelf.products() if own.id in shown)
        policies = (json.dumps({own.title: own.text}, ensure_ascii=False) for own in shelf.passages())
        return "\n".join(("Products:", *(own[:LONGEST_RECORD] for own in records), "Policies:", *policies))
