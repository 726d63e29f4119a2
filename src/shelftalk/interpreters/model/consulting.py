"""One call that rewrites, routes and extracts, and one more if it needs repair."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from langchain_core.messages import AnyMessage, HumanMessage

from shelftalk.interpreters.model.briefing import briefing
from shelftalk.interpreters.model.calls import read_calls
from shelftalk.interpreters.model.loosening import guarded
from shelftalk.interpreters.model.merging import Message, merged
from shelftalk.interpreters.model.schemas import tool_schemas
from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.reading import Reading
from shelftalk.prompts import fitting, prompt
from shelftalk.providers import Models, NoAnswer, TurnBudget, log
from shelftalk.state.commands import Command, Converse, Describe, Edit, LookUpPolicy, Relate, Search, TakeBack
from shelftalk.state.turn import Intent, Usage
from shelftalk.text.words import contains, terms
from shelftalk.tools.policy import topics_in

REPAIR_TOKENS = 70


@dataclass
class Consultation:
    """One turn's dealings with the models."""

    models: Models
    budget: TurnBudget
    tool_calls: int = 0
    invalid_tool_calls: int = 0
    worded: bool = False
    fallbacks: dict[str, str] = field(default_factory=dict)  # the step, and why

    def fall_back(self, step: str, why: str) -> None:
        self.fallbacks[step] = why
        log.warning("The %s took over to %s: %s", "rules" if step == "understand" else "templates", step, why)

    def usage(self) -> Usage:
        return Usage(
            model_calls=self.budget.calls,
            input_tokens=self.budget.input_tokens,
            output_tokens=self.budget.output_tokens,
            largest_prompt=self.budget.largest_prompt,
            tool_calls=self.tool_calls,
            invalid_tool_calls=self.invalid_tool_calls,
            worded_by_model=self.worded,
            fallbacks=list(self.fallbacks),
            fallback_reasons=self.fallbacks,
        )


def understand(
    message: Message, earlier: Sequence[AnyMessage], context: Context, consultation: Consultation
) -> Reading:
    if consultation.models.settings.interpreter == "rules-first" and not message.rules.unread:
        return message.rules
    try:
        proposed = _proposed(message, earlier, context, consultation)
    except NoAnswer as why:
        consultation.fall_back("understand", str(why))
        return message.rules
    ruled, added, others = merged(message, proposed, context)
    allowed, proposal = guarded(ruled, added, message, context)
    if proposal and not (ruled or allowed):
        others = [command for command in others if not isinstance(command, Search | Converse)]
    commands = [*ruled, *(_without_its_words(command, message, context) for command in (*allowed, *others))]
    intents = message.rules.intents if commands == message.rules.commands else _intents(commands, message.rules)
    return replace(message.rules, intents=intents, commands=commands, proposal=proposal)


def _without_its_words(command: Command, message: Message, context: Context) -> Command:
    """A tool's arguments show in the event stream, so none may be the model's own unchecked text."""
    if isinstance(command, LookUpPolicy) and command not in message.rules.commands:
        return LookUpPolicy(question=" ".join((message.text, *sorted(topics_in(terms(command.question))))))
    if isinstance(command, Describe) and command not in message.rules.commands:
        theirs = {
            name: [text for text in getattr(command, name) if contains(terms(message.text), terms(text))]
            for name in ("names", "values")
        }
        return command.model_copy(update=theirs | {"which": ""})
    if isinstance(command, Relate) and not contains(terms(message.text), terms(command.which)):
        command = command.model_copy(update={"which": ""})
    if isinstance(command, TakeBack) and command.values:
        held = context.memory.ledger.about(command.attribute)
        known = [value for value in command.values if any(constraint.names(value) for constraint in held)]
        command = command.model_copy(update={"values": known or ["nothing"]})
    return command.model_copy(update={"quote": ""}) if isinstance(command, Edit) else command


def _proposed(
    message: Message, earlier: Sequence[AnyMessage], context: Context, consultation: Consultation
) -> list[Command]:
    system, request = briefing(
        message.text, earlier, context, consultation.models.settings.prompts.get("understand", "")
    )

    def ask(note: str = "") -> tuple[list[Command], list[str]]:
        answer = consultation.models.ask(
            [system, HumanMessage(request.text + note)], consultation.budget, tool_schemas()
        )
        commands, faults = read_calls(answer, context)
        consultation.tool_calls += len(commands) + len(faults)
        consultation.invalid_tool_calls += len(faults)
        return commands, faults

    commands, faults = ask()
    if faults and message.rules.unread:  # with nothing unread, a repair could add nothing
        listed = "\n".join(fitting((f"- {fault}" for fault in dict.fromkeys(faults)), REPAIR_TOKENS))
        try:
            commands += ask(f"\n\n{prompt('repair').format(faults=listed)}")[0]
        except NoAnswer:
            if not commands:
                raise
    if not commands:
        raise NoAnswer("the model made no valid tool call" if faults else "the model made no tool call")
    return commands


def _intents(commands: list[Command], rules: Reading) -> list[Intent]:
    def intent(command: Command) -> Intent:
        if isinstance(command, Describe) and Intent.COMPARE in rules.intents:
            return Intent.COMPARE
        return Intent.CART if command == Converse(topic="buying") else command.intent

    return list(dict.fromkeys(map(intent, commands))) or [Intent.OTHER]
