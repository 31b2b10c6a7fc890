"""A legal issue, as extractors produce it and as exports carry it."""

from collections.abc import Callable
from typing import Literal, Self

from pydantic import BaseModel

from judgments_dagster.documents.sides import Side

ReferenceType = Literal["legislation", "case_law", "principle", "administrative_practice"]

RULES = "rules"
IMPORTED = "imported"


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
            "references": [
                r.model_copy(update={"reason": rewrite("citation_reason", r.reason)}) for r in self.references
            ],
            "reasoning": rewrite("judge_reasoning", self.reasoning),
            "summary": rewrite("summary", self.summary),
        }
        return self.model_copy(update=changes)


class Conversation(BaseModel):
    """What step 2 needs to continue step 1. A judgment too long for the model is read in several parts."""

    part_limit: int
    replies: list[str]  # to each part, as the model gave them
    issues: list[int]  # how many each part gave


class Extraction(BaseModel):
    extractor: str  # RULES, IMPORTED or a model's name
    issues: list[Issue]
    conversation: Conversation | None = None  # set only while the issues lack their details
