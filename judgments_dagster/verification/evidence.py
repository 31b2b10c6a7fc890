"""A judgment as the filter consults it."""

from collections import defaultdict
from functools import cached_property

from judgments_dagster.citations import Citation, Source
from judgments_dagster.citations.numbering import pattern
from judgments_dagster.citations.provisions import ordinal_before, parse_provisions
from judgments_dagster.citations.scan import mend
from judgments_dagster.text.folding import fold, unaccent

DIGITS = pattern(r"\d+")
_SPLIT_WORD = pattern(r"-\n(?<=[a-z]-\n)([a-z]+)")
_PART_WORD = pattern(r"comm[ai]\b|lettera\b|lett\.")


class Evidence:
    def __init__(self, text: str, citations: list[Citation], own_number: tuple[int | None, int | None] | None) -> None:
        self.text = text
        self._own_number = own_number
        self.acts = [citation for citation in citations if citation.kind != "case_law"]
        self.acts_by_number: dict[str | None, list[Citation]] = defaultdict(list)
        for citation in self.acts:
            self.acts_by_number[citation.source.number].append(citation)
        self.decisions: dict[str | None, list[Citation]] = defaultdict(list)
        for citation in citations:
            if citation.kind == "case_law":
                self.decisions[citation.source.number].append(citation)
        self._citations = citations

    @cached_property
    def folded(self) -> str:
        return unaccent(mend(fold(self.text)))

    @cached_property
    def words(self) -> str:
        """The folded text with words that a line break split joined again."""
        return _SPLIT_WORD.sub(r"\1  ", self.folded)

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(digits.lstrip("0") for digits in DIGITS.findall(self.text))

    @cached_property
    def loose_parts(self) -> dict[tuple[str, str], list[int]]:
        """Where the text names a comma or a letter outside any citation: "il successivo comma 3"."""
        positions = defaultdict(list)
        read_to = 0
        for word in _PART_WORD.finditer(self.folded):
            if word.start() < read_to or self._covered[word.start()]:
                continue
            for member in parse_provisions(self.folded, ordinal_before(self.folded, word.start(), read_to)):
                read_to = member.end
                for step in member.provision:
                    positions[step].append(member.start)
        return positions

    @cached_property
    def _covered(self) -> bytearray:
        covered = bytearray(len(self.text))
        for citation in self._citations:
            covered[citation.start : citation.end] = b"\1" * (citation.end - citation.start)
        return covered

    def is_own_number(self, source: Source) -> bool:
        return self._own_number == (int(source.number or 0), source.year)

    def is_spoken_for(self, position: int) -> bool:
        """Whether this place belongs to an identified citation, or to the case's own numbers."""
        return any(c.start <= position < c.end and (c.role != "authority" or c.id) for c in self._citations)
