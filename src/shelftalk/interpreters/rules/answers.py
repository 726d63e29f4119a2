"""A message that only answers the assistant's last question, and so finishes what that was asked for."""

from collections.abc import Iterator
from itertools import chain, filterfalse, groupby

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import are_options, best_named, is_an_option
from shelftalk.interpreters.rules.objects import parts_of, quantified, telling
from shelftalk.interpreters.rules.order_talk import cancellation_in
from shelftalk.interpreters.rules.references import Pointed, point_at
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, after_all, before_all, has, is_only, starting, text_of, words_of
from shelftalk.products import PRICE
from shelftalk.state.commands import ChangeCart, Command, Converse, PlaceOrder, Remind, Require, Search, from_call
from shelftalk.state.constraints import Op
from shelftalk.state.questions import BudgetOffer, Offer, OpenQuestion, OrderSummary, WhichOption, WhichProduct
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import Terms, is_function_word, terms

LONGEST_ANSWER = 40  # tokens
_HARMLESS = ".,!'’-👍👌✅🙂😊🙏🎉\ufe0f"


def answer_to_a_question(message: str, context: Context) -> list[Command]:
    question = context.memory.question
    if not isinstance(question, OrderSummary | Offer | WhichProduct | WhichOption):
        return []
    run = tokenise(message)
    if not 0 < len(run) <= LONGEST_ANSWER:
        return []
    if (is_yes := yes_or_no(message)) is not None and (answer := answered(question, is_yes=is_yes)):
        return answer
    match question:
        case Offer():
            return _with_a_quantity(run, question)
        case WhichOption():
            return _for_each_product(run, question, context) or _options_chosen(message, run, question, context)
        case WhichProduct():
            return _product_chosen(_bare(run, context), question, context)
    return []


def yes_or_no(message: str) -> bool | None:
    run = tokenise(message)
    if _is_a_clear_yes(run, message):
        return True
    return False if has(run, "checkout.no") and is_only(run, "checkout.no", "checkout.polite", "lead_ins") else None


def answered(question: OpenQuestion, *, is_yes: bool) -> list[Command]:
    """What a plain yes or no does. Nothing, where it is no answer."""
    declined = Converse(topic="acknowledged")
    match question:
        case OrderSummary():
            return [PlaceOrder() if is_yes else Remind(topic="not_ordered")]
        case BudgetOffer(amount=amount):
            return [Require(attribute=PRICE, op=Op.AT_MOST, amount=amount), Search()] if is_yes else [declined]
        case Offer(calls=calls) if is_yes:
            return list(map(from_call, calls))
        case WhichOption(answers=(only,)) if is_yes:
            return completed(question, only)
        case Offer() if cancellation_in(question):
            return [Remind(topic="order_kept")]
        case Offer() | WhichProduct() | WhichOption() if not is_yes:
            return [Remind(topic="cart_left_alone") if _is_on_the_cart(question) else declined]
    return []


def _is_on_the_cart(question: Offer | WhichProduct | WhichOption) -> bool:
    calls = question.calls if isinstance(question, Offer) else (question.call,)
    return any(tool == ChangeCart.tool for tool, _ in calls)


def _is_a_clear_yes(run: Run, message: str) -> bool:
    """Nothing but assent. "Yes, but…" and "yes?" are not, nor is a yes beside a sign that no word list knows."""
    is_plain = all(sign.isalnum() or sign.isspace() or sign in _HARMLESS for sign in message)
    return is_plain and has(run, "checkout.yes") and is_only(run, "checkout.yes", "checkout.polite")


def _with_a_quantity(run: Run, offer: Offer) -> list[Command]:
    """ "Yes, 4 please", when fewer were offered than were asked for."""
    *others, last = map(from_call, offer.calls)
    run = after_all(run, "checkout.yes", "checkout.polite", "lead_ins", "verbs.add", "verbs.want", "marks.make_it")
    quantity, rest = quantified(before_all(run, "checkout.polite", "trailing"))
    is_an_answer = isinstance(last, ChangeCart) and last.action == "add" and quantity and not telling(rest)
    return [*others, last.model_copy(update={"quantity": quantity})] if is_an_answer else []


def _for_each_product(run: Run, question: WhichOption, context: Context) -> list[Command]:
    """ "Boots 8, jacket L": each part names one of the additions that wait, and its options."""
    waiting = list(map(from_call, (question.call, *question.then)))
    for name, options in _names_and_options(run, context):
        meant = [n for n, command in enumerate(waiting) if name and options and _is_called(command, name, context)]
        if len(meant) != 1:
            return []
        earlier = getattr(waiting[meant[0]], "options", "")
        waiting[meant[0]] = waiting[meant[0]].model_copy(update={"options": " ".join((earlier, *options)).strip()})
    return waiting


def _names_and_options(run: Run, context: Context) -> Iterator[tuple[Terms, Terms]]:
    for is_a_joint, part in groupby(run, key=lambda token: token.term in (",", "and", "&", ";", ".")):
        if not is_a_joint and (words := [token.term for token in part if token.is_word]):
            meaningful = list(filterfalse(is_function_word, words))
            options = tuple(word for word in meaningful if is_an_option(word, context.profile))
            yield tuple(word for word in meaningful if word not in options), options


def _is_called(command: Command, name: Terms, context: Context) -> bool:
    reference = point_at(command.which, context) if isinstance(command, ChangeCart) else None
    found, rest = best_named(name, reference.items, context.profile) if isinstance(reference, Pointed) else ([], ())
    return bool(found) and not rest


def _bare(run: Run, context: Context) -> Run:
    run = corrected(run, vocabulary_of(context.profile))
    return before_all(after_all(run, "lead_ins", "verbs.meant", "verbs.want"), "trailing")


def _options_chosen(message: str, run: Run, question: WhichOption, context: Context) -> list[Command]:
    if message.strip() in question.answers:
        return completed(question, message.strip())
    run = _bare(run, context)
    return _recounted(run, question) or _option_chosen(
        run[starting(run, "verbs.add", "verbs.change") :], question, context
    )


def _product_chosen(run: Run, question: WhichProduct, context: Context) -> list[Command]:
    which = f"#{run[0].text}" if len(run) == 1 and run[0].number else text_of(run)
    reference = point_at(which, context) if which else None
    if not isinstance(reference, Pointed) or not _is_only_a_reference(run, reference, context):
        return []
    is_offered = {item.product.id for item in reference.items} <= {product for product, _ in question.candidates}
    return completed(question, which) if is_offered else []


def _recounted(run: Run, question: WhichOption) -> list[Command]:
    """ "Make it 4", while a colour is being asked for, changes how many wait. Of sizes in figures it is the answer."""
    if not (start := starting(run, "marks.make_it")) or any(map(str.isdecimal, "".join(question.answers))):
        return []
    (quantity, rest), (first, *others) = (
        quantified(parts_of(run[start:])[0]),
        map(from_call, (question.call, *question.then)),
    )
    is_a_count = isinstance(first, ChangeCart) and first.action == "add" and quantity and not telling(rest)
    return [first.model_copy(update={"quantity": quantity}), *others] if is_a_count and len(parts_of(run)) == 1 else []


def _option_chosen(run: Run, question: WhichOption, context: Context) -> list[Command]:
    """ "Medium", "he says medium", "two in black", "a 34, and two pairs"."""
    quantity, rest = _less_its_quantity(run, question)
    if quantity and telling(rest):
        tool, arguments = question.call
        question, run = question.model_copy(update={"call": (tool, arguments | {"quantity": quantity})}), rest
    words = _with_its_letters(run)
    chosen = tuple(word for word in words if is_an_option(word, context.profile))
    is_relayed = set(words) <= {*chosen, *word_list("errands.words.relaying")}
    return completed(question, " ".join(chosen)) if is_relayed and are_options(chosen, context.profile) else []


def _less_its_quantity(run: Run, question: WhichOption) -> tuple[int | None, Run]:
    """Where sizes are figures, a lone number is the size."""
    *others, last = parts_of(run)
    is_size = any(text.isdecimal() for answer in question.answers for text in answer.replace(".", " ").split())
    if is_size and not others:
        return None, run
    quantity, rest = quantified(last)
    return quantity, [*chain.from_iterable(others), *rest]


def _with_its_letters(run: Run) -> list[str]:
    """Its telling words, and any letter that may be a size."""
    words = telling(run)
    return [term for term in words_of(run) if term in words or (len(term) == 1 and term.isalnum() and term not in "ai")]


def _is_only_a_reference(run: Run, reference: Pointed, context: Context) -> bool:
    """Unlike "how heavy is the second one?"."""
    opens_a_request = starting(run, "openers", "verbs.add", "verbs.remove", "verbs.change", "verbs.save", "refusals")
    return not opens_a_request and all(
        is_an_option(word, context.profile) or word in _facts(reference) for word in reference.rest
    )


def _facts(reference: Pointed) -> set[str]:
    return {word for item in reference.items for text in item.facts.values() for word in terms(text)}


def completed(question: WhichProduct | WhichOption, answer: str) -> list[Command]:
    tool, arguments = question.call
    if isinstance(question, WhichOption):
        earlier = arguments.get("options", "")
        chosen = tool, arguments | {"options": f"{earlier} {answer}".strip()}
        return list(map(from_call, (chosen, *question.then)))
    words = f"{answer} {arguments.get(question.slot, '')}".strip()
    return list(map(from_call, ((tool, arguments | {question.slot: words}), *question.then)))
