"""A message for a person. Code takes it, so that its address reaches no model and no thread."""

from shelftalk.state.commands import Command, Converse, LeaveMessage
from shelftalk.state.memory import Memory
from shelftalk.state.questions import MessageForm
from shelftalk.text.emails import MASK, emails_in, without_emails
from shelftalk.text.files import word_list
from shelftalk.text.languages import ENGLISH, language_of
from shelftalk.text.topics import telling_words
from shelftalk.text.words import fold

LONGEST = 4000


def message_in(said: str, memory: Memory, before: str) -> Command | None:
    """`before` is the shopper's last message, which an address alone is the rest of."""
    language, plain = language_of(memory.language), fold(said).strip(" .!")
    if plain in (fold(own.say("words.leave_a_message")) for own in (language, ENGLISH)):
        return LeaveMessage()
    if not isinstance(form := memory.question, MessageForm):
        return None
    words = without_emails(said).strip()
    if emails := emails_in(said):
        own = words if telling_words(words.replace(MASK, "")) else ""
        text = "\n".join(filter(None, (form.text, own))) or ("" if form.is_taken_up else before)
        return LeaveMessage(text=text.replace(MASK, emails[0])[:LONGEST], reply_to=emails[0])
    if not form.is_taken_up:
        return None
    if plain in (fold(language.say("words.no")), *word_list("errands.words.giving_up")):
        return Converse(topic="acknowledged")
    return None if form.text else LeaveMessage(text=words)
