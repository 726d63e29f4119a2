"""What code states itself, with or without a model: what was done, and each question that a yes or a tap acts on."""

from collections.abc import Iterable

from babel.dates import format_timedelta

from shelftalk.catalog_db.profile import Profile
from shelftalk.money import show_money
from shelftalk.products import PRICE
from shelftalk.replies import shopping
from shelftalk.replies.cards import card, match_card
from shelftalk.replies.draft import Draft
from shelftalk.replies.phrases import describe_in, shortened, with_contact
from shelftalk.replies.results import product_line
from shelftalk.replies.sets import write_sets
from shelftalk.state.constraints import Constraint
from shelftalk.state.turn import Cart, Question
from shelftalk.text.languages import Language
from shelftalk.tools import outcomes as o

Stated = o.OfPreferences | o.OfOrders | o.Notice | o.YesOrNo | o.OptionNeeded | o.WhichOne | o.NotSold | o.Sets


class Statements:
    def __init__(self, draft: Draft, profile: Profile, cart: Cart, language: Language) -> None:
        self._draft, self._profile, self._cart, self._language = draft, profile, cart, language
        self._say = language.say

    def write(self, outcome: Stated) -> None:
        notices, language = self._draft.notices, self._language
        match outcome:
            case o.Notice():
                self._notice(outcome)
            case o.Sets():
                write_sets(self._draft, outcome, self._profile, language)
                self.budget_offer(outcome)
            case o.NotSold(name, where):
                notices.append(self._say(f"missing.{where}", name=name))
            case o.Dropped(constraints):
                gone = language.joined(describe_in(language, own, self._profile) for own in constraints)
                notices.append(self._say("preferences.set_aside", old=gone))
            case o.Loosened():
                notices.append(self.loosening(outcome))
            case o.Proposal():
                self._proposal(outcome)
            case o.YesOrNo(about, value):
                self._ask(self._yes_or_no(about, self._say(f"questions.{about}", value=value)), notices)
            case o.OptionNeeded():
                self._option(outcome)
            case o.WhichOne():
                self._which_one(outcome)
            case _:
                self._of_orders(outcome)

    def _notice(self, notice: o.Notice) -> None:
        draft, text = self._draft, shopping.notice_text(notice, self._profile.currency, self._language)
        draft.notices.append(text)
        if notice.kind in o.WARNINGS:
            draft.warnings.append(text)
        if notice.kind == "message_offer":
            draft.suggestions.append(self._say("words.leave_a_message"))

    def budget_offer(self, results: o.Results | o.Sets) -> None:
        if results.budget_needed:
            price = show_money(results.budget_needed, self._profile.currency)
            self._draft.question = self._yes_or_no(PRICE, self._say("questions.raise_budget", price=price))
            self._draft.closing.append(self._draft.question.text)
            own = [f"raise the budget to {price}"] if self._language.is_english else self._draft.question.options
            self._draft.suggestions += own
            self._draft.offers_budget, self._draft.labels = True, {own[0]: own[0]} if len(own) == 1 else {}

    def shortfalls(self, results: o.Results) -> list[str]:
        """How a list falls short of what was asked for."""
        relaxed = [own for own in results.relaxed if own not in (*results.not_carried, *results.sold_out)]
        kinds = {
            "not_carried": results.not_carried,
            "sold_out": results.sold_out,
            "relaxed": relaxed,
            "unverified": results.unverifiable,
        }
        said = [self._say(f"lists.{kind}", wanted=self._quoted(own)) for kind, own in kinds.items() if own]
        return [*said, self._say("lists.over_budget")] if results.nearest else said

    def _quoted(self, constraints: Iterable[Constraint]) -> str:
        return self._language.joined(f"“{describe_in(self._language, own, self._profile)}”" for own in constraints)

    def _of_orders(self, outcome: o.OfOrders) -> None:
        notices = self._draft.notices
        match outcome:
            case o.CartShown(in_full):
                self._cart_shown(in_full=in_full)
            case o.Summary(next_step):
                self._summary(next_step)
            case o.ShopCheckout():
                self._shop_checkout(outcome)
            case o.ShopOrders():
                notices.append(shopping.shop_orders(outcome, self._language))
            case o.OrderNews():
                notices.append(shopping.order_news(outcome, self._language))
            case o.NoOrder(number, contact):
                text = self._say("order.none_so_numbered" if number else "order.none", number=number)
                notices.append(with_contact(text, contact))
            case o.ToCancel(order):
                notices.append(shopping.what_would_go(order, self._language))
                self._ask(self._yes_or_no("order", self._say("questions.order", value=order.id)), notices)
            case o.WhichOrder(numbers):
                notices.append(self._say("order.several", numbers=self._language.joined(numbers)))
                options = [self._say("order.cancel", number=number) for number in numbers]
                self._ask(
                    Question(attribute="order", text=self._say("order.which_to_cancel"), options=options), notices
                )

    def _yes_or_no(self, attribute: str, text: str) -> Question:
        return Question(attribute=attribute, text=text, options=[self._say("words.yes"), self._say("words.no")])

    def _ask(self, question: Question, part: list[str]) -> None:
        part.append(question.text)
        self._draft.question = self._draft.question or question
        self._draft.suggestions = list(self._draft.question.options)

    def loosening(self, loosened: o.Loosened, section: str = "preferences") -> str:
        """As done, or in the section "questions", as asked."""
        limits = [own for own in loosened.lifted if own.ceiling is not None]
        names = [shortened(value) for own in loosened.lifted if own.ceiling is None for value in own.values]
        old, new = (self._price(own) for own in (next(iter(limits), None), loosened.instead))
        said = [self._say(f"{section}.{'new_budget' if new else 'no_budget'}", old=old, new=new)] if limits else []
        if names:
            said.append(self._say(f"{section}.allow", name=self._language.joined(names)))
        return " ".join(said)

    def _price(self, limit: Constraint | None) -> str:
        return show_money(limit.amount, self._profile.currency) if limit and limit.amount is not None else ""

    def _proposal(self, proposal: o.Proposal) -> None:
        lifted, texts = proposal.loosened.lifted, []
        if lifted:
            texts.append(self.loosening(proposal.loosened, "questions"))
        for key, sign in (("shall_remove", -1), ("shall_add", 1)):
            if things := [f"{abs(more)} × {name}" for name, more in proposal.cart_changes if more * sign > 0]:
                texts.append(self._say(f"questions.{key}", things=self._language.joined(things)))
        question = self._yes_or_no(lifted[0].attribute if lifted else "cart", " ".join(texts))
        self._draft.question, self._draft.suggestions = question, list(question.options)
        self._draft.closing = [self._say("questions.to_be_sure"), question.text]

    def _option(self, needed: o.OptionNeeded) -> None:
        draft, cards = self._draft, [match_card(match, self._profile) for match in needed.substitutes]
        part = draft.closing if draft.is_a_models and not cards else draft.notices
        part.append(shopping.option_text(needed, self._language))
        draft.products += cards
        draft.lines += (product_line(n, own, self._language) for n, own in enumerate(cards, 1))
        if question := shopping.option_question(needed, self._language):
            self._ask(question, draft.closing if cards or draft.is_a_models else draft.notices)

    def _which_one(self, which: o.WhichOne) -> None:
        draft, text = self._draft, self._say("questions.which_product" if which.items else "questions.nothing_shown")
        for place, item in zip(which.places, which.items, strict=True):
            draft.lines.append(product_line(place, card(item, self._profile, [], []), self._language))
        draft.question = Question(attribute="product", text=text, options=[f"#{place}" for place in which.places])
        draft.suggestions += draft.question.options
        draft.notices.append(text)

    def _cart_shown(self, *, in_full: bool) -> None:
        draft, cart, currency, language = self._draft, self._cart, self._profile.currency, self._language
        is_evident = draft.is_a_models and draft.notices and [line.quantity for line in cart.lines] == [1]
        if (total := shopping.cart_total(cart, currency, language)) not in draft.notices and not is_evident:
            draft.notices.append(total)
        if in_full:
            draft.after = shopping.cart_lines(cart.lines, currency, language)
        if in_full and cart.saved:
            draft.after += [self._say("cart.saved"), *shopping.cart_lines(cart.saved, currency, language)]
        if cart.lines and not draft.suggestions:
            draft.suggestions += [self._say("words.check_out"), *([] if in_full else [self._say("words.show_cart")])]

    def _summary(self, next_step: str) -> None:
        draft, cart, currency = self._draft, self._cart, self._profile.currency
        total = self._say("order.total", price=show_money(cart.subtotal, currency))
        draft.after = [self._say("order.here_it_is"), *shopping.cart_lines(cart.lines, currency, self._language), total]
        draft.question = self._yes_or_no("order", self._say("order.confirm"))
        draft.notices += draft.closing if draft.is_a_models else []  # what could not be added
        draft.closing = [self._say(f"order.{next_step}"), draft.question.text]
        draft.suggestions = list(draft.question.options)

    def _shop_checkout(self, checkout: o.ShopCheckout) -> None:
        draft, cart, currency = self._draft, self._cart, self._profile.currency
        total = self._say("order.total", price=show_money(cart.subtotal, currency))
        draft.after = [self._say("shop.your_cart"), *shopping.cart_lines(cart.lines, currency, self._language), total]
        if checkout.age_s is not None:
            ago = format_timedelta(-max(int(checkout.age_s), 60), add_direction=True, locale=self._language.tag)
            draft.notices.append(self._say("shop.prices_are_old", ago=ago))
        draft.notices += draft.closing if draft.is_a_models else []
        link = checkout.link if checkout.is_asked else "(its link)"  # as a model is told of it
        draft.closing = [self._say("shop.checkout", link=link) if link else self._say("shop.no_checkout")]
        draft.suggestions = [] if link else [self._say("words.check_out")]


_PLACES = {o.CartShown: 1, o.Results: 2, o.Sets: 2, o.Proposal: 3, o.Summary: 4, o.ShopCheckout: 4}


def in_telling_order(outcomes: list[o.Outcome]) -> list[o.Outcome]:
    """A list comes last, since its lead ends in a colon; and after it, only the question that a yes would answer."""
    has_summary = any(isinstance(outcome, o.Summary | o.ShopCheckout) for outcome in outcomes)
    told = [outcome for outcome in outcomes if not (has_summary and isinstance(outcome, o.CartShown))]
    told = [
        own
        for n, own in enumerate(told)
        if not (isinstance(own, o.Notice) and own.kind in o.WARNINGS and own in told[:n])
    ]
    return sorted(told, key=lambda outcome: _PLACES.get(type(outcome), 0))
