"""The stage `citation_network`."""

from judgments_dagster.network.nodes import relied_on
from judgments_dagster.stages.extracted_text import ExtractedText
from judgments_dagster.stages.filtered_citations import FilteredCitations, filtered_issues_of
from judgments_dagster.stages.run import Run
from judgments_dagster.stages.search_index import ISSUES_AND_MASKER
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.maskers import masker_of
from judgments_dagster.store.rows import Result, Table, Work


class CitationNetwork(Stage):
    """Edges from issues to the sources that the court relies on, in `citation_edges`."""

    table = Table(
        "citation_network",
        (ExtractedText.table, FilteredCitations.table),
        key="extraction_id",
        reads=ISSUES_AND_MASKER,
        children={"citation_edges": {}},
    )
    group = "uses"
    contents = "Nothing: the edges are rows of their own."
    sample = "(select jsonb_agg(label) from citation_edges where extraction_id = s.extraction_id)"

    def compute(self, run: Run, work: Work) -> Result:
        masker = masker_of(work.data["masker"])
        edges = [
            {"issue": issue.id, "in_favour_of": issue.in_favour_of, "type": reference.type, "reference": reference.id}
            | {"source": node.source, "label": node.label, "cited_name": node.cited_name}
            for issue in filtered_issues_of(work)
            for reference, node in relied_on(issue, work.name, masker)
        ]
        return Result({}, {"edges": len(edges)}, children={"citation_edges": edges})
