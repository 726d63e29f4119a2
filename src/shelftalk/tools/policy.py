"""Answers on policy are quoted, and never made up."""

from dataclasses import replace

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.search.meaning import Meaning
from shelftalk.search.policies import answering_passages
from shelftalk.state.commands import LookUpPolicy
from shelftalk.state.questions import WhichHeading, WhichOption
from shelftalk.state.turn import Source
from shelftalk.text.words import fold
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import PolicyAnswer, Step


def look_up_policy(shelf: Shelf, question: str, meaning: Meaning | None = None) -> PolicyAnswer:
    """A heading alone gets its passage."""
    named = [own for own in shelf.passages() if fold(own.title) == fold(question.strip())]
    sure, doubtful = (named, []) if named else answering_passages(question, shelf, meaning)
    sources = [Source(title=own.title, text=own.text) for own in sure or doubtful[:1]]
    return PolicyAnswer(
        sources, is_sure=bool(sure or not doubtful), headings=[*dict.fromkeys(own.title for own in doubtful)]
    )


def answer_on_policy(command: LookUpPolicy, context: ToolContext) -> Step:
    memory, answer = context.memory, look_up_policy(context.shelf, command.question, context.searcher.meaning)
    if command.if_covered and not (answer.sources and answer.is_sure):
        return memory, []
    if answer.headings and not isinstance(memory.question, WhichOption):
        memory = memory.asking(WhichHeading(headings=tuple(answer.headings)))
    is_only_quoted = bool(context.desk and context.desk.shop.quote_policies)
    passages = context.shelf.passages()
    return memory, [replace(answer, contact=context.contact, passages=passages, is_only_quoted=is_only_quoted)]
