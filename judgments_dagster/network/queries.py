"""Queries on the citation network. Every count is of issues."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judgments_dagster.citations import find_citations
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.network.nodes import node_of
from judgments_dagster.store.database import Row, Store
from judgments_dagster.store.filters import Filters

Rows = Sequence[Row]
OUTCOMES = """count(*) as issues, count(*) filter (where e.in_favour_of = 'taxpayer') as taxpayer_won,
    count(*) filter (where e.in_favour_of = 'tax_authority') as tax_authority_won"""
_LABEL = "(select label from citation_edges where source = counted.source limit 1) as label"


class SourceUse(NamedTuple):
    source: str
    label: str
    type: str
    cited_name: str | None  # the name that it has, or would have, as a judgment of the corpus
    by_year: Rows
    cited_with: Rows


def _edges(filters: Filters) -> str:
    return filters.restrict("citation_edges", "e")


def source_use(store: Store, written: str, filters: Filters, limit: int) -> SourceUse:
    source, label, type_, cited_name = _find_source(store, written, Filters(extractor=filters.extractor))
    by_year, together = _use_by_year(store, source, filters), _cited_with(store, source, filters, limit)
    return SourceUse(source, label, type_, cited_name, by_year, together)


def _find_source(store: Store, written: str, filters: Filters) -> Row:
    """The source that an identifier, a citation in any spelling or a principle's name stands for."""
    cited = [node.source for citation in find_citations(written) if (node := node_of(citation))]
    for source in (written, f"principle:{written.strip().lower()}", f"principle:{written.strip()}", *cited[:1]):
        sql = f"select source, label, type, cited_name from {_edges(filters)} and source = :source limit 1"
        if found := store.query(sql, source=source, **filters.parameters):
            return found[0]
    raise JudgmentsError(f"No issue relies on {written}")


def most_cited(store: Store, filters: Filters, limit: int) -> Rows:
    counted = f"select e.source, {OUTCOMES} from {_edges(filters)} group by 1 order by 2 desc, 1 limit :limit"
    return store.query(
        f"select {_LABEL}, counted.* from ({counted}) counted order by issues desc, source",
        limit=limit,
        **filters.parameters,
    )


def _use_by_year(store: Store, source: str, filters: Filters) -> Rows:
    return store.query(
        f"select e.year, {OUTCOMES} from {_edges(filters)} and e.source = :source group by 1 order by 1",
        source=source,
        **filters.parameters,
    )


def _cited_with(store: Store, source: str, filters: Filters, limit: int) -> Rows:
    counted = f"""select other.source, count(*) as issues from citation_edges other
        join (select e.extraction_id, e.issue from {_edges(filters)} and e.source = :source) own
        using (extraction_id, issue)
        where other.source <> :source group by 1 order by 2 desc, 1 limit :limit"""
    return store.query(
        f"select {_LABEL}, counted.* from ({counted}) counted order by issues desc, source",
        source=source,
        limit=limit,
        **filters.parameters,
    )


def most_cited_together(store: Store, filters: Filters, limit: int) -> Rows:
    counted = f"""select own.source, other.source as other_source, count(*) as issues from citation_edges other
        join (select e.extraction_id, e.issue, e.source from {_edges(filters)}) own using (extraction_id, issue)
        where own.source < other.source group by 1, 2 order by 3 desc, 1, 2 limit :limit"""
    other_label = "(select label from citation_edges where source = counted.other_source limit 1) as other_label"
    return store.query(
        f"""select {_LABEL}, {other_label}, counted.* from ({counted}) counted
        order by issues desc, source, other_source""",
        limit=limit,
        **filters.parameters,
    )


def relying_issues(store: Store, source: str, limit: int, offset: int) -> Rows:
    return store.query(
        """select j.name as judgment, j.court, j.number, j.year, j.filed_on, e.issue, e.in_favour_of, e.reason,
            (select data ->> 'text' from filtered_issues i where (i.extraction_id, i.key) = (e.extraction_id, e.issue))
            as text from (select * from reasoned_edges where source = :source and is_current
            order by year desc nulls last, judgment_id, issue
            limit :limit offset :offset) e
        join judgments j on j.id = e.judgment_id order by e.year desc nulls last, e.judgment_id, e.issue""",
        source=source,
        limit=limit,
        offset=offset,
    )


def related_judgments(store: Store, name: str) -> Rows:
    """The decisions of the corpus that this one reviews, is reviewed by or is cited by."""
    return store.query(
        """select 'reviews' as relation, reviewed as judgment from appeal_links where appeal = :name and in_corpus
        union select 'reviewed by', appeal from appeal_links where reviewed = :name
        union (select 'cited by', j.name from citation_edges e join judgments j on j.id = e.judgment_id
        where e.cited_name = :name and e.is_current limit 50)
        order by 1, 2""",
        name=name,
    )


def graph_sources(store: Store, filters: Filters) -> Iterator[Row]:
    sql = f"""select e.source, min(e.label) as label, min(e.type) as type, count(*) as issues,
        (select name from judgments where name = min(e.cited_name)) as cited_judgment from {_edges(filters)}
        group by 1 order by 1"""
    return store.stream(sql, **filters.parameters)


def graph_edges(store: Store, filters: Filters) -> Iterator[Row]:
    sql = f"""select j.name, e.issue, e.source, e.reason from reasoned_edges e
        join judgments j on j.id = e.judgment_id where {filters.condition("e")} order by 1, 2, 3"""
    return store.stream(sql, **filters.parameters)


def graph_appeals(store: Store) -> Iterator[Row]:
    return store.stream("select appeal, reviewed from appeal_links where in_corpus order by 1, 2")
