"""A model's checked words, with their placeholders filled in, among what code states."""

import re
from dataclasses import dataclass, replace

from shelftalk.catalog_db.shelf import Item
from shelftalk.money import show_money
from shelftalk.products import FEATURE, Passage
from shelftalk.replies.asking import answers
from shelftalk.replies.cards import detail_cards
from shelftalk.replies.comparisons import comparison_lines
from shelftalk.replies.draft import Draft
from shelftalk.replies.grounds import Grounds
from shelftalk.replies.phrases import short_name
from shelftalk.replies.placeholders import PLACEHOLDER, Name, handle_of, resolved
from shelftalk.replies.reply_schema import Reply
from shelftalk.replies.results import commonest_kinds
from shelftalk.replies.sets import write_sets
from shelftalk.replies.statements import Stated, Statements, in_telling_order
from shelftalk.replies.templates import write_list, write_next_steps
from shelftalk.replies.verifier import Verifier
from shelftalk.state.memory import Memory
from shelftalk.state.turn import Comparison, Evidence, Question, Source
from shelftalk.text.figures import figures_in
from shelftalk.text.languages import language_of
from shelftalk.text.quotations import as_written, is_quoted
from shelftalk.text.words import terms
from shelftalk.tools.outcomes import (
    Details,
    Dropped,
    Loosened,
    Notice,
    NotSold,
    Outcome,
    PolicyAnswer,
    Relayed,
    Remark,
    Results,
    Sets,
)

MOST_SUGGESTIONS, MOST_QUOTATIONS = 4, 3


@dataclass(frozen=True)
class Checked:
    """A reply that passed."""

    reply: Reply
    language: str
    grounds: Grounds
    verifier: Verifier
    is_bare: bool  # it came as plain text, so the question and the suggestions are the templates'

    @property
    def is_general(self) -> bool:
        """It speaks of no product, or has a figure or a name that nothing here backs."""
        strict = Verifier(replace(self.grounds, is_general=False), self.language)
        return not self.named or bool(strict.faults_in(self.reply))

    @property
    def named(self) -> list[Item]:
        parts = (resolved(own, self.grounds.items, self.grounds.sums) for own in PLACEHOLDER.findall(self.reply.text))
        return list({part.item.key: part.item for part in parts if isinstance(part, Name)}.values())


class Composer:
    def __init__(self, checked: Checked, memory: Memory) -> None:
        self._checked, self._reply, self._grounds, self._memory = checked, checked.reply, checked.grounds, memory
        self._profile, self._language, self._draft = (
            checked.grounds.profile,
            language_of(checked.language),
            Draft(is_a_models=True),
        )
        self._statements = Statements(self._draft, self._profile, self._grounds.cart, self._language)

    def compose(self, outcomes: list[Outcome]) -> Draft:
        draft, results = self._draft, next((own for own in outcomes if isinstance(own, Results)), None)
        draft.lead.append(self._filled(self._reply.text))
        for outcome in in_telling_order(outcomes):
            self._write(outcome)
        self._write_quotations()
        self._quote_the_policy(outcomes)
        if not draft.question:
            self._ask(results)
            self._suggest(results)
        draft.lead = list(dict.fromkeys(draft.lead))
        return draft

    def _write(self, outcome: Outcome) -> None:
        draft, language = self._draft, self._language
        match outcome:
            case Results():
                self._write_list(outcome)
            case Sets():
                write_sets(draft, outcome, self._profile, language, self._open_options)
                self._statements.budget_offer(outcome)
            case Details():
                self._write_details(outcome)
            case PolicyAnswer(contact=contact) if contact and self._reply.not_covered:
                draft.lead.append(language.say("remarks.contact", contact=contact))
            case Remark("person", contact) if contact:
                draft.lead.append(language.say("remarks.contact", contact=contact))
            case Remark("advice") if self._checked.is_general:
                draft.lead.append(language.say("lists.general"))
            case Relayed(text):
                draft.notices.append(text)
            case _:
                self._state(outcome)

    def _state(self, outcome: Outcome) -> None:
        """What code says in its own words, whatever the model wrote."""
        draft = self._draft
        match outcome:
            case Loosened():
                draft.lead.append(self._statements.loosening(outcome))
            case Notice("check_the_label"):
                self._statements.write(outcome)
                draft.lead.append(draft.notices.pop())
            case Notice(name=name) if not name.endswith(")"):  # one that ends in its options needs them
                self._statements.write(replace(outcome, name=short_name(name)))
            case Dropped(constraints):
                anew = {own.attribute for own in self._grounds.wanted}
                if gone := [own for own in constraints if own.hard and own.attribute not in anew]:
                    self._statements.write(Dropped(gone))
            case _ if isinstance(outcome, Stated) and not isinstance(outcome, NotSold):
                self._statements.write(outcome)

    def _write_list(self, results: Results) -> None:
        """What none of its listings can confirm is said once, when it is asked for, and after that on the cards."""
        ledger, turn = self._memory.ledger, self._memory.turn
        is_new = {own.constraint for own in ledger.entries if own.turn == turn}
        silent = {own for own in results.unverifiable if own.is_exclusion and not own.is_an_allergy}
        told = replace(results, unverified=[own for own in results.unverified if own in is_new or own not in silent])
        self._draft.lead += self._statements.shortfalls(told)
        profile, language = self._profile, self._language
        write_list(
            self._draft, results, profile, language, by_specification=True, unsaid=self._open_options, unmarked=silent
        )

    def _write_details(self, details: Details) -> None:
        draft, cards = self._draft, detail_cards(details, self._profile)
        draft.products += cards
        if details.table:
            draft.comparison = Comparison(rows=details.table.rows, verdict="", places=details.places)
            draft.lines += comparison_lines(draft.comparison, cards, self._language)

    def _write_quotations(self) -> None:
        """A paraphrase can be wrong, so the words that it rests on stand beside it."""
        draft, cited = self._draft, dict[str, dict[str, None]]()
        for quotation in self._reply.quotes[:MOST_QUOTATIONS]:
            source = self._checked.verifier.source_of(quotation)
            if isinstance(source, Passage):
                title, text = source.title, as_written(quotation.text, [source.text])
                cited.setdefault(title, {})[text] = None
            elif source:
                text = as_written(quotation.text, self._grounds.listing(source))
                draft.evidence.append(Evidence(id=source.product.id, text=text))
                if not any(is_quoted(text, own) for own in (self._reply.text, *draft.lines)):
                    draft.quotations.append(f"{short_name(source.name)}: “{text}”")
        draft.sources += (Source(title=title, text=" ".join(texts)) for title, texts in cited.items())

    def _quote_the_policy(self, outcomes: list[Outcome]) -> None:
        """No word on a policy goes without its text, even if the model quoted none."""
        draft = self._draft
        if not (draft.sources or self._reply.not_covered):
            answers = (own for own in outcomes if isinstance(own, PolicyAnswer) and own.is_sure)
            draft.sources += dict.fromkeys(source for own in answers for source in own.sources)
        lines = (f"“{own.title}”: {own.text}" for own in draft.sources)
        draft.quotations += (own for own in lines if own not in self._grounds.answered)

    def _open_options(self, item: Item) -> set[str]:
        """Those that the shopper has yet to choose, and that the price does not depend on."""
        left = [own.variant for own in self._grounds.variants.get(item.product.id, ()) if own.in_stock]
        chosen = {own.attribute for own in self._grounds.wanted if own.hard and len(own.values) == 1}
        varying = {name for own in left for name, text in own.options.items() if item.variant.options.get(name) != text}
        return varying - chosen if len({own.price for own in left}) == 1 else set()

    def _ask(self, results: Results | None) -> None:
        draft, reply = self._draft, self._reply
        if results and results.budget_needed and (reply.offer_budget or self._checked.is_bare):
            self._statements.budget_offer(results)
        elif reply.question.strip():
            text = self._filled(reply.question)
            topic = results.topic if results else None
            suggested = answers(topic, self._profile.currency) if topic else {}
            if topic and self._are_its_options([*suggested]):
                draft.question = Question(attribute=topic.facet.name, text=text, options=reply.answers)
                draft.labels = dict(zip(reply.answers, suggested.values(), strict=True))
                draft.suggestions += reply.answers
            else:
                draft.question = Question(attribute=FEATURE, text=text)
            draft.closing.append(text)

    def _are_its_options(self, options: list[str]) -> bool:
        """A tap acts on the option in that place, so its label must at least have the same figures."""
        answers = self._reply.answers
        if len(set(answers)) != len(options) or len(answers) != len(options):
            return False
        for label, option in zip(answers, options, strict=True):
            said, meant = list(figures_in(label)), list(figures_in(option))
            is_alike = len(said) == len(meant) and all(
                a.readings & b.readings for a, b in zip(said, meant, strict=True)
            )
            if label != option and (
                label in options or not (is_alike and self._checked.verifier.is_fit_to_send(label))
            ):
                return False
        return True

    def _suggest(self, results: Results | None) -> None:
        draft = self._draft
        if self._checked.is_bare and results and self._language.is_english:
            write_next_steps(draft, results, self._grounds.wanted, self._profile)
        own = [self._filled(text) for text in self._reply.suggestions if self._checked.verifier.is_fit_to_send(text)]
        if not (own or draft.suggestions or draft.products or self._memory.listing.variant_ids):
            own = commonest_kinds(self._profile) or [self._language.say("words.show_more")]  # no reply is a dead end
        room = max(0, MOST_SUGGESTIONS - len(draft.suggestions))
        offered = set(map(terms, draft.suggestions))
        draft.suggestions += [text for text in dict.fromkeys(own) if terms(text) not in offered][:room]

    def _filled(self, text: str) -> str:
        placed, named = set[int](), self._checked.named

        def fill(found: re.Match[str]) -> str:
            part = resolved(found[1], self._grounds.items, self._grounds.sums)
            if not isinstance(part, Name):
                price = show_money(part.value, self._profile.currency)
                return (
                    self._language.say("words.price_from", price=price)
                    if part.of and part.of.variant.price_from
                    else price
                )
            is_first, place = part.item.key not in placed, self._memory.place_of(part.item.product.id)
            has_a_namesake = any(own.name == part.item.name and own.key != part.item.key for own in named)
            placed.add(part.item.key)
            if place and len(self._memory.listing.variant_ids) > 1 and (is_first or has_a_namesake):
                return f"{part.text} (#{place})"
            price = show_money(part.item.variant.price, self._profile.currency)
            is_priced = f"{handle_of(part.item.product.id)}.price" in text or part.item.variant.on_request
            return f"{part.text} ({price})" if has_a_namesake and not is_priced else part.text

        return PLACEHOLDER.sub(fill, text.strip())
