"""The stage `citation_network`."""

from judgments_dagster.network.nodes import source_node
from judgments_dagster.stages.filtered_citations import FilteredCitations, filtered_issues_of
from judgments_dagster.stages.run import Run
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.rows import FILTERED_ISSUES, IS_CURRENT, Record, Result, Table, Work


class CitationNetwork(Stage):
    """Edges from issues to the sources that they rely on, in `citation_edges`."""

    table = Table(
        "citation_network",
        (FilteredCitations.table,),
        key="extraction_id",
        reads=FILTERED_ISSUES,
        children={"citation_edges": IS_CURRENT},
    )
    group = "uses"
    contents = "Nothing: the edges are rows of their own."
    sample = "(select jsonb_agg(label) from citation_edges where extraction_id = s.extraction_id)"

    def compute(self, run: Run, work: Work) -> Result:
        edges: dict[tuple[str, str], Record] = {}
        for issue in filtered_issues_of(work):
            for reference in issue.references:
                node = source_node(reference, work.name)
                edge = {"issue": issue.id, "in_favour_of": issue.in_favour_of, "year": work.identity.year}
                edge |= {"type": reference.type, "reference": reference.id, **node._asdict()}
                edges.setdefault((issue.id, node.source), edge)
        return Result({}, {"edges": len(edges)}, children={"citation_edges": list(edges.values())})
