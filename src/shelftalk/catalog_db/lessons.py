"""Where the merchant's lessons are kept."""

from sqlalchemy import Connection, delete, insert, select

from shelftalk.catalog_db.tables import LESSONS
from shelftalk.state.lessons import LESSON, Lesson, Lessons


def read_lessons(connection: Connection) -> Lessons:
    rows = connection.execute(select(LESSONS).order_by(LESSONS.c.number))
    return Lessons({number: LESSON.validate_json(text) for number, text in rows})


def add_lesson(connection: Connection, lesson: Lesson) -> int:
    adding = insert(LESSONS).values(lesson=lesson.model_dump_json()).returning(LESSONS.c.number)
    return int(connection.execute(adding).scalar_one())


def remove_lesson(connection: Connection, number: int) -> None:
    connection.execute(delete(LESSONS).where(LESSONS.c.number == number))
