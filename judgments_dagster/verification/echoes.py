"""Finds where prose still leans on a principle or a decision that was removed from the references."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from judgments_dagster.verification.evidence import Evidence
from judgments_dagster.verification.verdict import Flaw, Verdict, removed
from judgments_dagster.verification.whitelist import Whitelist
from judgments_dagster.verification.wording import Stems, name_pattern, stems

_GLOSS = re.compile(r"\([^()]*\)")
_NUMBER = re.compile(r"(?<![\d/.])(\d{3,6})\s*(?:/|\s+del\s+)\s*(?:19|20)?\d\d(?!\d)")
_CASE_NAME = re.compile(r"\b[A-Z][a-zà-ù]{3,}\b")
_CASE_WORD = r"\b(?:sentenza|pronuncia|caso|causa|decisione|arresto)\s+[\"“«']?"


class Echoes:
    """A citation in prose is judged on its own. This is for the wordings that are none."""

    def __init__(self, verdicts: Iterable[Verdict], evidence: Evidence, whitelist: Whitelist) -> None:
        self._evidence = evidence
        self._principles: dict[Stems, Verdict] = {}
        self._decisions: list[tuple[re.Pattern[str], Verdict]] = []
        kept = set()
        for verdict in verdicts:
            if verdict.type == "principle" and verdict.verdict == "removed":
                self._principles |= dict.fromkeys(_names(verdict.text, whitelist), verdict)
            elif verdict.type == "principle":
                kept |= set(_names(verdict.text, whitelist))
            elif verdict.type == "case_law" and verdict.verdict == "removed":
                self._decisions += [(re.compile(echo), verdict) for echo in self._other_names(verdict.text)]
        for name in kept:
            self._principles.pop(name, None)

    def find(self, folded: str) -> Iterator[Flaw]:
        for name, verdict in self._principles.items():
            if all(stem in folded for stem in name):
                for found in name_pattern(name).finditer(folded):
                    # Without "principio di", the words may be an ordinary phrase.
                    if found["called"] or (len(name) > 1 and not name_pattern(name).search(self._evidence.words)):
                        yield Flaw("principle", *found.span(), removed(verdict.reason))
        for echo, verdict in self._decisions:
            for found in echo.finditer(folded):
                yield Flaw("case_law", *found.span(), removed(verdict.reason))

    def _other_names(self, claim: str) -> Iterator[str]:
        """The decision's bare number or the name of its case, if the judgment has neither."""
        for number in _NUMBER.findall(claim):
            if number.lstrip("0") not in self._evidence.numbers:
                yield rf"(?:\bn[.°]\s*)?(?<![\d/.]){number}(?:(?:\s*/\s*|\s+del\s+)\d{{2,4}})?(?![.,]?\d)"
        for name in _CASE_NAME.findall(claim):
            if (folded := " ".join(stems(name))) and folded not in self._evidence.folded:
                yield rf"{_CASE_WORD}{folded}\w{{0,3}}\b[\"”»']?"


def _names(claim: str, whitelist: Whitelist) -> list[Stems]:
    listed = [principle.wordings[0] for principle in whitelist.candidates(claim)[:1]]
    return [*_own_names(claim), *listed]


@lru_cache(maxsize=4096)
def _own_names(claim: str) -> list[Stems]:
    """Without its gloss or its source, and the gloss alone: "neutralità dell'IVA (divieto di doppia imposizione)"."""
    wordings = [_GLOSS.sub(" ", claim), *(gloss for gloss in _GLOSS.findall(claim) if not re.search(r"\d", gloss))]
    wordings.append(re.split(r",|\bex\s+art|\bdi cui\b|\bart\b", wordings[0])[0])
    return [name for name in dict.fromkeys(map(stems, wordings)) if name]
