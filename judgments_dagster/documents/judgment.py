"""A judgment's clean text with its structure."""

from dataclasses import dataclass

from judgments_dagster.documents.parties import Parties, read_outcome, read_parties
from judgments_dagster.documents.sections import Sections, find_sections
from judgments_dagster.documents.sides import Side


@dataclass(frozen=True)
class Judgment:
    text: str
    page_starts: list[int]
    sections: Sections

    @property
    def parties(self) -> Parties:
        return read_parties(self.text[: self.sections.facts])

    @property
    def outcome(self) -> Side:
        return read_outcome(self.text[self.sections.ruling :], self.parties.brought_by)


def structure(text: str, page_starts: list[int]) -> Judgment:
    return Judgment(text, page_starts, find_sections(text))
