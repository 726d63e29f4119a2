"""A suite: conversations, each message with what its answer must show. docs/evaluation.md has the format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shelftalk.errors import FileError
from shelftalk.evals.oracle import Condition, Glossary, Oracle
from shelftalk.importers.opening import read_text
from shelftalk.state.turn import read_request

SAMPLE_SUITES = Path(__file__).with_name("suites")
_OF_CONDITIONS = ("hold", "may", "lean")
_FORMS = {  # of every other check
    "lowest": r".+",
    "highest": r".+",
    "lower": r".+",
    "higher": r".+",
    "dropped": r".+",
    "intent": r"[a-z_]+(\|[a-z_]+)*",
    "cites": r".+",
    "about": r"\d+( \d+)*",
    "cart": r"empty|\d+ of \d+(; \d+ of \d+)*",
    "order": r"none|waiting|placed",
    "says": r".+",
    "asks": "",
    "unchecked": "",
    "cautions": "",
}


@dataclass
class Step:
    message: str
    where: str = ""
    hold: list[Condition] | None = None  # every hard constraint in force, where the answer is a list
    may: list[Condition] = field(default_factory=list)  # those that a reader could fairly add
    lean: list[Condition] = field(default_factory=list)
    may_be_anything: bool = False
    checks: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class Scenario:
    kind: str
    shopper: str = ""
    steps: list[Step] = field(default_factory=list)


@dataclass
class Suite:
    glossary: Glossary = field(default_factory=Glossary)
    scenarios: list[Scenario] = field(default_factory=list)

    def check_against(self, oracle: Oracle) -> None:
        for step in (step for scenario in self.scenarios for step in scenario.steps):
            measured = (
                measure_in(text)[0] for verb, text in step.checks if verb in ("lowest", "highest", "lower", "higher")
            )
            for name in (*(own.field for own in (*(step.hold or ()), *step.may, *step.lean)), *measured):
                oracle.check_field(name, step.where)


def measure_in(text: str) -> tuple[str, int]:
    """ "weight than 2": the field, and the place in the last list, or 0."""
    found = re.fullmatch(r"(.+) than (\d+)", text)
    return (found[1], int(found[2])) if found else (text, 0)


def read_suite(paths: Sequence[Path]) -> Suite:
    """A folder stands for its .suite files. A glossary in any of them serves all."""
    suite = Suite()
    for path in (file for own in paths for file in (sorted(own.glob("*.suite")) if own.is_dir() else [own])):
        is_open = False
        for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
            if line.startswith(">") and not is_open:
                suite.scenarios.append(Scenario(path.stem))
            is_open |= line.startswith((">", "=="))
            try:
                _read_line(line, suite, f"{path.name}:{number}")
            except ValueError as error:
                raise FileError(f"{path}, line {number}: {error}. See docs/evaluation.md.") from error
    suite.scenarios = [scenario for scenario in suite.scenarios if scenario.steps]
    if not suite.scenarios:
        raise FileError(f"{', '.join(map(str, paths))} has no messages. Start each one's line with >.")
    return suite


def _read_line(line: str, suite: Suite, where: str) -> None:
    verb, _, rest = line.partition(" ")
    if not line or line.startswith("#"):
        return
    if line.startswith("=="):
        kind, _, shopper = line[2:].partition(",")
        suite.scenarios.append(Scenario(kind.strip() or "unnamed", shopper.strip()))
    elif line.startswith(">"):
        suite.scenarios[-1].steps.append(Step(read_request({"message": line[1:].strip()}).message, where))
    elif verb in ("field", "label"):
        name, _, meaning = " ".join(rest.casefold().split()).partition(" = ")
        parts = tuple(filter(None, map(str.strip, meaning.split(" + " if verb == "field" else "|"))))
        if not parts:
            raise ValueError(f"write it as: {verb} NAME = …")
        (suite.glossary.fields if verb == "field" else suite.glossary.labels)[name] = parts
    elif not (suite.scenarios and suite.scenarios[-1].steps):
        raise ValueError("a check must follow a message")
    else:
        _read_check(verb, " ".join(rest.casefold().split()), suite.scenarios[-1].steps[-1])


def _read_check(verb: str, text: str, step: Step) -> None:
    if (verb, text) == ("may", "anything"):
        step.may_be_anything = True
    elif verb in _OF_CONDITIONS:
        conditions = [] if text == "nothing" else list(map(Condition.read, filter(str.strip, text.split(";"))))
        setattr(step, verb, [*(getattr(step, verb) or ()), *conditions])
    elif verb not in _FORMS:
        raise ValueError(f"{verb!r} is no check; use {', '.join((*_OF_CONDITIONS, *_FORMS))}")
    elif not re.fullmatch(_FORMS[verb], text):
        raise ValueError(f"{verb} cannot be followed by {text!r}")
    else:
        step.checks.append((verb, text))
