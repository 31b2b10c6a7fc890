"""Tells whose words a place in a judgment holds: the court's, a party's or the lower court's."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from judgments_dagster.citations import Citation
from judgments_dagster.citations.model import Speaker
from judgments_dagster.documents.judgment import Judgment
from judgments_dagster.documents.sentences import sentence_bounds
from judgments_dagster.text.folding import fold, unaccent

_SAYS = r"(?:\w+,?\s+){0,3}(?:lament|eccep|deduc|dedott|sost(?:ien|en)|invoc|censur|duole|denunc|chied|propo)"
_CUE = re.compile(
    r"(?P<lower_court>(?:\bi\s+primi\s+giudici|\bil\s+(?:primo\s+giudice|giudice\s+di\s+prim)|\bla\s+c\.?t\.?[pr]\b"
    r"|\bla\s+commissione\s+(?:tributaria\s+)?provinciale))"
    rf"|(?P<party>(?:ricorrent|appellant|contribuent|resistent|ufficio|agenzia|societa)\w*,?\s+{_SAYS}"
    r"|con\s+il\s+\w+\s+motivo)"
)


class Speakers:
    """Who speaks where in one judgment. It reads only the sentences that it is asked about, and those that lead there."""

    def __init__(self, judgment: Judgment, citations: Sequence[Citation] = ()) -> None:
        self._text, self._sections = judgment.text, judgment.sections
        self._bounds = sentence_bounds(judgment.text, 0, len(judgment.text), citations)

    def at(self, position: int) -> Speaker:
        if position >= self._sections.ruling:
            return "court"
        start = self._bounds[bisect_right(self._bounds, position) - 1]
        cue = _CUE.search(unaccent(fold(self._text[start:position])))
        if position >= self._sections.reasons:
            return "party" if cue and cue["party"] else "court"
        return "lower_court" if cue and cue["lower_court"] else "party"


def attribute(judgment: Judgment, citations: list[Citation]) -> list[Citation]:
    """Copies of the citations, each with `cited_by`."""
    speakers = Speakers(judgment, citations)
    return [replace(c, cited_by="court" if c.role == "own_number" else speakers.at(c.start)) for c in citations]
