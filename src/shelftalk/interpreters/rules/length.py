"""How much the rules read of one message. It bounds the work that any message can cost."""

import re

from shelftalk.text.tokens import count_tokens

MOST_TOKENS = 250  # words, numbers and signs. The reply "too_long" asks for 150 words, which leaves room for the signs
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_LIMITING = re.compile(
    r"\d|n['’]t\b|\b(?:no|not|never|nothing|without|except|but|avoid|allerg\w+|free)\b", re.IGNORECASE
)


def is_too_long(message: str) -> bool:
    """None of such a message is acted on, since its end may tighten or take back whatever its start says."""
    return count_tokens(message, MOST_TOKENS + 1) > MOST_TOKENS


def likeliest_limits(message: str) -> str:
    """Its sentences with a figure or a refusal in them: as many of the last as the rules can read."""
    kept: list[str] = []
    room = MOST_TOKENS
    for sentence in reversed(_SENTENCE_END.split(message)):
        if _LIMITING.search(sentence) and (size := count_tokens(sentence, room + 1) + 1) <= room:
            kept.append(sentence)
            room -= size
    return "\n".join(reversed(kept))
