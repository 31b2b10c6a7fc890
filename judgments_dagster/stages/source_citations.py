"""The stage `source_citations`."""

from judgments_dagster.citations import Citation, find_citations
from judgments_dagster.citations.records import from_records, to_records
from judgments_dagster.documents.identity import cited_name
from judgments_dagster.documents.speakers import attribute
from judgments_dagster.extraction.dossier import dossier_digest
from judgments_dagster.stages.extracted_text import ExtractedText, judgment_of
from judgments_dagster.stages.run import Run
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.rows import TEXT, Result, Table, Work


class SourceCitations(Stage):
    """What each judgment cites, with offsets, and the decisions that it reviews."""

    table = Table("source_citations", (ExtractedText.table,), reads=TEXT, children={"appeals": {}})
    group = "documents"
    contents = "A list of citations."
    sample = "jsonb_path_query_array(s.data, '$[*].source')"

    def compute(self, run: Run, work: Work) -> Result:
        judgment = judgment_of(work)
        citations = attribute(judgment, find_citations(judgment.text))
        reviewed = {name for c in citations if c.role == "appealed_decision" and (name := cited_name(c.source))}
        return Result(
            to_records(citations),
            {"citations": len(citations), "identified": sum(bool(citation.id) for citation in citations)},
            # The paid stages compare it, to tell whether the request that they would send has changed.
            columns={"dossier": dossier_digest(judgment, citations)},
            children={"appeals": [{"reviewed_name": name} for name in sorted(reviewed)]},
        )


def citations_of(work: Work) -> list[Citation]:
    return from_records(work.data["source_citations"])
