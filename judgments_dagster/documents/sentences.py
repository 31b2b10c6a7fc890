"""Splits a stretch of a judgment into sentences that can be quoted."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from judgments_dagster.citations import Citation
from judgments_dagster.documents.cleaning import without_stamp
from judgments_dagster.text.folding import fold, unaccent

# It opens with one class of characters, which lets the engine skip everything else.
_END = re.compile(
    r"""[.!?;](?:
        (?<!;)["”»)]*\s+(?=[-"“«(]?\s?(?:[A-ZÈ]|\d{1,2}(?:\.\d)?[.)]\s))
      | (?<=;)\s*\n(?=\s*-)
      | (?<=[a-z]{3}[.])(?=[A-Z][a-z]{2})
    )""",
    re.VERBOSE,
)
_ABBREVIATED = re.compile(
    r"(?:^|[\s(.'’])(?:[A-Za-z]|\d\d?|artt?|sigg?|sig\.ra|dott|avv|prof|cfr|cass|sez|ord|sent|nn|co|pagg?|all|lett"
    r"|soc|civ|ag|cd|es|prot|doc|rag|vd)$",
    re.IGNORECASE,
)
_OPENER = re.compile(r"(?:Il|La|Lo|Le|Gli|Nel|Nella|Ne|In|Per|Si|Tale|Quest[aeio]|Quanto|Anche|Non|È)\s|L['’]")


class Sentence(NamedTuple):
    start: int
    end: int
    quote: str
    folded: str


def sentence_bounds(text: str, start: int, end: int, citations: Sequence[Citation]) -> list[int]:
    """Where each sentence starts, and then `end`. No sentence ends inside a citation."""
    spans = sorted((citation.start, citation.end - 1) for citation in citations)
    opens = [0, *(first for first, _ in spans)]
    closes = list(accumulate((last for _, last in spans), max, initial=0))
    bounds = [start]
    for stop in _END.finditer(text, start, end):
        if closes[bisect_right(opens, stop.start()) - 1] <= stop.start() and not _only_abbreviates(stop):
            bounds.append(stop.end())
    return [*bounds, end]


def split_sentences(text: str, start: int, end: int, citations: Sequence[Citation]) -> list[Sentence]:
    return [
        Sentence(first, last, quote, unaccent(fold(quote)))
        for first, last in pairwise(sentence_bounds(text, start, end, citations))
        if (quote := " ".join(without_stamp(text[first:last]).split()))
    ]


def _only_abbreviates(stop: re.Match[str]) -> bool:
    """The stop of "c.c." ends a sentence only before a word that usually opens one."""
    before = stop.string[max(0, stop.start() - 8) : stop.start()]
    if stop[0][0] != "." or not (abbreviation := _ABBREVIATED.search(before)):
        return False
    numbers_a_paragraph = abbreviation[0].strip().isdigit()
    return numbers_a_paragraph or not _OPENER.match(stop.string, stop.end())
