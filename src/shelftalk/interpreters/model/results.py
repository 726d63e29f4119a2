"""The tools' results, as a model reads them."""

from collections.abc import Collection
from dataclasses import dataclass

from shelftalk.catalog_db.shelf import Shelf
from shelftalk.interpreters.model.listings import boilerplate, glance, headline, quoted, summary, whole
from shelftalk.money import show_money
from shelftalk.products import FEATURE
from shelftalk.prompts import fitting
from shelftalk.replies.asking import question
from shelftalk.replies.cards import shortfall
from shelftalk.replies.draft import Draft
from shelftalk.replies.phrases import describe
from shelftalk.replies.placeholders import handle_of
from shelftalk.replies.statements import Stated, Statements, in_telling_order
from shelftalk.replies.templates import choices_text, facts_text
from shelftalk.search.query import make_query
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Cart
from shelftalk.text.languages import ENGLISH
from shelftalk.text.words import is_function_word, terms
from shelftalk.tools import outcomes as o
from shelftalk.tools.listing import Contains, Quoted

MOST_READ, MOST_GLANCED_AT = 6, 24  # products of one list: with a summary, and with a line
GLANCE_TOKENS, SUMMARY_TOKENS, LISTINGS_TOKENS, POLICY_TOKENS, STATED_TOKENS = 48, 170, 1700, 1400, 350


@dataclass(frozen=True)
class Report:
    """`brief` stands in for `full` when a later result needs the room."""

    full: str
    brief: str = ""


def _finding(finding: Contains | Quoted, handle: str) -> str:
    words = quoted(" ".join(own.text for own in finding.excerpts), 70)
    if isinstance(finding, Contains):
        return f"{handle}, checked for {quoted(finding.name, 8)}: {finding.contents.verdict}."
    return f"{handle}, nearest passage: {words}" if finding.excerpts and not finding.is_a_summary else ""


class Reporter:
    def __init__(self, shelf: Shelf, memory: Memory, cart: Cart, message: str) -> None:
        self._shelf, self._profile, self._memory, self._cart = shelf, shelf.profile, memory, cart
        words = (*make_query(memory).words, *terms(message))
        attributes = (own.attribute for own in memory.ledger.in_force)
        self._cared = {*attributes, *(word for word in words if not is_function_word(word))}

    def report(self, outcomes: list[o.Outcome]) -> Report:
        lines = [line for outcome in outcomes for line in self._lines(outcome)]
        stated = self.stated([own for own in outcomes if not (isinstance(own, o.Sets) and own.sets and not own.unmet)])
        is_of_the_cart = stated.suggestions and not stated.question
        told = [f"Code tells the shopper this, so do not repeat it: {quoted(stated.text, STATED_TOKENS)}"]
        told = [*told, "It asks that question, so ask none."] if stated.question else told if stated.text else []
        told += (
            [f"It offers these buttons, so suggest others: {', '.join(stated.suggestions)}"] if is_of_the_cart else []
        )
        names = [headline(item, self._profile, 14) for outcome in outcomes for item in o.items_in(outcome)[:MOST_READ]]
        return Report("\n".join((*told, *lines)) or "Done.", "\n".join((*told, *names)) if names else "")

    def stated(self, outcomes: list[o.Outcome]) -> Draft:
        draft = Draft()
        statements = Statements(draft, self._profile, self._cart, ENGLISH)
        for outcome in in_telling_order(outcomes):
            if isinstance(outcome, Stated):
                statements.write(outcome)
            elif isinstance(outcome, o.Results):
                draft.notices += statements.shortfalls(outcome)
        return draft

    def figures(self, outcome: o.Outcome) -> list[str]:
        """What a result says apart from its products."""
        match outcome:
            case o.Results():
                return self._of_the_list(outcome)
            case o.Choices():
                return [quoted(choices_text(outcome, self._profile), STATED_TOKENS)]
            case o.Facts():
                return [quoted(facts_text(outcome), STATED_TOKENS)]
            case o.Relayed(text):
                return [f"Code tells the shopper: {quoted(text, STATED_TOKENS)}"]
            case o.Remark("person", contact):
                return ["Code gives the store's contact." if contact else "The store has given no contact."]
            case o.Remark("advice"):
                return ["Go ahead. Code marks it as general knowledge."]
            case o.Remark(topic):
                return [f"({topic.replace('_', ' ')})"]
        return []

    def _lines(self, outcome: o.Outcome) -> list[str]:
        match outcome:
            case o.Results():
                idle = boilerplate(o.items_in(outcome)[:MOST_READ])
                shared = [f"All say: {quoted(' '.join(sorted(idle)), 40)}"] if idle else []
                return [
                    *self.figures(outcome),
                    *(self._match(own, idle) for own in outcome.listed[:MOST_READ]),
                    *shared,
                    *(["More, in brief. You may show or describe them:"] if outcome.further else []),
                    *(self._glance(own, idle) for own in outcome.further),
                ]
            case o.Sets():
                return self._of_a_set(outcome)
            case o.OptionNeeded():
                return list(map(self._match, outcome.substitutes))
            case o.WhichOne():
                return [headline(item, self._profile) for item in outcome.items]
            case o.Details():
                return self._details(outcome)
            case o.PolicyAnswer():
                return self._policies(outcome)
        return self.figures(outcome)

    def _of_the_list(self, results: o.Results) -> list[str]:
        profile, wanted = self._profile, self._memory.ledger.in_force
        hard = "; ".join(describe(own, profile) for own in wanted if own.hard)
        lines = [
            f"{results.total} in stock meet the must-haves {quoted(hard or 'none', 100)}. A query only ranks them."
        ]
        if results.total > len(results.listed) + len(results.further):
            lines[0] += " You see only some, so search in other words before you say that there is none."
        if results.exhausted:
            lines.append("There are no more: these are the last ones again.")
        if results.unmet_wishes:
            lines.append(f"None has {quoted('; '.join(describe(own, profile) for own in results.unmet_wishes), 50)}.")
        if results.budget_needed:
            lines.append(f"An exact match needs a budget of {show_money(results.budget_needed, profile.currency)}.")
        elif results.topic and results.topic.facet.name != FEATURE:  # a model can think of a better open one
            asked = question(results.topic, profile.currency)
            lines.append(f"Suggested question: {asked.text} Options: {quoted(' | '.join(asked.options), 70)}")
        return lines

    def _match(self, match: o.Match, idle: Collection[str] = ()) -> str:
        item, profile = match.item, self._profile
        line = summary(item, self._shelf.variants_of(item.product.id), profile, self._cared, SUMMARY_TOKENS, idle)
        line += "".join(f" | checked: no {quoted(name, 8)}" for name, _ in match.free_of)
        fits = f" | listed as fitting {quoted('; '.join(match.fits), 30)}" if match.fits else ""
        misses = "; ".join(shortfall(own, item, profile) for own in match.missed)
        return f"{line}{fits} | MISSES {quoted(misses, 40)}" if misses else line + fits

    def _glance(self, match: o.Match, idle: Collection[str] = ()) -> str:
        variants = self._shelf.variants_of(match.item.product.id)
        line = glance(match.item, variants, self._profile, self._cared, GLANCE_TOKENS, idle)
        return f"{line} | exclusions not confirmed" if match.missed else line

    def _of_a_set(self, found: o.Sets) -> list[str]:
        lines = [self._match(own) for own in found.listed]
        spare = [own for best, others in zip(found.listed, found.others, strict=False) for own in others if own != best]
        hint = "Runners-up. To use any, put one id for each need in show; code keeps to the total, and states it:"
        return ["The set:", *lines, *([hint] if spare else []), *map(self._glance, spare)] if lines else []

    def _details(self, details: o.Details) -> list[str]:
        items, cared = details.items[:MOST_READ], self._cared | set(details.attributes)
        each = LISTINGS_TOKENS // len(items)
        lines = [whole(own, self._shelf.variants_of(own.product.id), self._profile, cared, each) for own in items]
        checked = (own for own in details.findings if isinstance(own, Contains | Quoted) and own.index < len(items))
        found = [text for own in checked if (text := _finding(own, handle_of(items[own.index].product.id)))]
        table = ["The shopper gets a table of their prices and specifications."] if details.table else []
        return [*table, *found, *lines]

    def _policies(self, answer: o.PolicyAnswer) -> list[str]:
        """The likeliest first, and then as many as fit."""
        best = [source.text for source in answer.sources]
        passages = sorted(
            answer.passages, key=lambda own: (own.text not in best, -len(self._cared & set(terms(own.text))))
        )
        lines = fitting((quoted(f"{own.title}: {own.text}", POLICY_TOKENS // 2) for own in passages), POLICY_TOKENS)
        if passages and answer.is_only_quoted:
            return [
                "This store's policies are only quoted. Put what answers in quotes; your text is not shown.",
                *lines,
            ]
        if not passages:
            return ["The store has published no policies."]
        return ["All the policies:" if len(lines) == len(passages) else "The nearest policies:", *lines]
