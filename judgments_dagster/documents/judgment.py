"""A judgment's clean text with its structure, and what it says of its own case."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from judgments_dagster.documents.identity import Identity, read_identity
from judgments_dagster.documents.parties import Parties, read_outcome, read_parties
from judgments_dagster.documents.principles import find_principles
from judgments_dagster.documents.ruling import ReviewResult
from judgments_dagster.documents.sections import Sections, find_sections
from judgments_dagster.documents.sides import Side

Kind = Literal["sentenza", "ordinanza", "interlocutoria", "decreto"]


@dataclass(frozen=True)
class Judgment:
    """Each default stands for unknown."""

    text: str
    page_starts: list[int]
    sections: Sections
    degree: int | None = None  # 3 is the Cassazione
    kind: Kind | None = None
    section: str | None = None  # the court's: "5", or "Sezioni Unite"
    subject_line: str | None = None  # the Cassazione's "Oggetto"
    contested_acts: Sequence[str] = ()  # kind of act, tax and year, without numbers or names
    brought_by: Side = "other"
    outcome: Side = "other"  # who won outright
    reviewed: Sequence[str] = ()  # the names of the decisions under review
    result: ReviewResult | None = None  # for those decisions
    in_part: bool = False  # they were quashed only in part
    only_ends_case: bool = False  # a decree that decides no issue
    principles: Sequence[tuple[int, int]] = ()  # the span of each "principio di diritto" that it states

    @property
    def parties(self) -> Parties:
        return Parties(self.degree != 1, self.brought_by, list(self.contested_acts))

    def facts(self) -> dict[str, Any]:
        """All but the text, as the store keeps it. The unknown is left out, but for the outcome."""
        known = {name: value for name, value in vars(self).items() if value and name not in ("text", "page_starts")}
        return known | {"sections": self.sections._asdict()}

    @classmethod
    def from_facts(cls, text: str, page_starts: list[int], facts: dict[str, Any]) -> "Judgment":
        known = {name: value for name, value in facts.items() if name in cls.__dataclass_fields__}
        principles = [(start, end) for start, end in facts.get("principles", ())]
        sections = Sections(**facts["sections"])
        return cls(**known | {"text": text, "page_starts": page_starts, "sections": sections, "principles": principles})


def structure(text: str, page_starts: list[int], identity: Identity | None = None, file_name: str = "") -> Judgment:
    """`identity` is read from the text and the file's name unless it is given."""
    identity = identity or read_identity(text, file_name)
    sections = find_sections(text)
    parties = read_parties(text[: sections.facts])
    degree = identity.degree or (2 if parties.is_appeal else 1)
    return Judgment(
        text,
        page_starts,
        sections,
        degree=degree,
        contested_acts=parties.contested_acts,
        brought_by=parties.brought_by,
        outcome=read_outcome(text[sections.ruling :], parties.brought_by),
        principles=find_principles(text, sections.facts, len(text)) if degree == 3 else (),
    )
