"""What the rules made no use of, and the question on it."""

from shelftalk.replies.draft import Draft
from shelftalk.replies.phrases import joined
from shelftalk.text.languages import ENGLISH, language_of
from shelftalk.tools.outcomes import Unread


def write_unread(draft: Draft, unread: Unread) -> None:
    if unread.unmatched:
        words = joined((f"“{own}”" for own in unread.unmatched), "or")
        draft.notices.append(f"No listing mentions {words}, so I couldn't go by that.")
    if unread.language:
        draft.notices += dict.fromkeys(
            own.say("remarks.only_english") for own in (language_of(unread.language), ENGLISH)
        )
    elif unread.unsure:
        draft.notices.append(f"I wasn't sure what you meant by “{unread.unsure[0].text}”, so I haven't acted on that.")
    for own in (own for own in unread.unsure[:1] if own.options):
        draft.closing.append(f"Which should it be: {joined((f'“{option}”' for option in own.options), 'or')}?")
        draft.suggestions += own.options
    draft.unsure += unread.unsure
    draft.unmatched += unread.unmatched
