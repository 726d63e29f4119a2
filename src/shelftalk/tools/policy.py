"""Answers on policy are quoted, and never made up."""

from dataclasses import replace

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import SURE, answering_passage
from shelftalk.state.commands import LookUpPolicy
from shelftalk.state.turn import Source
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import PolicyAnswer, Step


def look_up_policy(shelf: Shelf, question: str, meaning: Meaning | None = None) -> PolicyAnswer:
    if not (match := answering_passage(question, shelf, meaning)):
        return PolicyAnswer([])
    return PolicyAnswer([Source(title=match.passage.title, text=match.passage.text)], is_sure=match.strength >= SURE)


def answer_on_policy(command: LookUpPolicy, context: ToolContext) -> Step:
    answer = look_up_policy(context.shelf, command.question, context.searcher.meaning)
    if command.if_covered and not answer.sources:
        return context.memory, []
    return context.memory, [replace(answer, contact=context.contact, passages=context.shelf.passages())]
