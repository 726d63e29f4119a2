"""The two ways that `respond` words a turn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from langchain_core.messages import AnyMessage, HumanMessage

from shelftalk.graph_nodes.state import Services, Work
from shelftalk.interpreters.model import showing
from shelftalk.interpreters.model.backing import loosened
from shelftalk.interpreters.model.briefing import store_briefing, turn_briefing
from shelftalk.interpreters.model.grounding import grounds_for
from shelftalk.interpreters.model.hints import Hints
from shelftalk.interpreters.model.known import broken_by, returning
from shelftalk.interpreters.model.loop import Exchange, Result
from shelftalk.interpreters.model.results import Reporter
from shelftalk.interpreters.model.schemas import schema_of
from shelftalk.interpreters.model.writing import checked_reply
from shelftalk.products import Passage
from shelftalk.replies.draft import Draft
from shelftalk.replies.model_reply import Checked, Composer
from shelftalk.replies.placeholders import handle_of
from shelftalk.replies.reply_schema import REPLY, Reply
from shelftalk.replies.templates import is_translated, write
from shelftalk.state.constraints import Constraint
from shelftalk.state.memory import Memory
from shelftalk.state.questions import AttributeQuestion, BudgetOffer
from shelftalk.state.turn import Intent, Source
from shelftalk.text.languages import ENGLISH, language_of
from shelftalk.tools.outcomes import Details, Outcome, PolicyAnswer, Results, Sets
from shelftalk.tools.running import close_turn


@dataclass(frozen=True)
class Worded:
    draft: Draft
    language: str
    memory: Memory
    outcomes: list[Outcome]
    intents: list[Intent]
    is_uncovered: bool = False  # a model says that nothing which it read has the answer


def by_the_templates(work: Work) -> Worded:
    """In the thread's language, where its file has all the words."""
    if is_a_tap := work.has_a_model and not work.loop:
        work = _following_on(work)
    memory = close_turn(work.memory, work.before)
    has_its_words = all(map(is_translated, work.outcomes))
    language = language_of(memory.language) if has_its_words else ENGLISH
    written = partial(write, work.outcomes, memory.ledger.in_force, work.profile, work.cart, briefly=is_a_tap)
    draft, pages = written(language), language_of(work.page_language)
    if has_its_words and language.is_english and not (pages.is_english or draft.question):
        # For this turn alone. What is suggested will be read in the thread's language.
        draft, language = replace(written(pages), suggestions=draft.suggestions), pages
    return Worded(draft, language.tag, _with_its_question(memory, draft), work.outcomes, work.intents or [Intent.OTHER])


def _following_on(work: Work) -> Work:
    """A tap in a conversation that a model leads. What it lifted is stated, and the model's picks stay ahead."""
    results = next((own for own in work.outcomes if isinstance(own, Results)), None)
    if results and isinstance(work.before.question, AttributeQuestion):
        listed = (*work.before.listing.variant_ids, *(match.item.ids for match in results.listed))
        work = _as_shown(work, showing.Choice([handle_of(ids[0]) for ids in listed]), set())
    lifted = loosened(work.before, work.memory)
    return work.adding(outcomes=[lifted, *work.outcomes]) if lifted.lifted else work


def by_the_model(work: Work, earlier: Sequence[AnyMessage], services: Services) -> Worded:
    loop, message = work.model_loop, work.request.message
    if (lifted := loosened(work.before, work.memory)).lifted and not work.is_read:
        work = work.adding(outcomes=[lifted, *work.outcomes])
    with services.catalog.reading() as shelf:
        uncarded, unnamed = showing.ruled_out(work.memory, work.before, shelf, message)
        uncarded, unnamed = (set(), set()) if work.is_read else (uncarded, unnamed)
        grounds = grounds_for(work.outcomes, work.memory, work.cart, [*earlier, HumanMessage(message)], shelf, unnamed)
        broken = {own.product.id: broken_by(own, work.memory, shelf) for own in grounds.items.values()}
        others = showing.other_finds(work.outcomes, work.memory, shelf)

    def afresh() -> Exchange:
        outcomes = _as_shown(work, showing.Choice(), uncarded).outcomes
        with services.catalog.reading() as shelf:
            system = f"{loop.instructions('write')}\n\n{store_briefing(shelf.profile)}"
            briefing = turn_briefing(message, earlier, work.memory.replacing(question=None), shelf, Hints())
            report = Reporter(shelf, work.memory, work.cart, message).report(outcomes)
        return Exchange(system, briefing, [schema_of(REPLY, Reply)], [Result(report)])

    checked = checked_reply(loop, grounds, work.memory.language, afresh)
    if checked:
        with services.catalog.reading() as shelf:
            shown = (grounds.items.get(own.strip("{}")) for own in checked.reply.show)
            others = [*showing.still_fitting(filter(None, shown), work.memory, shelf), *others]
    work = _as_shown(work, showing.Choice(_wanted_on_show(checked, work) if checked else [], others), uncarded)
    work = work.adding(
        outcomes=[replace(own, broken=broken) if isinstance(own, Details) else own for own in work.outcomes]
    )
    if checked and not grounds.may_reword_policies:
        return by_the_templates(_with_its_passages(work, checked))
    return _composed(work, checked, broken) if checked else by_the_templates(work)


def _with_its_passages(work: Work, checked: Checked) -> Work:
    """Where policies are only ever quoted, a model chooses the passages, and none of its words is shown."""
    found = (checked.verifier.source_of(own) for own in checked.reply.quotes)
    sources = [Source(title=own.title, text=own.text) for own in found if isinstance(own, Passage)]
    outcomes = [
        replace(own, sources=list(dict.fromkeys(sources)), is_sure=True, headings=[])
        if isinstance(own, PolicyAnswer) and (sources or checked.reply.not_covered)
        else own
        for own in work.outcomes
    ]
    return work.adding(outcomes=outcomes, memory=work.memory.replacing(language=checked.language))


def _wanted_on_show(checked: Checked, work: Work) -> list[str]:
    """A search that only served a change to the cart shows no more than what the reply goes on to name."""
    if checked.is_bare or checked.reply.show or Intent.CART not in work.intents:
        return checked.reply.show
    in_the_cart = {line.id for line in work.cart.lines}
    return [*(handle_of(own.product.id) for own in checked.named if own.product.id not in in_the_cart), showing.NONE]


def _as_shown(work: Work, choice: showing.Choice, uncarded: set[str]) -> Work:
    memory, outcomes = showing.as_shown(work.outcomes, work.memory, work.before, choice, work.limit, uncarded)
    is_listed = any(isinstance(own, Results | Sets) for own in outcomes)
    has_a_table = any(isinstance(own, Details) and own.table for own in outcomes)
    unshown = {Intent.SEARCH: not is_listed, Intent.PRODUCT_QUESTION: is_listed, Intent.COMPARE: not has_a_table}
    intents = work.intents if work.is_read else [own for own in work.intents if not unshown.get(own)]
    return work.adding(memory=memory, outcomes=outcomes, intents=intents)


def _composed(work: Work, checked: Checked, broken: dict[str, list[Constraint]]) -> Worded:
    memory, outcomes, intents = close_turn(work.memory, work.before), work.outcomes, work.intents
    named = [item for item in checked.named if item.in_stock and not broken[item.product.id]]
    if named and not outcomes:  # it answered from what it knew
        outcomes, intents = (
            [Details(named, [memory.place_of(own.product.id) for own in named], [])],
            [Intent.PRODUCT_QUESTION],
        )
    if named and Intent.CART not in intents:
        pick = named[0].ids
        memory = memory.discussing(own.ids for own in named).replacing(favourite=pick)
    draft = Composer(checked, memory).compose(outcomes)
    listed = (checked.grounds.items.get(handle_of(ids[0])) for ids in memory.listing.variant_ids[::-1])
    memory = returning(memory, (*filter(None, listed), *named)).replacing(language=checked.language)
    if isinstance(memory.question, AttributeQuestion) and not draft.labels:
        memory = memory.replacing(question=None, asked=work.before.asked)
    return Worded(
        draft,
        checked.language,
        _with_its_question(memory, draft),
        outcomes,
        intents or [Intent.OTHER],
        bool(checked.reply.not_covered),
    )


def _with_its_question(memory: Memory, draft: Draft) -> Memory:
    """A search's question is open only if the reply asked it, and a tap on one of its answers is then known."""
    question = memory.just_asked
    if isinstance(question, BudgetOffer):
        return memory.asking(question.model_copy(update={"labels": draft.labels}) if draft.offers_budget else None)
    if isinstance(question, AttributeQuestion):
        return memory.asking(question.model_copy(update={"labels": draft.labels}))
    return memory
