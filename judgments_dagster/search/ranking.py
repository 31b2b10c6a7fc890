"""Scores every issue that matches a query, by BM25 over its question, outcome and body, and puts them in order."""

import math
from functools import reduce
from typing import NamedTuple

import numpy

from judgments_dagster.search.index import Index
from judgments_dagster.search.reading import Word
from judgments_dagster.search.recognition import Request, terms_of
from judgments_dagster.search.segments import IN_BODY, IN_OUTCOME, IN_QUESTION, Array

_SATURATION = 2.0  # BM25's k1
_COUNT = 2.0 * IN_QUESTION + IN_OUTCOME + IN_BODY
GAIN = (_COUNT / (_COUNT + _SATURATION)).astype("f4")  # by an issue's use of a term
_AS_WRITTEN = 0.3  # the weight of a name's own words, beside that of all its synonyms
_OVERTURNED = 0.6  # of its score
_WORDS_BESIDE_A_SOURCE = 2  # more make a question, which an issue may answer without the source
_LEAST_SCORE = 0.01
_MOST_WORDS = 60  # the rarest


class Matches(NamedTuple):
    issues: Array
    scores: Array

    def where(self, kept: Array) -> "Matches":
        return Matches(self.issues[kept], self.scores[kept])


def rarity(index: Index, issues: int) -> float:
    return math.log(1 + (index.count - issues + 0.5) / (issues + 0.5))


def term_weights(index: Index, words: list[Word]) -> dict[str, float]:
    shares = {term: _AS_WRITTEN / len(word.own_terms) for word in words for term in word.own_terms}
    shares |= {word.term: 1.0 for word in words}
    counts = {term: len(found.issues) for term, found in zip(shares, index.find(shares), strict=True)}
    weights = {term: shares[term] * rarity(index, count) for term, count in counts.items() if count}
    return dict(sorted(weights.items(), key=lambda pair: -pair[1])[:_MOST_WORDS])


def word_scores(index: Index, weights: dict[str, float]) -> Array:
    scores = numpy.zeros(index.size, "f4")
    for weight, found in zip(weights.values(), index.find(weights), strict=True):
        numpy.add.at(scores, found.issues, (numpy.float32(weight) * GAIN).take(found.uses))
    return scores


def score_matches(index: Index, request: Request, passing: Array) -> Matches:
    """An issue matches if it has every phrase, and a word or a source. With few words, it must have a source."""
    relying = [index.with_any(terms_of(source)) for source in request.recognised.sources]
    own = [index.of_judgments(request.judgments)] if request.judgments else []
    cited = [issues for issues in (*relying, *own) if issues.any()]
    is_about_sources = bool(cited) and len(request.words) <= _WORDS_BESIDE_A_SOURCE
    weights = term_weights(index, request.words + (request.cited_words if request.words else []))
    scores = word_scores(index, weights)
    for issues in relying:
        scores[issues] += rarity(index, int(numpy.count_nonzero(issues)))
    for issues in own:
        scores[issues] += 2 * scores.max(initial=1)
    for phrase in request.phrases:
        passing = passing & index.with_phrase(phrase)
    if is_about_sources:
        passing = passing & reduce(numpy.logical_or, cited)
    elif not request.is_blank and not request.phrases:
        passing = passing & (scores > 0)
    issues = numpy.flatnonzero(passing)
    return Matches(issues, scores[issues])


def best(index: Index, matches: Matches, count: int) -> Matches:
    """In order. A quashed judgment's issues lose some of their score. Among equals: main issues, then recent ones."""
    if len(matches.issues) > count:
        # Only these can be among the best, whichever of them were quashed.
        least = _OVERTURNED * numpy.partition(matches.scores, -count)[-count]
        matches = matches.where(matches.scores >= 0.999 * least)
    issues = matches.issues
    scores = matches.scores.clip(_LEAST_SCORE) * numpy.where(index.is_overturned(issues), _OVERTURNED, 1).astype("f4")
    # One number that sorts as all the criteria do. The bits of a positive float sort as the float does.
    keys = scores.view("i4").astype("i8") >> 8 << 1 | ~index.cards["is_secondary"][issues]
    keys = -(keys << 8 | index.cards["year"][issues].clip(1900, 2155) - 1900) << 30 | issues
    chosen = numpy.argpartition(keys, count)[:count] if len(keys) > count else numpy.arange(len(keys))
    return Matches(issues, scores).where(chosen[numpy.argsort(keys[chosen])])
