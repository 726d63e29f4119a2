"""What OpenAI's models take, by name: which API, and how much reasoning."""

import re
from collections.abc import Sequence
from typing import get_args

from shelftalk.settings import Effort

_SCALE: tuple[Effort, ...] = get_args(Effort)
_USUAL = ("low", "medium", "high")
_PLAIN = re.compile(r"gpt-(3|4|audio)|chat|o1-(mini|preview)|gpt-5(\.[1-4])?-(chat|search)")
_THOUGHTLESS_BY_DEFAULT = re.compile(r"gpt-5\.[1-4]\b")
# Where the client library's profile is missing or too generous. The first that matches holds.
_ACCEPTED = (
    (r".*-(chat|deep-research)|computer-use", ()),
    (r"gpt-5-pro", ("high",)),
    (r"gpt-[\d.]+-pro", ("medium", "high", "xhigh")),
    (r"gpt-5\.(1-codex-max|[2-9]-codex)", (*_USUAL, "xhigh")),
    (r"o\d|.*codex", _USUAL),
    (r"gpt-5(-|$)", ("minimal", *_USUAL)),
)


def family(name: str) -> str:
    """Without a fine-tuning's parts or a snapshot's date."""
    return re.sub(r"-\d{4}-\d\d-\d\d$", "", name.removeprefix("ft:").partition(":")[0])


def needs_responses(name: str) -> bool:
    """A model that reasons is missing from Chat Completions, or is refused tools there, or loses its thoughts."""
    return not _PLAIN.match(family(name))


def effort_for(name: str, wanted: Effort | None, profiled: Sequence[str]) -> str | None:
    """The nearest that the model accepts. Unless one is wanted it is low, or none where the model's own default is."""
    name = family(name)
    if _PLAIN.match(name):
        return None
    accepted = next((efforts for pattern, efforts in _ACCEPTED if re.match(pattern, name)), None)
    if accepted is None and not profiled:  # newer than the library
        return wanted or ("low" if re.match(r"gpt-\d", name) else None)
    aim = _SCALE.index(wanted or ("none" if _THOUGHTLESS_BY_DEFAULT.match(name) else "low"))
    known = [effort for effort in _SCALE if effort in (profiled if accepted is None else accepted)]
    return min(known, key=lambda effort: abs(_SCALE.index(effort) - aim), default=None)
