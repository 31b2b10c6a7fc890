"""A legal issue, as extractors produce it and as exports carry it."""

import re
from collections.abc import Callable
from typing import Literal, Self

from pydantic import BaseModel

Side = Literal["taxpayer", "tax_authority", "other"]
ReferenceType = Literal["legislation", "case_law", "principle", "administrative_practice"]

RULES = "rules"
IMPORTED = "imported"

# Neither XML nor PostgreSQL can hold these.
UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Reference(BaseModel):
    """A source that an issue claims to rest on. The filter adds its identifier and its place in the judgment."""

    id: str
    type: ReferenceType
    ref: str
    reason: str = ""
    urn: str | None = None
    start: int | None = None
    end: int | None = None


class Issue(BaseModel):
    id: str
    title: str = ""
    text: str = ""
    outcome: str = ""
    in_favour_of: Side = "other"
    facts: list[str] = []
    references: list[Reference] = []
    reasoning: str = ""
    summary: str = ""

    def rewrite_prose(self, rewrite: Callable[[str, str], str]) -> Self:
        """A copy with `rewrite(name of the XML field, text)` applied to every free text."""
        changes = {
            "title": rewrite("title", self.title),
            "text": rewrite("text", self.text),
            "outcome": rewrite("issue_outcome", self.outcome),
            "facts": [rewrite("factual_premises", fact) for fact in self.facts],
            "references": [r.model_copy(update={"reason": rewrite("citation_reason", r.reason)}) for r in self.references],
            "reasoning": rewrite("judge_reasoning", self.reasoning),
            "summary": rewrite("summary", self.summary),
        }
        return self.model_copy(update=changes)


class Extraction(BaseModel):
    extractor: str  # RULES, IMPORTED or a model's name
    issues: list[Issue]
    # False between the two steps of a model's extraction.
    detailed: bool = True
    # For a judgment too long for one request: how many parts it was read in, and the part of each issue.
    part_limit: int | None = None
    issue_parts: list[int] = []
