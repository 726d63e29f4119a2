"""Putting a suite to a system, and the figures that come of it."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean

from langchain_core.messages import HumanMessage, SystemMessage

from shelftalk.evals.graders import GRADERS, Fault, Grading
from shelftalk.evals.oracle import Oracle
from shelftalk.evals.suite import Scenario, Step
from shelftalk.evals.systems import System
from shelftalk.prompts import prompt
from shelftalk.providers import Models, NoAnswer, TurnBudget
from shelftalk.state.constraints import Frozen
from shelftalk.state.turn import Turn

Z = 1.96


class Share(Frozen):
    """With its 95% Wilson interval."""

    passed: int
    of: int
    rate: float
    low: float
    high: float


def share(outcomes: Iterable[bool]) -> Share:
    results = list(outcomes)
    passed, count = sum(results), len(results)
    middle = (passed + Z**2 / 2) / (count + Z**2)
    reach = Z * sqrt(passed * (count - passed) / count + Z**2 / 4) / (count + Z**2)
    return Share(passed=passed, of=count, rate=passed / count, low=max(0, middle - reach), high=min(1, middle + reach))


@dataclass(frozen=True)
class Exchange:
    step: Step
    turn: Turn
    faults: list[Fault]


@dataclass
class Played:
    scenario: Scenario
    tries: list[list[Exchange]] = field(default_factory=list)

    @property
    def passes(self) -> list[bool]:
        return [not any(exchange.faults for exchange in own) for own in self.tries]


def play(scenarios: Sequence[Scenario], system: System, oracle: Oracle, tries: int = 1) -> list[Played]:
    played = [Played(scenario) for scenario in scenarios]
    for own in played * tries:
        grading = Grading(oracle, counts=not system.only_lists)
        with system.converse() as say:
            turns = [(step, say(step.message)) for step in own.scenario.steps]
        own.tries.append([Exchange(step, turn, grading.faults(step, turn)) for step, turn in turns])
    return played


class Line(Frozen):
    where: str
    message: str
    reply: str
    preferences: list[str]
    faults: list[str]


class Scores(Frozen):
    """A scenario passes when none of its turns has a fault. All but `tries` are of each scenario's first try."""

    passed: dict[str, Share]
    kinds: dict[str, Share]
    shoppers: dict[str, Share]
    graders: dict[str, Share]  # of scenarios with no fault of that grader's
    tries: dict[str, Share]
    broken_promises: int  # turns, in any try
    writing: float | None = None  # a model's score from 1 to 5, which is no part of passing
    failures: list[list[Line]]


def scored(played: Sequence[Played], judge: Models | None = None) -> Scores:
    def by(name_of: Callable[[Scenario], str]) -> dict[str, Share]:
        names = sorted(filter(None, {name_of(own.scenario) for own in played}))
        return {name: share(own.passes[0] for own in played if name_of(own.scenario) == name) for name in names}

    count, firsts = len(played[0].tries), [own.tries[0] for own in played]
    of_tries = {f"in any of {count} tries": any, f"in all {count} tries": all} if count > 1 else {}
    exchanges = [exchange for own in played for attempt in own.tries for exchange in attempt]
    marks = [mark for own in firsts for exchange in own if judge and (mark := _judged(exchange, judge))]
    return Scores(
        passed=by(lambda scenario: "multi-turn" if len(scenario.steps) > 1 else "single turn"),
        kinds=by(lambda scenario: scenario.kind),
        shoppers=by(lambda scenario: scenario.shopper),
        graders={
            name: share(not any(fault.grader == name for turn in own for fault in turn.faults) for own in firsts)
            for name in GRADERS
        },
        tries={name: share(test(own.passes) for own in played) for name, test in of_tries.items()},
        broken_promises=sum(any(fault.breaks_a_promise for fault in own.faults) for own in exchanges),
        writing=fmean(marks) if marks else None,
        failures=[list(map(_line, own.tries[own.passes.index(False)])) for own in played if not all(own.passes)],
    )


def _line(exchange: Exchange) -> Line:
    return Line(
        where=exchange.step.where,
        message=exchange.step.message,
        reply=exchange.turn.reply,
        preferences=[own.text if own.hard else f"({own.text})" for own in exchange.turn.preferences],
        faults=[f"{fault.grader}: {fault.text}" for fault in exchange.faults],
    )


def _judged(exchange: Exchange, judge: Models) -> int | None:
    request = HumanMessage(json.dumps({"message": exchange.step.message, "reply": exchange.turn.reply}))
    try:
        answer = judge.ask([SystemMessage(prompt("judge")), request], TurnBudget(judge.settings.deadline_s))
    except NoAnswer:
        return None
    return int(found[0]) if (found := re.search(r"\b[1-5]\b", answer.text)) else None
