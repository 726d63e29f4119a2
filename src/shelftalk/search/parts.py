"""The parts of search that an evaluation can take away, one at a time, to see what each is worth."""

from enum import StrEnum


class Part(StrEnum):
    COVERAGE = "coverage"
    ANY_TERM = "any-term"
    PHRASES = "phrases"
    VECTORS = "vectors"
    ACCESSORIES = "accessories"
    PASSED_OVER = "passed-over"
    VARIETY = "variety"
    QUESTIONS = "questions"


Without = frozenset[Part]
