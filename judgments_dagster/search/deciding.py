"""Tells the issues that decide a question from those that only share words with it."""

from judgments_dagster.search.index import Index
from judgments_dagster.search.ranking import Matches, score_matches
from judgments_dagster.search.recognition import Request


def deciding_issues(index: Index, request: Request) -> Matches:
    matches = score_matches(index, request, index.shown)
    return matches.where(matches.scores >= 0.6 * matches.scores.max(initial=0)) if request.words else matches
