"""Promises 1 to 5, over random catalogs and random edits. The judge reads the rows, not the store."""

from contextlib import closing
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory

from conftest import write_csv
from hypothesis import given, settings
from hypothesis import strategies as st

from shelftalk import import_catalog
from shelftalk.catalog_db.catalog import Catalog
from shelftalk.interpreters.references import run_commands
from shelftalk.replies.templates import write
from shelftalk.state.commands import Avoid, NoPreference, Require, Search, StartOver, TakeBack, Undo, Wish
from shelftalk.state.constraints import Op
from shelftalk.state.memory import Memory
from shelftalk.tools.context import ToolContext

VALUES = {"brand": ["Acme", "Borel", "Cyan Works"], "Color": ["Red", "Blue", "Green"], "Size": ["S", "M", "L"]}
prices = st.integers(1, 3000).map(lambda cents: Decimal(cents) / 100)


@st.composite
def catalogs(draw):
    rows = []
    for n in range(draw(st.integers(1, 10))):
        product = {
            "id": f"p{n}",
            "title": f"Widget {n} {draw(st.sampled_from(['', '', *VALUES['brand']]))}".strip(),
            "brand": draw(st.sampled_from(["", *VALUES["brand"]])),
            "Capacity": draw(st.sampled_from(["", "1 L", "500 ml", "3 L"])),
        }
        options = st.tuples(st.sampled_from(VALUES["Color"]), st.sampled_from(VALUES["Size"]))
        for color, size in draw(st.lists(options, min_size=1, max_size=3, unique=True)):
            variant = {"sku": f"p{n}{color}{size}", "price": draw(prices), "stock": draw(st.integers(0, 3))}
            rows.append(product | variant | {"Color": color, "Size": size})
    return rows


def about_values(attribute):
    values = st.lists(st.sampled_from(VALUES[attribute]), min_size=1, max_size=2, unique=True)
    return st.one_of(
        *(st.builds(kind, attribute=st.just(attribute), values=values) for kind in (Require, Wish, Avoid, TakeBack))
    )


def about_amounts(attribute, amounts, unit=""):
    fields = {"attribute": st.just(attribute), "amount": amounts, "unit": st.just(unit)}
    return st.one_of(*(st.builds(k, op=st.sampled_from([Op.AT_MOST, Op.AT_LEAST]), **fields) for k in (Require, Wish)))


edits = st.one_of(
    *map(about_values, VALUES),
    about_amounts("price", prices),
    about_amounts("price", prices),
    about_amounts("Capacity", st.sampled_from([400, 1000, 2500]), "ml"),
    st.builds(NoPreference, attribute=st.sampled_from([*VALUES, "price"])),
    st.sampled_from([Undo(), StartOver()]),
)


def meets(row, constraint):
    if constraint.amount is not None:
        capacity = {"1 L": 1000, "500 ml": 500, "3 L": 3000}.get(row["Capacity"])
        has = row["price"] if constraint.attribute == "price" else capacity
        return has is not None and (
            has <= constraint.amount if constraint.op is Op.AT_MOST else has >= constraint.amount
        )
    named = row[constraint.attribute] in constraint.values
    in_title = constraint.attribute == "brand" and any(value in row["title"] for value in constraint.values)
    return not (named or in_title) if constraint.is_exclusion else named or (in_title and not row["branded"])


def judge(rows, constraints, results, draft):
    reply = draft.text
    for_sale = {row["sku"]: row for row in rows if row["stock"]}
    hard = [c for c in constraints if c.hard and c not in results.unverified or c.never_relaxed]  # noqa: RUF021
    exclusions = [c for c in hard if c.is_exclusion]
    exact = {row["id"] for row in for_sale.values() if all(meets(row, c) for c in hard)}
    assert results.total == len(exact)
    for place, card in enumerate(draft.products + draft.nearest):
        row = for_sale[card.variant_id]  # 1: real and in stock
        assert (card.id, card.title, card.price) == (row["id"], row["title"], row["price"])
        missed = [c for c in hard if not meets(row, c)]
        assert not [c for c in missed if c.is_exclusion or (c.never_relaxed and card in draft.products)]  # 2
        assert not missed or (card.unmet and len(exact) < 3 and place >= len(exact))  # 4
        assert all(c in results.relaxed or c.never_relaxed for c in missed)
    if results.products and set(results.relaxed) - set(results.not_carried):
        assert "relaxed" in reply or "sold out" in reply
    if results.unverified:
        assert "can't verify" in reply
    allowed = any(all(meets(row, c) for c in exclusions) for row in for_sale.values())
    assert (results.products or results.nearest) if allowed else "We sell" in reply  # 5


@settings(max_examples=70)
@given(catalogs(), st.lists(edits, min_size=1, max_size=10))
def test_every_list_keeps_the_promises(rows, commands):
    with TemporaryDirectory() as folder:
        import_catalog(write_csv(Path(folder) / "rows.csv", rows), folder)
        rows = [row | {"branded": any(other["brand"] for other in rows)} for row in rows]
        with closing(Catalog.open(Path(folder))) as catalog, catalog.reading() as shelf:
            memory = Memory()
            for turn, command in enumerate(commands, 1):
                before = memory.ledger.in_force
                tools = ToolContext(memory.model_copy(update={"turn": turn}), shelf)
                run_commands([command], tools)
                constraints = tools.memory.ledger.in_force
                if hasattr(command, "attribute"):  # 3
                    others = [[c for c in own if c.attribute != command.attribute] for own in (before, constraints)]
                    assert others[0] == others[1]
                run_commands([Search()], tools)
                memory = tools.memory
                judge(rows, constraints, tools.outcomes[-1], write(tools.outcomes, constraints, shelf.profile))
