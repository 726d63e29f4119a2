"""How much the rules read of one message. It bounds the work that any message can cost."""

from shelftalk.text.tokens import has_more_tokens

MOST_TOKENS = 250  # words, numbers and signs. The reply "too_long" asks for 150 words, which leaves room for the signs


def is_too_long(message: str) -> bool:
    """None of such a message is acted on, since its end may tighten or take back whatever its start says."""
    return has_more_tokens(message, MOST_TOKENS)
