"""What the filter concludes about one citation."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from judgments_dagster.citations import Provision, Source
from judgments_dagster.citations.identify import identify
from judgments_dagster.citations.model import Speaker
from judgments_dagster.issues import Cited, ReferenceType

Outcome = Literal["kept", "repaired", "removed"]
Particular = Literal["date", "amount", "quotation"]


class Finding(NamedTuple):
    verdict: Outcome
    reason: str
    ref: str = ""  # the supported citation in standard form
    source_id: str | None = None
    start: int | None = None
    end: int | None = None
    cited: Cited | None = None  # the parts of `ref`, if it has any


def supported(verdict: Outcome, reason: str, source: Source, provision: Provision, span: tuple[int, int]) -> Finding:
    cited = Cited.of(source, provision)
    return Finding(verdict, reason, str(cited), identify(source, provision), *span, cited)


def removed(reason: str) -> Finding:
    return Finding("removed", reason)


class Verdict(BaseModel):
    issue: str
    field: str
    reference: str | None  # None in prose
    type: ReferenceType | Particular
    text: str
    id: str | None  # what the model's words denote
    verdict: Outcome
    source_id: str | None  # what the judgment cites
    reason: str
    start: int | None
    end: int | None
    cited_by: Speaker | None = None
