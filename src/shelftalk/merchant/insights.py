"""What shoppers asked for, got and did not get, over some days."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from shelftalk.catalog_db.turn_log import Period, TurnLog
from shelftalk.errors import RequestError
from shelftalk.handoff.shop import Shop
from shelftalk.money import Exact
from shelftalk.state.constraints import Frozen
from shelftalk.state.records import PROBLEMS, Problem, RecordedTurn, Stage
from shelftalk.text.topics import are_alike

MOST_TOPICS, MOST_GROUPS, MOST_MERGED = 80, 20, 15  # for each problem; and topics in one group
_EPOCH = date(1970, 1, 1)


class Group(Frozen):
    """Like requests. Its `topics` find its conversations, and `turn` is its commonest wording's newest."""

    text: str
    conversations: int
    topics: list[str]
    turn: int
    message: str
    product_id: str = ""
    product: str = ""


class Day(Frozen):
    day: date
    conversations: int
    turns: int
    problems: int
    tokens: int
    fallbacks: int


class ModelUse(Frozen):
    calls: int
    input_tokens: int
    output_tokens: int
    fallbacks: int  # turns
    cost: Exact | None  # None until the merchant gives the model's prices


class Insights(Frozen):
    conversations: int
    turns: int
    turns_with_a_problem: int
    liked: int
    disliked: int
    funnel: dict[str, int]  # how many conversations reached each stage
    missed: dict[Problem, list[Group]]
    model: ModelUse
    days: list[Day]


def period_of(since: date | None, until: date | None) -> Period:
    if since and until and until < since:
        raise RequestError(f"The dates are the wrong way round: {since} is after {until}.")
    return Period(((since or _EPOCH) - _EPOCH).days, ((until or date.max) - _EPOCH).days)


def insights(log: TurnLog, period: Period, shop: Shop) -> Insights:
    days, topics = log.days(period), log.topics(period, MOST_TOPICS)

    def total(name: str) -> int:
        return sum(int(getattr(day, name)) for day in days)

    groups = {problem: _merged([own for own in topics if own.problem == problem]) for problem in PROBLEMS}
    turns = log.turns([group[0].turn for own in groups.values() for group in own])
    spent = (total("input_tokens") * shop.input_price + total("output_tokens") * shop.output_price) / 10**6
    return Insights(
        conversations=total("talked"),
        turns=total("turns"),
        turns_with_a_problem=total("problems"),
        liked=total("liked"),
        disliked=total("disliked"),
        funnel={stage.name.lower(): total(stage.name.lower()) for stage in list(Stage)[1:]},
        missed={
            problem: [_group(group, turns[group[0].turn]) for group in own if group[0].turn in turns]
            for problem, own in groups.items()
        },
        model=ModelUse(
            **{name: total(name) for name in ("calls", "input_tokens", "output_tokens", "fallbacks")},
            cost=Decimal(spent).quantize(Decimal("0.0001")) if shop.input_price or shop.output_price else None,
        ),
        days=list(map(_day, days)),
    )


def _merged(topics: list[Any]) -> list[list[Any]]:
    """Each topic joins the commonest that it is like."""
    groups: list[list[Any]] = []
    for own in topics:
        like = next(
            (group for group in groups if are_alike(group[0].topic, own.topic) and len(group) < MOST_MERGED), None
        )
        if like:
            like.append(own)
        else:
            groups.append([own])
    return sorted(groups, key=lambda group: -sum(own.threads for own in group))[:MOST_GROUPS]


def _group(topics: list[Any], turn: RecordedTurn) -> Group:
    details = turn.details
    return Group(
        text=(details.wanted or turn.message)[:200],
        conversations=sum(own.threads for own in topics),
        topics=[own.topic for own in topics],
        turn=turn.id,
        message=turn.message[:300],
        product_id=details.product_id,
        product=next((own.title for own in details.products if own.id == details.product_id), ""),
    )


def _day(row: Any) -> Day:
    counts = {"turns": row.turns, "problems": row.problems, "fallbacks": row.fallbacks}
    return Day(
        day=_EPOCH + timedelta(row.day), conversations=row.talked, tokens=row.input_tokens + row.output_tokens, **counts
    )
