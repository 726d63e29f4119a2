"""The parts of search that an evaluation can take away, one at a time, to see what each is worth."""

from enum import StrEnum


class Part(StrEnum):
    COVERAGE = "coverage"
    ALL_TERMS = "all-terms"
    ANY_TERM = "any-term"
    PHRASES = "phrases"
    CATEGORIES = "categories"
    THIS_TURN = "this-turn"
    VECTORS = "vectors"
    RECOVERY = "recovery"
    ACCESSORIES = "accessories"
    PASSED_OVER = "passed-over"
    VARIETY = "variety"
    QUESTIONS = "questions"


Without = frozenset[Part]
