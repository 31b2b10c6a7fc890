"""The stages in order, each with what its rows are computed from."""

from judgments_dagster.provider.endpoint import Endpoint
from judgments_dagster.stages import versions
from judgments_dagster.store.admission import RAW_PDFS
from judgments_dagster.store.rows import Table

_JUDGMENT = ("extracted_text", "source_citations")


def stage_tables(endpoint: Endpoint | None) -> dict[str, Table]:
    listed = (versions.listed_by(endpoint),) if endpoint else (versions.RULES,)
    detailed = (versions.detailed_by(endpoint),) if endpoint else ()
    corrected = (versions.corrected_by(endpoint),) if endpoint else ()
    search_columns = """r.judgment_id, r.issue, r.in_favour_of, r.length,
        to_tsvector('italian', j ->> 'prose') || cast(j ->> 'facets' as tsvector)"""
    tables = [
        RAW_PDFS,
        Table("extracted_text", ("raw_pdfs",), versions=(versions.TEXT,)),
        Table("source_citations", ("extracted_text",), versions=(versions.CITATIONS,)),
        # It follows the raw pages, not the text, so that a better cleaning or parser costs nothing until a refresh.
        Table("issue_lists", ("raw_pdfs",), _JUDGMENT, listed),
        Table("issue_details", ("issue_lists",), _JUDGMENT, (versions.COPIED, *detailed)),
        Table("corrected_texts", ("issue_details",), versions=(versions.FORM_CHECKED, *corrected)),
        Table(
            "filtered_citations",
            (*_JUDGMENT, "corrected_texts"),
            versions=(versions.FILTER,),
            compares=True,
            children={"principle_claims": "r.*"},
        ),
        Table(
            "search_index",
            ("filtered_citations",),
            versions=(versions.DERIVED,),
            children={"searchable_issues": search_columns},
        ),
        Table(
            "citation_network",
            ("filtered_citations", "source_citations"),
            versions=(versions.DERIVED,),
            children={"citation_edges": "r.*", "appeals": "r.*"},
        ),
    ]
    return {table.name: table for table in tables}


STAGES = tuple(stage_tables(None))
JOB_STAGES = {"process_files": STAGES, "refilter": STAGES[STAGES.index("filtered_citations") :]}
UP_TO_THE_FILTER = STAGES[: STAGES.index("filtered_citations")]
OP_PREFIX = "update_"
SELECTION_TAG = "judgments/selection"  # on a run that is about some files rather than some partitions
PAID_STAGES = ("issue_lists", "issue_details", "corrected_texts")
