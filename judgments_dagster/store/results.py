"""Reads filtered issues back, for exports and pages."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import Row

from judgments_dagster.documents.identity import Identity
from judgments_dagster.documents.privacy import mask
from judgments_dagster.issues import Extraction
from judgments_dagster.store.database import Store
from judgments_dagster.store.filters import Filters
from judgments_dagster.store.scope import EVERYTHING, Scope

COLUMNS = """j.id, j.name, j.court, j.number, j.year, j.filed_on, cast(f.data -> 'extraction' as text) as extraction,
    m.subject, cast(m.value_eur as float) as value_eur, m.outcome as portal_outcome, m.link"""
TABLES = "judgments j join filtered_citations f on f.judgment_id = j.id left join portal_metadata m on m.name = j.name"


class StoredIssues(NamedTuple):
    id: int
    name: str
    identity: Identity
    extraction: Extraction
    metadata: dict[str, Any]


def stored_issues(
    store: Store, scope: Scope = EVERYTHING, filters: Filters | None = None, *, masked: bool
) -> Iterator[StoredIssues]:
    """Streams the judgments that pass the filters, each with the issues that do."""
    filters = filters or Filters()
    sql = f"select {COLUMNS} from {TABLES} where {scope.condition} and {filters.condition()} order by j.name"
    for row in store.stream(sql, **scope.parameters, **filters.parameters):
        stored = from_row(row, masked=masked)
        if filters.outcome:
            stored.extraction.issues = [
                issue for issue in stored.extraction.issues if issue.in_favour_of == filters.outcome
            ]
        if stored.extraction.issues or not filters.outcome:
            yield stored


def from_row(row: Row[Any], *, masked: bool) -> StoredIssues:
    extraction = Extraction.model_validate_json(row.extraction)
    if masked and mask(as_prose := row.extraction.replace("\\", " ")) != as_prose:
        extraction.issues = [issue.rewrite_prose(lambda _, prose: mask(prose)) for issue in extraction.issues]
    metadata = {name: getattr(row, name) for name in ("subject", "value_eur", "portal_outcome", "link")}
    return StoredIssues(row.id, row.name, Identity(row.court, row.number, row.year, row.filed_on), extraction, metadata)
