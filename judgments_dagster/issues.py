"""A legal issue, as extractors produce it and as exports carry it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal, Self

from pydantic import BaseModel, field_validator, model_serializer

from judgments_dagster.citations.display import standard_form
from judgments_dagster.citations.model import Provision, Source, Speaker
from judgments_dagster.citations.records import Record, cited_record, read_provision, read_source
from judgments_dagster.documents.sides import Side

ReferenceType = Literal["legislation", "case_law", "principle", "administrative_practice"]
IssueRole = Literal["main", "secondary"]

RULES = "rules"
IMPORTED = "imported"

# A corpus cites the same few thousand sources again and again.
_standard_form = lru_cache(maxsize=8192)(standard_form)


class Cited(BaseModel, frozen=True):
    """The parts of a citation, which go with its standard form so that no later step has to parse that."""

    source: Source
    provision: Provision = ()
    section: str | None = None  # of the court

    @staticmethod
    @lru_cache(maxsize=8192)
    def of(source: Source, provision: Provision = (), section: str | None = None) -> "Cited":
        """Without the date of a numbered source, which the standard form does not claim."""
        return Cited(
            source=source._replace(date=None) if source.number else source, provision=provision, section=section
        )

    def __str__(self) -> str:
        return _standard_form(self.source, self.provision, self.section)

    @field_validator("source", mode="plain")
    @classmethod
    def _read_source(cls, source: Source | Record) -> Source:
        return source if isinstance(source, Source) else read_source(source)

    @field_validator("provision", mode="plain")
    @classmethod
    def _read_provision(cls, provision: Provision | list[Record]) -> Provision:
        return provision if isinstance(provision, tuple) else read_provision(provision)

    @model_serializer
    def _record(self) -> Record:
        return cited_record(self.source, self.provision) | ({"section": self.section} if self.section else {})


@dataclass(frozen=True, slots=True)
class Passage:
    """The characters of the judgment's text behind a statement."""

    start: int
    end: int


class Passages(BaseModel):
    """What the filter found for an issue's statements. None means that it looked and found nothing."""

    outcome: Passage | None = None
    facts: list[Passage | None] = []  # one for each fact
    reasoning: Passage | None = None


class Reference(BaseModel):
    """A source that an issue claims to rest on. The filter adds its identifier, its place and who cites it."""

    id: str
    type: ReferenceType
    ref: str
    reason: str = ""
    urn: str | None = None
    start: int | None = None
    end: int | None = None
    cited_by: Speaker | None = None  # unknown until the filter has run
    reason_passage: Passage | None = None
    stated: bool = False  # `ref` is a "principio di diritto" that the court states, word for word
    cited: Cited | None = None  # stored, but no part of what is published

    @property
    def parsed(self) -> Cited | None:
        """`cited`, unless `ref` has been edited since and says something else."""
        return self.cited if self.cited and str(self.cited) == self.ref else None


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
    role: IssueRole | None = None  # unknown where the extractor did not say
    passages: Passages | None = None  # unknown until the filter has run

    @property
    def court_references(self) -> list[Reference]:
        """Without those known to be only a party's or the lower court's. Before the filter has run, that is all."""
        return [reference for reference in self.references if reference.cited_by in ("court", None)]

    @property
    def facts_with_passages(self) -> list[tuple[str, Passage | None]]:
        found = self.passages.facts if self.passages else []
        return list(zip(self.facts, found if len(found) == len(self.facts) else [None] * len(self.facts), strict=True))

    @property
    def unsupported_statements(self) -> list[str]:
        """Those for which the filter found no passage. Before it has run, none is known to be."""
        if not self.passages:
            return []
        reasons = [(reference.reason, reference.reason_passage) for reference in self.references]
        own = [(self.outcome, self.passages.outcome), (self.reasoning, self.passages.reasoning)]
        return [words for words, passage in (*own, *self.facts_with_passages, *reasons) if words and not passage]

    @property
    def all_prose(self) -> str:
        reasons = [reference.reason for reference in self.references]
        return "\n".join([self.title, self.text, self.outcome, *self.facts, *reasons, self.reasoning, self.summary])

    def published(self) -> dict[str, Any]:
        """The fields that users' files and scripts are given."""
        return self.model_dump(exclude={"references": {"__all__": {"cited"}}})

    def rewrite_prose(self, rewrite: Callable[[str, str], str]) -> Self:
        """A copy with `rewrite(name of the XML field, text)` applied to every free text."""

        def with_its_reason(reference: Reference) -> Reference:
            reason = rewrite("citation_reason", reference.reason)
            return reference if reason == reference.reason else reference.model_copy(update={"reason": reason})

        changes = {
            "title": rewrite("title", self.title),
            "text": rewrite("text", self.text),
            "outcome": rewrite("issue_outcome", self.outcome),
            "facts": [rewrite("factual_premises", fact) for fact in self.facts],
            "references": list(map(with_its_reason, self.references)),
            "reasoning": rewrite("judge_reasoning", self.reasoning),
            "summary": rewrite("summary", self.summary),
        }
        return self.model_copy(update=changes)


def main_first(issues: Iterable[Issue]) -> list[Issue]:
    """The order in which issues are shown: secondary ones last, and otherwise as they came."""
    return sorted(issues, key=lambda issue: issue.role == "secondary")


class Conversation(BaseModel):
    """What step 2 needs to continue step 1. A judgment too long for the model is read in several parts."""

    part_limit: int
    replies: list[str]  # to each part, as the model gave them
    issues: list[int]  # how many each part gave


class Extraction(BaseModel):
    extractor: str  # RULES, IMPORTED or a model's name
    issues: list[Issue]
    conversation: Conversation | None = None  # set only while the issues lack their details
