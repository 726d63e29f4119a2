"""A message that only answers the assistant's last question, and so finishes what that was asked for."""

from itertools import groupby

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import are_options, best_named, is_an_option
from shelftalk.interpreters.rules.objects import parts_of, quantified, telling
from shelftalk.interpreters.rules.order_talk import cancellation_in
from shelftalk.interpreters.rules.references import Pointed, point_at
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, after_all, before_all, has, is_only, starting, text_of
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
    if isinstance(question, Offer):
        return _with_a_quantity(run, question)
    if isinstance(question, WhichOption) and (answers := _for_each_product(run, question, context)):
        return answers
    if isinstance(question, WhichOption) and message.strip() in question.answers:
        return completed(question, message.strip())
    if isinstance(question, WhichProduct | WhichOption):
        return _chosen(corrected(run, vocabulary_of(context.profile)), question, context)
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
            calls = question.calls if isinstance(question, Offer) else (question.call,)
            return [Remind(topic="cart_left_alone") if any(tool == ChangeCart.tool for tool, _ in calls) else declined]
    return []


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
    for is_a_joint, part in groupby(run, key=lambda token: token.term in (",", "and", "&", ";", ".")):
        words = [token.term for token in part if token.is_word and not is_a_joint]
        options = [word for word in words if is_an_option(word, context.profile) and not is_function_word(word)]
        name = tuple(word for word in words if word not in options and not is_function_word(word))
        if not words:
            continue
        meant = [n for n, own in enumerate(waiting) if name and options and _is_called(own, name, context)]
        if len(meant) != 1:
            return []
        earlier = getattr(waiting[meant[0]], "options", "")
        waiting[meant[0]] = waiting[meant[0]].model_copy(update={"options": " ".join((earlier, *options)).strip()})
    return waiting


def _is_called(command: Command, name: Terms, context: Context) -> bool:
    reference = point_at(command.which, context) if isinstance(command, ChangeCart) else None
    found, rest = best_named(name, reference.items, context.profile) if isinstance(reference, Pointed) else ([], ())
    return bool(found) and not rest


def _chosen(run: Run, question: WhichProduct | WhichOption, context: Context) -> list[Command]:
    run = before_all(after_all(run, "lead_ins", "verbs.meant", "verbs.want"), "trailing")
    if isinstance(question, WhichOption):
        if recounted := _recounted(run, question):
            return recounted
        return _option_chosen(run[starting(run, "verbs.add", "verbs.change") :], question, context)
    which = f"#{run[0].text}" if len(run) == 1 and run[0].number else text_of(run)
    reference = point_at(which, context) if which else None
    if not isinstance(reference, Pointed) or not _is_only_a_reference(run, reference, context):
        return []
    is_offered = {item.product.id for item in reference.items} <= {own for own, _ in question.candidates}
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
    *others, last = parts_of(run)
    is_size = any(text.isdecimal() for answer in question.answers for text in answer.replace(".", " ").split())
    quantity, rest = quantified(last) if others or not is_size else (None, run)
    if quantity and (rest := [*(token for part in others for token in part), *rest]) and telling(rest):
        tool, arguments = question.call
        question, run = question.model_copy(update={"call": (tool, arguments | {"quantity": quantity})}), rest
    words = [
        own.term
        for own in run
        if own.term in telling(run) or (own.is_word and len(own.term) == 1 and own.term not in "ai")
    ]
    chosen = tuple(word for word in words if is_an_option(word, context.profile))
    is_relayed = all(word in chosen or word in word_list("errands.words.relaying") for word in words)
    return completed(question, " ".join(chosen)) if is_relayed and are_options(chosen, context.profile) else []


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
