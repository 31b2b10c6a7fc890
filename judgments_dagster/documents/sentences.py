"""Splits a stretch of a judgment into sentences that can be quoted."""

import re
from typing import NamedTuple

from judgments_dagster.citations import Citation
from judgments_dagster.documents.cleaning import without_stamp
from judgments_dagster.text.folding import fold, unaccent

_END = re.compile(
    r"(?P<stop>[.!?])[\"”»)]*\s+(?=[-\"“«(]?\s?(?:[A-ZÈ]|\d{1,2}(?:\.\d)?[.)]\s))|;\s*\n(?=\s*-)|(?<=[a-z]{3}[.])(?=[A-Z][a-z]{2})"
)
_ABBREVIATED = re.compile(
    r"(?:^|[\s(.'’])(?:[A-Za-z]|\d\d?|artt?|sigg?|sig\.ra|dott|avv|prof|cfr|cass|sez|ord|sent|nn|co|pagg?|all|lett|soc|civ|ag|cd|es|prot|doc|rag|vd)$",
    re.IGNORECASE,
)
_OPENER = re.compile(r"(?:Il|La|Lo|Le|Gli|Nel|Nella|Ne|In|Per|Si|Tale|Quest[aeio]|Quanto|Anche|Non|È)\s|L['’]")


class Sentence(NamedTuple):
    start: int
    end: int
    quote: str
    folded: str


def split_sentences(text: str, start: int, end: int, citations: list[Citation]) -> list[Sentence]:
    cited = {position for c in citations if start <= c.start < end for position in range(c.start, c.end - 1)}
    sentences = []
    for stop in (*_END.finditer(text, start, end), None):
        if stop and (stop.start() in cited or _only_abbreviates(stop)):
            continue
        sentence_end = stop.end() if stop else end
        if quote := " ".join(without_stamp(text[start:sentence_end]).split()):
            sentences.append(Sentence(start, sentence_end, quote, unaccent(fold(quote))))
        start = sentence_end
    return sentences


def _only_abbreviates(stop: re.Match[str]) -> bool:
    """The stop of "c.c." ends a sentence only before a word that usually opens one."""
    before = stop.string[max(0, stop.start() - 8) : stop.start()]
    if stop["stop"] != "." or not (abbreviation := _ABBREVIATED.search(before)):
        return False
    numbers_a_paragraph = abbreviation[0].strip().isdigit()
    return numbers_a_paragraph or not _OPENER.match(stop.string, stop.end())
