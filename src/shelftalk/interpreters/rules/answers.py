"""A message that only answers the assistant's last question, and so finishes what that was asked for."""

from shelftalk.interpreters.rules.context import Context
from shelftalk.interpreters.rules.names import are_options, is_an_option
from shelftalk.interpreters.rules.objects import quantified, telling
from shelftalk.interpreters.rules.references import Pointed, point_at
from shelftalk.interpreters.rules.spelling import corrected
from shelftalk.interpreters.rules.vocabulary import vocabulary_of
from shelftalk.interpreters.rules.wordlist import Run, after_all, before_all, has, is_only, starting, text_of
from shelftalk.state.commands import Command, Converse, PlaceOrder, Remind, from_call
from shelftalk.state.memory import Choosing
from shelftalk.text.files import word_list
from shelftalk.text.tokens import tokenise
from shelftalk.text.words import terms

LONGEST_ANSWER = 40  # tokens
_HARMLESS = ".,!'’-👍👌✅🙂😊🙏🎉\ufe0f"


def answer_to_a_question(message: str, context: Context) -> list[Command]:
    memory = context.memory
    run = tokenise(message) if memory.basket.summary or memory.on_yes or memory.choosing else []
    if not 0 < len(run) <= LONGEST_ANSWER:
        return []
    is_yes, is_no = (
        _is_a_clear_yes(run, message),
        has(run, "checkout.no") and is_only(run, "checkout.no", "checkout.polite", "lead_ins"),
    )
    if memory.basket.summary and (is_yes or is_no):
        return [PlaceOrder() if is_yes else Remind(topic="not_ordered")]
    if memory.on_yes and is_yes:
        return list(map(from_call, memory.on_yes))
    if is_no:
        is_cart = any(tool == "cart" for tool, _ in memory.on_yes) or (
            memory.choosing and memory.choosing.tool == "cart"
        )
        return [Remind(topic="cart_left_alone") if is_cart else Converse(topic="acknowledged")]
    if not memory.choosing:
        return []
    if is_yes and len(memory.choosing.answers) == 1:
        return _completed(memory.choosing, memory.choosing.answers[0])
    if message.strip() in memory.choosing.answers:
        return _completed(memory.choosing, message.strip())
    return _chosen(corrected(run, vocabulary_of(context.profile)), memory.choosing, context)


def _is_a_clear_yes(run: Run, message: str) -> bool:
    """Nothing but assent. "Yes, but…" and "yes?" are not, nor is a yes beside a sign that no word list knows."""
    is_plain = all(sign.isalnum() or sign.isspace() or sign in _HARMLESS for sign in message)
    return is_plain and has(run, "checkout.yes") and is_only(run, "checkout.yes", "checkout.polite")


def _chosen(run: Run, choosing: Choosing, context: Context) -> list[Command]:
    run = before_all(after_all(run, "lead_ins", "verbs.meant", "verbs.want"), "trailing")
    if choosing.option:
        run = run[starting(run, "verbs.add", "verbs.change") :]
        words = tuple(
            token.term
            for token in run
            if token.term in telling(run) or (len(token.term) == 1 and token.is_word and token.term not in "ai")
        )
        is_size = any(text.isdecimal() for answer in choosing.answers for text in answer.replace(".", " ").split())
        quantity, rest = (None, run) if is_size else quantified(run)
        if quantity and telling(rest):
            choosing = choosing.model_copy(update={"arguments": choosing.arguments | {"quantity": quantity}})
            words = telling(rest)
        chosen = tuple(word for word in words if is_an_option(word, context.profile))
        is_relayed = all(
            word in chosen or word in word_list("errands.words.relaying") for word in words
        )  # "he says medium"
        return _completed(choosing, " ".join(chosen)) if is_relayed and are_options(chosen, context.profile) else []
    which = f"#{run[0].text}" if len(run) == 1 and run[0].number else text_of(run)
    reference = point_at(which, context) if which else None
    if not isinstance(reference, Pointed) or not _is_only_a_reference(run, reference, context):
        return []
    is_offered = {item.product.id for item in reference.items} <= {own for own, _ in choosing.candidates}
    return _completed(choosing, which) if is_offered else []


def _is_only_a_reference(run: Run, reference: Pointed, context: Context) -> bool:
    """Unlike "how heavy is the second one?"."""
    opens_a_request = starting(run, "openers", "verbs.add", "verbs.remove", "verbs.change", "verbs.save", "refusals")
    return not opens_a_request and all(
        is_an_option(word, context.profile) or word in _facts(reference) for word in reference.rest
    )


def _facts(reference: Pointed) -> set[str]:
    return {word for item in reference.items for text in item.facts.values() for word in terms(text)}


def _completed(choosing: Choosing, answer: str) -> list[Command]:
    earlier = choosing.arguments.get(choosing.slot, "")
    words = f"{earlier} {answer}" if choosing.option else f"{answer} {earlier}"
    return list(map(from_call, ((choosing.tool, choosing.arguments | {choosing.slot: words.strip()}), *choosing.then)))
