"""How well a model reads messages and words replies, when it is asked on every turn."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median
from uuid import uuid4

from shelftalk.app import Assistant
from shelftalk.errors import FileError
from shelftalk.importers.opening import read_text
from shelftalk.providers import ModelChoice
from shelftalk.state.turn import Turn
from shelftalk.text.words import terms

BUNDLED = Path(__file__).with_name("conversations.chat")


@dataclass
class Step:
    message: str
    expected: list[str] | None = None


def read_conversations(path: Path) -> list[list[Step]]:
    conversations: list[list[Step]] = [[]]
    for line in read_text(path).splitlines():
        if line.startswith("=="):
            conversations.append([])
        elif line.startswith(">"):
            conversations[-1].append(Step(line[1:].strip()))
        elif line.startswith("=") and conversations[-1]:
            conversations[-1][-1].expected = [part for part in line[1:].split(";") if part.strip()]
    if not any(conversations):
        raise FileError(f"{path} has no messages. Start each one's line with >.")
    return conversations


def measure_model(model: ModelChoice, store: Path | None = None, path: Path | None = None) -> dict[str, str]:
    conversations = read_conversations(path or BUNDLED)
    turns, understood = [], []
    with Assistant(store, model=model, interpreter="model", rehearsing=True) as assistant:
        for conversation in conversations:
            thread = f"eval-{uuid4().hex}"
            for step in conversation:
                turns.append(turn := assistant.send(step.message, thread))
                if step.expected is not None and (path or not store):
                    hard = {terms(preference.text) for preference in turn.preferences if preference.hard}
                    understood.append(hard == set(map(terms, step.expected)))
    return {"Turns with the expected preferences": share_text(sum(understood), len(understood))} | summarise(turns)


def summarise(turns: list[Turn]) -> dict[str, str]:
    used = [turn.usage for turn in turns]
    calls, invalid = sum(u.tool_calls for u in used), sum(u.invalid_tool_calls for u in used)
    reasons = dict.fromkeys(reason for u in used for reason in u.fallback_reasons.values())
    worded, held = sum(u.worded_by_model for u in used), sum(u.held_tool_calls for u in used)
    return {
        "Turns": str(len(turns)),
        "Valid tool calls": share_text(calls - invalid, calls),
        "Valid calls that took effect with no question": share_text(calls - invalid - held, calls - invalid),
        "Turns that the rules took over": share_text(sum("understand" in u.fallbacks for u in used), len(used)),
        "Replies that passed the verifier": share_text(worded, worded + sum("write" in u.fallbacks for u in used)),
        "Replies that needed a repair": str(sum(u.repairs for u in used)),
        "Model calls a turn": f"{fmean(u.model_calls for u in used):.2f}",
        "Most model calls in a turn": str(max(u.model_calls for u in used)),
        "Largest prompt": f"{max(u.largest_prompt for u in used):,} tokens",
        "Median turn": f"{median(u.milliseconds for u in used) / 1000:.2f} s",
        "Why it fell back": "\n".join(reasons) or "it never did",
    }


def share_text(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none to count"
