"""Reads filtered issues back, for exports and pages."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from judgments_dagster.documents.identity import Identity
from judgments_dagster.documents.judgment import Judgment
from judgments_dagster.documents.privacy import mask
from judgments_dagster.documents.sections import Sections
from judgments_dagster.issues import Extraction
from judgments_dagster.store.database import Row, Store
from judgments_dagster.store.filters import Filters
from judgments_dagster.store.scope import EVERYTHING, Scope
from judgments_dagster.verification import Verdict

COLUMNS = """j.id, j.name, j.court, j.number, j.year, j.filed_on, cast(f.data -> 'extraction' as text) as extraction,
    m.subject, cast(m.value_eur as float) as value_eur, m.outcome as portal_outcome, m.link"""
# The text of `extracted_text t` without its cover.
BODY = "substr(t.data #>> array['judgment', 'text'], cast(t.data #>> array['judgment', 'sections', '0'] as int) + 1)"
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


def from_row(row: Row, *, masked: bool) -> StoredIssues:
    extraction = Extraction.model_validate_json(row.extraction)
    if masked and mask(as_prose := row.extraction.replace("\\", " ")) != as_prose:
        extraction.issues = [issue.rewrite_prose(lambda _, prose: mask(prose)) for issue in extraction.issues]
    metadata = {name: getattr(row, name) for name in ("subject", "value_eur", "portal_outcome", "link")}
    return StoredIssues(row.id, row.name, Identity(row.court, row.number, row.year, row.filed_on), extraction, metadata)


class WholeJudgment(NamedTuple):
    stored: StoredIssues
    judgment: Judgment
    outcome: str
    verdicts: list[Verdict]
    against_ruling: bool


def stored_judgment(store: Store, name: str, *, masked: bool) -> WholeJudgment | None:
    sql = f"""select {COLUMNS}, t.data as text, f.data -> 'verdicts' as verdicts, f.figures
        from {TABLES} join extracted_text t on t.judgment_id = j.id where j.name = :name"""
    for row in store.query(sql, name=name):
        hide = mask if masked else str
        text = row.text["judgment"]
        judgment = Judgment(hide(text["text"]), text["page_starts"], Sections(*text["sections"]))
        verdicts = [Verdict(**verdict | {"text": hide(verdict["text"])}) for verdict in row.verdicts]
        return WholeJudgment(
            from_row(row, masked=masked), judgment, row.text["outcome"], verdicts, bool(row.figures["against_ruling"])
        )
    return None


def pdf_files(store: Store, name: str) -> list[tuple[str, str]]:
    """The paths at which the judgment's PDF was seen, the likeliest first, each with the hash that it had."""
    sql = """select f.path, f.file_hash from judgments j join files f on f.judgment_id = j.id
        join raw_pdfs r on r.judgment_id = j.id
        where j.name = :name and r.data -> 'is_pdf' = 'true' order by f.path <> j.path, f.path"""
    return [(row.path, row.file_hash) for row in store.query(sql, name=name)]


def sample_names(store: Store, size: int, seed: int) -> list[str]:
    sql = """select j.name from judgments j join filtered_citations f on f.judgment_id = j.id
        order by md5(:seed || j.name) limit :size"""
    return [row.name for row in store.query(sql, seed=f"{seed}:", size=size)]
