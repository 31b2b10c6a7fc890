"""Finds where prose still leans on a principle or a decision that was removed from the references."""

import re
from collections.abc import Iterator
from functools import lru_cache

from judgments_dagster.verification.evidence import Evidence
from judgments_dagster.verification.verdict import Flaw, Verdict, removed
from judgments_dagster.verification.whitelist import Whitelist
from judgments_dagster.verification.wording import Stems, name_pattern, stems

_GLOSS = re.compile(r"\([^()]*\)")
_NUMBER = re.compile(r"(?<![\d/.])(\d{3,6})\s*(?:/|\s+del\s+)\s*(?:19|20)?\d\d(?!\d)")
_LABEL = re.compile(r"D\d+")  # by which prose points at a reference: "la Cassazione (D3)"
_CASE_NAME = re.compile(r"\b[A-Z][a-zà-ù]{3,}\b")
_CASE_WORD = r"\b(?:sentenza|pronuncia|caso|causa|decisione|arresto)\s+[\"“«']?"


class Echoes:
    """A citation in prose is judged on its own. This is for the wordings that are none.

    What one issue's list loses is gone from the prose of all.
    """

    def __init__(self, verdicts: list[Verdict], evidence: Evidence, whitelist: Whitelist) -> None:
        self._evidence, self._whitelist = evidence, whitelist
        gone = [verdict for verdict in verdicts if verdict.verdict == "removed"]
        self._principles = {name: v for v in gone if v.type == "principle" for name in self._names(v.text)}
        for verdict in verdicts if self._principles else ():
            if verdict.type == "principle" and verdict.verdict != "removed":
                for name in self._names(verdict.text):
                    self._principles.pop(name, None)
        self._decisions = [(echo, v) for v in gone if v.type == "case_law" for echo in self._other_names(v.text)]
        left = {(verdict.issue, verdict.reference) for verdict in verdicts if verdict.verdict != "removed"}
        self._labels = [v for v in gone if (v.issue, v.reference) not in left and _LABEL.fullmatch(v.reference or "")]

    def find(self, folded: str, issue: str) -> Iterator[Flaw]:
        for name, verdict in self._principles.items():
            if all(stem in folded for stem in name):
                for found in name_pattern(name).finditer(folded):
                    if found["called"] or self._needs_no_frame(name, verdict):
                        yield Flaw("principle", *found.span(), removed(verdict.reason))
        for (sign, echo), verdict in self._decisions:
            if sign in folded:
                yield from (
                    Flaw("case_law", *found.span(), removed(verdict.reason)) for found in re.finditer(echo, folded)
                )
        for verdict in self._labels:
            if verdict.issue == issue and (label := str(verdict.reference).lower()) in folded:
                for found in re.finditer(rf"(?<!categoria )(?<!cat\. )(?<!zona )\b{label}\b", folded):
                    yield Flaw(verdict.type, *found.span(), removed(verdict.reason))

    def _needs_no_frame(self, name: Stems, verdict: Verdict) -> bool:
        """Without "principio di" before them, the words may be an ordinary phrase, such as "onere della prova"."""
        words = self._evidence.words
        is_foreign = self._whitelist.candidates(verdict.text) or not all(stem in words for stem in name)
        return len(name) > 1 and bool(is_foreign) and not name_pattern(name).search(words)

    def _names(self, claim: str) -> list[Stems]:
        return [*_own_names(claim), *(principle.wordings[0] for principle in self._whitelist.candidates(claim)[:1])]

    def _other_names(self, claim: str) -> Iterator[tuple[str, str]]:
        """The decision's bare number or the name of its case, if the judgment has neither, with its pattern."""
        for number in _NUMBER.findall(claim):
            if number.lstrip("0") not in self._evidence.numbers:
                yield number, rf"(?:\bn[.°]\s*)?(?<![\d/.]){number}(?:(?:\s*/\s*|\s+del\s+)\d{{2,4}})?(?![.,]?\d)"
        for name in _CASE_NAME.findall(claim):
            if (folded := " ".join(stems(name))) and folded not in self._evidence.folded:
                yield folded, rf"{_CASE_WORD}{folded}\w{{0,3}}\b[\"”»']?"


@lru_cache(maxsize=4096)
def _own_names(claim: str) -> list[Stems]:
    """Without its gloss or its source, and the gloss alone: "neutralità dell'IVA (divieto di doppia imposizione)"."""
    wordings = [_GLOSS.sub(" ", claim), *(gloss for gloss in _GLOSS.findall(claim) if not re.search(r"\d", gloss))]
    wordings.append(re.split(r",|\bex\s+art|\bdi cui\b|\bart\b", wordings[0])[0])
    return [name for name in dict.fromkeys(map(stems, wordings)) if name]
