"""Messages that code reads with no interpreter: a button's own words, and a plain yes or no."""

import re

from shelftalk.interpreters.rules.answers import answered, completed, yes_or_no
from shelftalk.interpreters.rules.order_talk import answer_on_orders
from shelftalk.state import commands as c
from shelftalk.state.memory import Memory
from shelftalk.state.needs import THE_SET
from shelftalk.state.questions import AttributeQuestion, BudgetOffer, Unsettled, WhichHeading, WhichOption, WhichProduct
from shelftalk.text.languages import ENGLISH, Language, language_of
from shelftalk.text.words import fold
from shelftalk.tools.sets import PlanSet

LONGEST_TAP = 200
_CLAUSE_END = re.compile(r"[.,;:!。、，！،।]")
_HARMLESS = re.compile(r"[\s.,!¡。、，！،।'’-]+")


def tapped_commands(message: str, memory: Memory) -> list[c.Command]:
    text, question, language = message.strip(), memory.question, language_of(memory.language)
    if len(text) > LONGEST_TAP:
        return []
    if isinstance(question, WhichHeading) and text in question.headings:
        return [c.LookUpPolicy(question=text)]
    if isinstance(question, Unsettled) and (commands := _settling(text, question)):
        return commands
    if commands := answer_on_orders(text, memory):
        return commands
    if question and not isinstance(question, AttributeQuestion):
        is_yes = _yes_or_no(text, language)
        if is_yes is not None and (commands := answered(question, is_yes=is_yes)):
            return commands
    if isinstance(question, WhichOption) and text in question.answers:
        return completed(question, text)
    if isinstance(question, WhichProduct) and re.fullmatch(r"#\d\d?", text):
        return completed(question, text)
    return _button(text, memory, language) or _button(text, memory, ENGLISH)


def _settling(text: str, question: Unsettled) -> list[c.Command]:
    """A choice, or just the word that it starts with. The other doubts are asked about again."""
    said = fold(text).strip(".! ")
    for doubt in question.doubts:
        meant = [label for label in doubt.choices if said in (fold(label), fold(label).partition(" ")[0])]
        if len(meant) == 1 and said != "no":
            commands, others = (
                [*map(c.from_call, doubt.choices[meant[0]])],
                [own for own in question.doubts if own is not doubt],
            )
            searching = [c.Search()] if all(isinstance(own, c.Edit) for own in commands) else []
            return [*commands, *([c.AskAbout(doubts=others)] if others else []), *searching]
    return [c.AskAbout(doubts=[*question.doubts])] if yes_or_no(text) is not None else []


def tapped_answer(message: str, memory: Memory) -> str:
    """An answer that was offered with the open question, in the words that the rules read."""
    question = memory.question
    return question.labels.get(message.strip(), "") if isinstance(question, AttributeQuestion | BudgetOffer) else ""


def opens_with_a_yes(message: str, memory: Memory) -> bool:
    """An interjection may come before it: "bah oui". This never places an order."""
    words, language = _CLAUSE_END.split(message.strip())[0][:LONGEST_TAP].split(" "), language_of(memory.language)
    is_slight = len(words[0]) <= 4 and _yes_or_no(words[0], language) is None and fold(words[0]) not in ("not", "pas")
    openings = (words, words[:1], words[1:]) if is_slight else (words, words[:1])
    return any(_yes_or_no(" ".join(opening), language) for opening in openings if opening)


def _yes_or_no(text: str, language: Language) -> bool | None:
    if language.is_english:
        return yes_or_no(text)
    words = _HARMLESS.sub(" ", fold(text)).strip()
    if words == fold(language.say("words.no")):
        return False
    assent, polite = (
        "|".join(re.escape(_HARMLESS.sub(" ", fold(own))) for own in sorted(phrases, key=len, reverse=True))
        for phrases in ((language.say("words.yes"), *language.phrases("assent")), language.phrases("polite"))
    )
    is_yes = re.fullmatch(f"(?:(?:{polite}) ?){{0,3}}(?:{assent})(?: ?(?:{assent}|{polite})){{0,4}}", words)
    # An English yes is taken only as the button's own word: "ja" and "ya" mean other things elsewhere.
    return True if is_yes or words == "yes" else False if yes_or_no(text) is False else None


def _button(text: str, memory: Memory, language: Language) -> list[c.Command]:
    if text == language.say("words.check_out"):
        return [c.CheckOut()]
    if text == language.say("words.show_cart"):
        return [c.ChangeCart(action="show")]
    if text == language.say("words.show_matches"):
        return [c.Search()]
    if text == language.say("sets.add") and memory.has_a_set_on_show:
        return [c.ChangeCart(action="add", which=THE_SET)]
    if swaps := [own.kind for own in memory.needs if text == language.say("sets.swap", name=own.kind)]:
        return [PlanSet(swap=swaps[0])]
    if text == language.say("words.undo"):
        earlier, changes = memory.basket.earlier, memory.ledger.changes
        return [c.Undo()] if earlier and earlier.turn > max(changes, default=0) else [c.Undo(), c.Search()]
    numbers = (own for own in re.findall(r"\d+", text) if text == language.say("order.cancel", number=own))
    return [c.LookUpOrders(number=number, cancel="ask") for number in numbers]
