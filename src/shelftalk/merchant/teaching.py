"""Checking a lesson against the catalog, keeping it, and taking it back."""

from shelftalk.catalog_db.catalog import Catalog
from shelftalk.catalog_db.lessons import add_lesson, read_lessons, remove_lesson
from shelftalk.catalog_db.shelf import Shelf
from shelftalk.errors import RequestError, first_fault
from shelftalk.importers.loading import rederive
from shelftalk.products import RESERVED
from shelftalk.state.constraints import Frozen
from shelftalk.state.lessons import LESSON, HiddenColumn, Lesson, ShopDetails, Synonym
from shelftalk.text.words import terms

MOST_LESSONS = 2000


class Taught(Frozen):
    number: int
    lesson: Lesson
    product: str = ""  # the title of the one that it names; empty when the catalog no longer has it


def lesson_from(given: object) -> Lesson:
    try:
        return LESSON.validate_python(given)
    except ValueError as error:
        raise RequestError(f"That cannot be taught: {first_fault(error)}.") from error


def teach(catalog: Catalog, lesson: Lesson) -> int:
    """Teaching the same twice keeps it once."""
    with catalog.reading() as shelf:
        known = shelf.profile.lessons.by_number
        if same := next((number for number, own in known.items() if own == lesson), None):
            return same
        if len(known) >= MOST_LESSONS:
            raise RequestError(f"A store keeps up to {MOST_LESSONS:,} lessons. Undo some first.")
        lesson = _checked(lesson, shelf)
    with catalog.teaching(rederive if isinstance(lesson, HiddenColumn) else None) as connection:
        return add_lesson(connection, lesson)


def set_details(catalog: Catalog, details: ShopDetails) -> None:
    """They are one lesson, which each change replaces."""
    with catalog.teaching() as connection:
        lessons = read_lessons(connection)
        for number in (number for number, own in lessons.by_number.items() if isinstance(own, ShopDetails)):
            remove_lesson(connection, number)
        add_lesson(connection, ShopDetails.model_validate(lessons.details | details.model_dump(exclude_none=True)))


def undo(catalog: Catalog, number: int) -> None:
    with catalog.reading() as shelf:
        if not (lesson := shelf.profile.lessons.by_number.get(number)):
            raise RequestError(f"There is no lesson {number}. It may have been undone already.")
    with catalog.teaching(rederive if isinstance(lesson, HiddenColumn) else None) as connection:
        remove_lesson(connection, number)


def lessons_of(shelf: Shelf) -> list[Taught]:
    """The newest first."""
    lessons = {
        number: own for number, own in shelf.profile.lessons.by_number.items() if not isinstance(own, ShopDetails)
    }
    keys = shelf.keys_of({getattr(own, "product_id", "") for own in lessons.values()})
    titles = shelf.texts("title", keys.values())
    return [
        Taught(number=number, lesson=own, product=titles.get(keys.get(getattr(own, "product_id", ""), 0), ""))
        for number, own in reversed(lessons.items())
    ]


def columns_of(shelf: Shelf) -> list[str]:
    """Those that can be hidden. An option cannot, since a shopper must choose it."""
    facets = (own for own in shelf.profile.facets.values() if own.name not in RESERVED)
    shown = sorted(
        (own for own in facets if not (own.attribute.option or own.attribute.derived)),
        key=lambda own: -own.attribute.products,
    )
    sample = shelf.products_by_key(list(range(1, 200))).values()  # a column of long texts is no facet
    answers = {own.question for own in shelf.profile.lessons.answers}
    return [
        *dict.fromkeys(
            (*(own.name for own in shown), *(name for own in sample for name in own.attributes if name not in answers))
        )
    ]


def _checked(lesson: Lesson, shelf: Shelf) -> Lesson:
    if (product_id := getattr(lesson, "product_id", "")) and not shelf.keys_of([product_id]):
        raise RequestError(f"The store has no product with the id {product_id[:60]!r}.")
    if isinstance(lesson, Synonym) and (not terms(lesson.word) or terms(lesson.word) == terms(lesson.means)):
        raise RequestError("A synonym needs a word, and a different one that it means.")
    if isinstance(lesson, HiddenColumn):
        columns = columns_of(shelf)
        if not (name := next((own for own in columns if terms(own) == terms(lesson.column)), None)):
            raise RequestError(
                f"No column that can be hidden is called {lesson.column!r} (found: {', '.join(columns[:20])})."
            )
        return HiddenColumn(column=name)
    return lesson
