"""Gets a model's reply, and has it checked. One that fails gets one repair."""

from collections.abc import Callable

from langchain_core.messages import AIMessage
from pydantic import ValidationError

from shelftalk.errors import first_fault
from shelftalk.interpreters.model.calls import calls_in, given_arguments
from shelftalk.interpreters.model.loop import Exchange, ModelLoop, Result
from shelftalk.interpreters.model.results import Report
from shelftalk.prompts import fitting, prompt
from shelftalk.providers import NoAnswer
from shelftalk.replies.grounds import Grounds
from shelftalk.replies.model_reply import Checked
from shelftalk.replies.reply_schema import REPLY, Reply
from shelftalk.replies.verifier import Fault, Verifier

REPAIR_TOKENS = 200


def checked_reply(loop: ModelLoop, grounds: Grounds, language: str, afresh: Callable[[], Exchange]) -> Checked | None:
    """`afresh` tells the whole turn, for a model that did not lead it to its end. None if the templates must write."""
    try:
        found = _checked(answer := loop.answer or loop.ask(afresh()), grounds, language)
    except NoAnswer as why:
        loop.fall_back("write", str(why))
        return None
    if isinstance(found, list):
        # Only the kinds: `usage` reaches the client, and must not carry the unchecked words.
        failure = f"the reply failed its check on {', '.join(sorted({fault.kind for fault in found}))}"
        found = _repaired(loop, answer, found, grounds, language)
        if isinstance(found, list):
            loop.fall_back("write", failure)
            return None
    loop.worded = True
    return found


def _repaired(
    loop: ModelLoop, answer: AIMessage, faults: list[Fault], grounds: Grounds, language: str
) -> Checked | list[Fault]:
    if not (exchange := loop.exchange):
        return faults
    listed = "\n".join(fitting((f"- {fault.advice}" for fault in faults), REPAIR_TOKENS))
    report = Report(prompt("repair").format(faults=listed))
    results = [Result(report, call_id, name, is_an_error=True) for call_id, name, _ in calls_in(answer)]
    exchange.steps += results or [Result(report)]
    loop.repairs += 1
    try:
        return _checked(loop.ask(exchange), grounds, language)
    except NoAnswer:
        return faults


def _checked(answer: AIMessage, grounds: Grounds, language: str) -> Checked | list[Fault]:
    arguments = next((own for _, name, own in calls_in(answer) if name == REPLY), None)
    ending = answer.response_metadata.get("normalized_finish_reason") or answer.response_metadata.get("finish_reason")
    if arguments is None and not (answer.text.strip() and str(ending or "stop").lower() in ("stop", "end_turn")):
        raise NoAnswer("the model's answer was empty, refused or cut short")
    try:
        reply = Reply.model_validate({"text": answer.text} if arguments is None else given_arguments(arguments, Reply))
        reply.model_dump_json()  # JSON can spell half a character, which no checkpoint can hold
    except ValueError as error:
        return [Fault("form", first_fault(error) if isinstance(error, ValidationError) else "It is not valid text.")]
    reply, language = reply.model_copy(update={"text": reply.text.replace("**", "")}), reply.language or language
    verifier = Verifier(grounds, language)
    return verifier.faults_in(reply) or Checked(reply, language, grounds, verifier, is_bare=arguments is None)
