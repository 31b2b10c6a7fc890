"""Pairs two lists of a judgment's issues one to one, by their words, and compares their sources."""

import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np
from lap import lapjv

from judgments_dagster.citations import find_citations
from judgments_dagster.issues import Issue
from judgments_dagster.network.nodes import node_of
from judgments_dagster.verification.wording import stems

SAME_ISSUE = 0.1  # the least similarity; docs/evaluation.md says how it was set
_STEM = 6  # letters, so that "notifica" meets "notificazione"
_FRAME = frozenset(
    stem[:_STEM]
    for stem in stems(
        "se sia siano possa debba abbia fosse essere stato non anche caso fini sensi quando meno ritenersi considerarsi"
    )
)


class Item(NamedTuple):
    question: str
    context: str  # the rest of an extracted issue; an expert's has none
    sources: frozenset[str] | None  # None where the expert did not list them
    role: str | None = None


def item_of(issue: Issue) -> Item:
    sources = frozenset(source for reference in issue.court_references for source in sources_in(reference.ref))
    return Item(f"{issue.title} {issue.text}", f"{issue.outcome} {issue.summary}", sources, issue.role)


def sources_in(written: str) -> set[str]:
    """Identifiers down to the article. What has none, such as a principle, is known by its words."""
    citations = find_citations(written)
    sources = {
        node.source if (node := node_of(c)) else f"{c.source.number}/{c.source.year}/{c.article}" for c in citations
    }
    if not citations and re.search(r"[^\W\d]{4}", written):
        sources.add(" ".join(stems(written)[:1]))
    return sources


class Aligner:
    def __init__(self, items: list[Item]) -> None:
        """`items` are all that will be compared. A word counts for more the fewer of them have it."""
        having = Counter(word for item in items for word in _words(f"{item.question} {item.context}"))
        self._weights = {word: math.log((len(items) + 10) / count) for word, count in having.items()}

    def similarity(self, one: Item, other: Item) -> float:
        questions = self._cosine(one.question, other.question)
        return (questions + self._cosine(f"{one.question} {one.context}", f"{other.question} {other.context}")) / 2

    def align(self, given: list[Item], expected: list[Item]) -> list[tuple[int, int]]:
        if not given or not expected:
            return []
        scores = np.array([[self.similarity(one, other) for other in expected] for one in given])
        scores[scores < SAME_ISSUE] = 0
        _, columns, _ = lapjv(1 - scores, extend_cost=True)
        return [(row, int(column)) for row, column in enumerate(columns) if column >= 0 and scores[row, column]]

    def _cosine(self, one: str, other: str) -> float:
        first, second = _words(one), _words(other)
        shared, own, others = (
            sum(self._weights[word] ** 2 for word in sorted(words)) for words in (first & second, first, second)
        )
        return shared / math.sqrt(own * others) if shared else 0.0


def _words(text: str) -> set[str]:
    return {stem[:_STEM] for stem in stems(text)} - _FRAME
