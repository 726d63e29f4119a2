"""One step of the loop: which of a model's calls run, and what it is told of each."""

from shelftalk.interpreters.model.calls import Attempt
from shelftalk.interpreters.model.guard import Guard, Verdict
from shelftalk.interpreters.model.known import returning
from shelftalk.interpreters.model.loop import ModelLoop, Result
from shelftalk.interpreters.model.results import Report, Reporter
from shelftalk.interpreters.references import run_commands
from shelftalk.replies.phrases import describe
from shelftalk.state import commands as c
from shelftalk.state.memory import MOST_RETURNED, Memory
from shelftalk.state.questions import WhichOption
from shelftalk.tools.cart_prices import cart_of
from shelftalk.tools.context import ToolContext
from shelftalk.tools.outcomes import OptionNeeded, Outcome, Results, items_in
from shelftalk.tools.running import run_traced


def judged(loop: ModelLoop, guard: Guard, tools: ToolContext) -> Verdict:
    """A reply stands only if nothing is to run beside it, since it was written without the results."""
    dismissed = {name for own in loop.attempts for name in own.dismissed}
    verdict = guard.judge(loop.attempts, dismissed, tools)
    others = [own for own in verdict.attempts if not (own.is_a_reply or own.dismissed)]
    for reply in (own for own in loop.attempts if own.is_a_reply and others):
        reply.fault, loop.answer = "Not sent. Read the results, and then reply.", None
    loop.tool_calls += sum(own.is_the_models for own in others)
    loop.invalid_tool_calls += sum(own.is_the_models and bool(own.fault) for own in others)
    loop.held_tool_calls += sum(own.is_the_models and own.is_held for own in others)
    return verdict


def take_step(loop: ModelLoop, verdict: Verdict, tools: ToolContext, message: str) -> list[c.Command]:
    """It returns the commands that ran."""
    running, shown = [own for own in verdict.attempts if own.runs], dict[int, list[Outcome]]()
    asked = run_traced("ask_first", verdict.question, tools) if verdict.question else []
    listed_under = tools.memory.ledger.in_force
    for attempt in running:
        _forget_what_it_settles(attempt.command, tools)
        shown[id(attempt)] = run_commands([attempt.command], tools)
        if isinstance(attempt.command, c.Search):
            listed_under = tools.memory.ledger.in_force
    commands = [own.command for own in running]
    unasked = [outcome for own in running if not own.is_the_models for outcome in shown[id(own)]]
    has_a_list = any(isinstance(outcome, Results) for outcome in tools.outcomes)
    if tools.memory.ledger.in_force != listed_under and (
        has_a_list or all(isinstance(own, c.Edit) for own in commands)
    ):
        commands.append(c.Search(query=""))  # no list may outlive the preferences that it was made under
        unasked += run_commands(commands[-1:], tools)
    returned = (
        item
        for own in (*shown.values(), unasked)
        for outcome in own
        for item in items_in(outcome)[:MOST_RETURNED][::-1]
    )
    tools.memory = _with_their_words(returning(tools.memory, returned), verdict.own_words)
    is_valid = any(own.is_the_models and (own.is_a_reply or not own.fault) for own in verdict.attempts)
    loop.has_acted |= is_valid and bool(commands or asked)  # hints alone are less than the rules would do
    if loop.exchange and not loop.answer:
        shown |= {id(own): asked for own in [own for own in verdict.attempts if own.is_held and own.is_the_models][:1]}
        unasked += asked if not any(own.is_held and own.is_the_models for own in verdict.attempts) else []
        loop.exchange.steps += _results(verdict.attempts, shown, unasked, tools, message)
    return commands


def _with_their_words(memory: Memory, own_words: dict[str, str]) -> Memory:
    excluded = {value for own in memory.ledger.in_force if own.is_exclusion for value in own.values}
    return memory.replacing(called={key: word for key, word in (memory.called | own_words).items() if key in excluded})


def _forget_what_it_settles(command: c.Command, tools: ToolContext) -> None:
    """A model may answer its own "which size?" from the conversation, and the shopper is then not asked."""
    question = tools.memory.just_asked
    if isinstance(command, c.ChangeCart) and isinstance(question, WhichOption):
        product = command.which.partition("/")[0]
        if question.call[1]["which"].partition("/")[0] == product:
            tools.memory = tools.memory.replacing(question=None)
            needs = (own for own in tools.outcomes if isinstance(own, OptionNeeded))
            settled = [
                own
                for own in needs
                if own.reason == "unchosen" and c.by_ids(*own.product.ids).startswith(f"{product}/")
            ]
            tools.outcomes = [own for own in tools.outcomes if own not in settled]


def _results(
    attempts: list[Attempt], shown: dict[int, list[Outcome]], unasked: list[Outcome], tools: ToolContext, message: str
) -> list[Result]:
    """One for each of its calls. What code did unasked is told with the last."""
    memory, shelf = tools.memory, tools.shelf
    reporter, results = Reporter(shelf, memory, cart_of(memory.basket, shelf), message), list[Result]()
    for own in (own for own in attempts if own.is_the_models):
        report = Report(own.fault) if own.fault else reporter.report(shown.get(id(own), []))
        if own.is_held:
            report = Report(f"Not done yet: it waits for the shopper's yes. {report.full.removeprefix('Done.')}")
        results.append(Result(report, own.call_id, own.name, is_an_error=bool(own.fault) and not own.is_a_reply))
    notes = []
    if any(own.runs and not own.is_the_models for own in attempts):
        limits = "; ".join(describe(own, shelf.profile) for own in memory.ledger.in_force if own.never_relaxed)
        notes.append(f"Code applied hints. The limits are now: {limits}.")
    more = reporter.report(unasked) if unasked else Report("")
    if results and (notes or unasked):
        last = results[-1].report
        full, brief = ((last.full, *notes, more.full), (last.brief or last.full, *notes, more.brief))
        results[-1].report = Report("\n".join(filter(None, full)), "\n".join(filter(None, brief)))
    return results
