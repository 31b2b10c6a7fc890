"""What each stage keeps in the `data` of its rows."""

from pydantic import BaseModel, TypeAdapter

from judgments_dagster.citations import Citation
from judgments_dagster.documents.judgment import Judgment
from judgments_dagster.documents.sides import Side
from judgments_dagster.issues import Extraction
from judgments_dagster.verification import Verdict


class StoredText(BaseModel):
    judgment: Judgment
    outcome: Side


class Filtered(BaseModel):
    extraction: Extraction
    verdicts: list[Verdict]


CITATIONS = TypeAdapter(list[Citation])
