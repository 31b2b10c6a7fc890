"""The stages that put filtered issues to work: the search index and the citation network."""

import json
from typing import Any

from judgments_dagster.documents.identity import cited_name
from judgments_dagster.documents.privacy import mask
from judgments_dagster.network.nodes import source_node
from judgments_dagster.search.ranking import facet, plain_words
from judgments_dagster.stages import versions
from judgments_dagster.stages.contents import Filtered
from judgments_dagster.stages.free import citations_of
from judgments_dagster.store.rows import Result, Work


def index_issues(work: Work) -> Result:
    rows = []
    facets = " ".join(facet(value) for value in (work.identity.court, work.identity.year) if value)
    for issue in Filtered.model_validate_json(work.data["filtered_citations"]).extraction.issues:
        # The question stands twice, since it is what a lawyer's own question resembles most.
        fields = [issue.title, issue.text, issue.text, issue.outcome, issue.summary, *issue.facts, issue.reasoning]
        words = plain_words(mask(" ".join([*fields, *(f"{r.ref} {r.reason}" for r in issue.references)])))
        rows.append(
            {
                "issue": issue.id,
                "in_favour_of": issue.in_favour_of,
                "length": words.count(" ") + 1,
                "prose": words,
                "facets": facets,
            }
        )
    return Result(
        versions.DERIVED,
        json.dumps({"words": [row["length"] for row in rows]}),
        {"issues": len(rows)},
        {"searchable_issues": rows},
    )


def link_citations(work: Work) -> Result:
    edges: dict[tuple[str, str], dict[str, Any]] = {}
    for issue in Filtered.model_validate_json(work.data["filtered_citations"]).extraction.issues:
        for reference in issue.references:
            node = source_node(reference.ref, reference.type, work.name)
            edge = {
                "issue": issue.id,
                "in_favour_of": issue.in_favour_of,
                "year": work.identity.year,
                "type": reference.type,
            }
            edges.setdefault(
                (issue.id, node.source),
                edge | node._asdict() | {"reference": reference.id, "reason": mask(reference.reason)},
            )
    reviewed = {name for c in citations_of(work) if c.role == "appealed_decision" and (name := cited_name(c.source))}
    children = {
        "citation_edges": list(edges.values()),
        "appeals": [{"reviewed_name": name} for name in sorted(reviewed)],
    }
    return Result(
        versions.DERIVED,
        json.dumps({"reviews": sorted(reviewed)}),
        {"edges": len(edges), "appeals": len(reviewed)},
        children,
    )
