"""How often a policy question gets the right passage, or is told that the policies do not cover it."""

from collections import Counter
from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel

from shelftalk.app import Assistant
from shelftalk.errors import FileError, first_fault
from shelftalk.importers.opening import read_text
from shelftalk.state.turn import Intent, Turn
from shelftalk.store import SAMPLE, import_catalog, temporary_store


class Labelled(BaseModel):
    policy: str  # a file beside the questions' own
    question: str
    passages: list[str]  # the titles of those that answer it


def read_questions(path: Path) -> list[Labelled]:
    try:
        questions = [Labelled.model_validate_json(line) for line in read_text(path).splitlines() if line.strip()]
    except ValueError as error:
        raise FileError(
            f"{path} must have policy, question and passages on each line ({first_fault(error)})."
        ) from error
    if not questions:
        raise FileError(f"{path} has no questions. Write one JSON object a line.")
    return questions


def outcome_of(labelled: Labelled, turn: Turn) -> str:
    if turn.sources:
        return "right" if turn.sources[0].title in labelled.passages else "wrong passage"
    if turn.question and turn.question.attribute == "policy":
        is_among = not labelled.passages or not set(labelled.passages).isdisjoint(turn.question.options)
        return "offered headings" if is_among else "wrongly not covered"
    if Intent.POLICY not in turn.intents:
        return "not read as policy"
    return "wrongly not covered" if labelled.passages else "right"


def answered(path: Path, *, vectors: bool) -> list[tuple[Labelled, Turn]]:
    """Each question is a first message, in the sample store with that policy text."""
    questions, answers = read_questions(path), []
    for policy in dict.fromkeys(own.policy for own in questions):
        with temporary_store() as store:
            import_catalog(SAMPLE / "products.csv", store, policies=path.with_name(policy), vectors=vectors)
            with Assistant(store, model="none") as assistant:
                answers += [
                    (own, assistant.send(own.question, uuid4().hex)) for own in questions if own.policy == policy
                ]
    return answers


def policy_scores(path: Path, *, vectors: bool) -> dict[str, dict[str, float]]:
    answers = answered(path, vectors=vectors)
    groups = {
        "all": answers,
        "answerable": [pair for pair in answers if pair[0].passages],
        "unanswerable": [pair for pair in answers if not pair[0].passages],
    }
    outcomes = ("right", "offered headings", "wrong passage", "wrongly not covered", "not read as policy")
    counts = {f"{name} ({len(own)})": Counter(outcome_of(*pair) for pair in own) for name, own in groups.items() if own}
    return {name: {outcome: own[outcome] / own.total() for outcome in outcomes} for name, own in counts.items()}
