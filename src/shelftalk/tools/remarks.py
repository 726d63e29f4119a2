"""Calls that search for nothing."""

from contextlib import suppress
from dataclasses import dataclass

from shelftalk.errors import StoreError
from shelftalk.state.commands import Converse, GiveAnswer, LeaveMessage
from shelftalk.state.questions import MessageForm
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import Notice, Outcome, Relayed, Remark, Step


@dataclass(frozen=True)
class Tell:
    """An outcome that was settled before any tool ran, such as a name that no product has."""

    outcome: Outcome


def tell(call: Tell, context: ToolContext) -> Step:
    return context.memory, [call.outcome]


def converse(command: Converse, context: ToolContext) -> Step:
    if command.topic != "person":
        return context.memory, [Remark(command.topic)]
    if not (context.desk and context.desk.inbox) or context.memory.is_waiting:
        return context.memory, [Remark("person", context.contact)]
    return context.memory.asking(MessageForm()), [Remark("person", context.contact), Notice("message_offer")]


def leave_message(command: LeaveMessage, context: ToolContext) -> Step:
    if not (context.desk and context.desk.inbox):
        return context.memory, [Remark("person", context.contact)]
    if not (command.text and command.reply_to):
        form = MessageForm(is_taken_up=True, text=command.text)
        return context.memory.asking(form), [Notice("message_address" if command.text else "message_prompt")]
    with context.shelf.put_down(), suppress(StoreError):
        if context.desk.inbox.leave(context.thread_id, command.text, command.reply_to):
            if context.desk.courier:
                context.desk.courier.hurry()
            return context.memory.replacing(question=None), [Notice("message_sent")]
    return context.memory.replacing(question=None), [Notice("message_refused")]


def give_answer(command: GiveAnswer, context: ToolContext) -> Step:
    items = context.shelf.variants_of(command.product_id)[:1]
    memory = context.memory.discussing(own.ids for own in items)
    return memory, [Relayed(f"{own.name}: {command.answer}") for own in items]
