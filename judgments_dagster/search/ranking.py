"""Ranks issues for a lawyer's question: PostgreSQL's Italian full-text search finds them, and BM25 orders them."""

import math
from itertools import combinations
from typing import Any, NamedTuple

from judgments_dagster.citations import find_citations
from judgments_dagster.documents.identity import Identity
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.issues import Issue
from judgments_dagster.network.nodes import SourceNode, node_of
from judgments_dagster.search.shares import SAMPLE
from judgments_dagster.search.words import facet, plain_words
from judgments_dagster.store import results
from judgments_dagster.store.database import Store
from judgments_dagster.store.filters import Filters
from judgments_dagster.text.folding import fold, unaccent

MAX_QUERY_CHARACTERS = 2000
_SCORED = 2400  # issues scored for one query, at most
_COMBINED_WORDS = 6
_SATURATION, _LENGTH_WEIGHT = 2.0, 0.75  # BM25's k1 and b
_RESCORED, _JUDGMENT_WEIGHT = 30, 0.5  # the best issues also count their judgment's text, at this weight
_USUAL_JUDGMENT, _PREFIX = 9000, 6  # characters

# `ts_filter` on `setweight` leaves only the query's words of a vector, so that few rows are unnested.
_RANKING = f"""
    with candidates as (select row, max(relies) as relies from (({{candidates}})) c group by row),
    best as (
        select s.extraction_id, s.judgment_id, s.issue, c.relies * :bonus + coalesce((
            select sum(
                (cast(:weights as float[]))[array_position(cast(:words as text[]), w.lexeme)] * cardinality(w.positions)
                / (cardinality(w.positions)
                   + {_SATURATION} * ({1 - _LENGTH_WEIGHT} + {_LENGTH_WEIGHT} * s.length / :length)))
            from unnest(ts_filter(setweight(s.words, 'A', cast(:words as text[])), array['a']::"char"[])) w
        ), 0) as score
        from candidates c join searchable_issues s on s.ctid = c.row order by score desc, 2, 3 limit :limit)
    select best.issue, best.score, {results.COLUMNS}, {results.BODY} as body
    from {results.TABLES} join best on best.extraction_id = e.id join extracted_text t on t.judgment_id = j.id
    order by score desc, j.name, best.issue"""


class Hit(NamedTuple):
    judgment: str  # its name
    issue: Issue
    score: float
    identity: Identity
    extractor: str
    metadata: dict[str, Any]  # the portal's


def search(store: Store, query: str, filters: Filters, limit: int, *, masked: bool) -> list[Hit]:
    """Best first. If the query cites sources that issues rely on, only those issues are ranked."""
    if len(query) > MAX_QUERY_CHARACTERS:
        raise JudgmentsError(f"The query is longer than the limit of {MAX_QUERY_CHARACTERS:,} characters")
    if limit < 1:
        raise JudgmentsError(f"The limit must be 1 or more, not {limit}")
    words = store.query(
        """select w.lexeme as word, coalesce(s.share, 0.5 / least(total.issues, :sample)) as share, total.issues,
            total.share as length
        from unnest(to_tsvector('italian', :words)) w left join word_shares s on s.word = w.lexeme, word_shares total
        where total.word = '' order by 2, 1 limit 40""",
        words=plain_words(query),
        sample=SAMPLE,
    )
    citations = [citation for citation in find_citations(query) if citation.id]
    nodes = [node for citation in citations if (node := node_of(citation))]
    rest = "".join(
        " " if any(c.start <= place < c.end for c in citations) else letter for place, letter in enumerate(query)
    )
    is_only_citations = bool(nodes) and len(plain_words(rest).split()) < 3
    parameters: dict[str, Any] = filters.parameters
    source = filters.restrict("searchable_issues", "s")
    candidates = [_relying_on(nodes, source, parameters)] if nodes else []
    if words and not is_only_citations:
        queries = _word_queries([(row.word, row.share * row.issues) for row in words], words[0].issues)
        choices = parameters["courts"], [filters.year] if filters.year else None
        facets = "".join(f" & ({' | '.join(map(facet, values))})" for values in choices if values)
        for place, (tsquery, most) in enumerate(queries):
            parameters[f"query{place}"] = f"({tsquery}){facets}"
            candidates.append(
                f"""select s.ctid as row, 0 as relies from {source} and s.words @@ cast(:query{place} as tsquery)
                limit {most}"""
            )
    if not candidates:
        return []
    weights = {row.word: math.log((1 + 1 / row.issues) / (row.share + 0.5 / row.issues)) for row in words}
    ranked = store.query(
        _RANKING.format(candidates=") union all (".join(candidates)),
        words=list(weights),
        weights=list(weights.values()),
        length=words[0].length if words else 1,
        bonus=_SATURATION * max(weights.values(), default=1),
        limit=max(limit, _RESCORED),
        **parameters,
    )
    scored = [(row.score + _JUDGMENT_WEIGHT * _judgment_score(row.body, weights), row) for row in ranked]
    hits = []
    for score, row in sorted(scored, key=lambda pair: -pair[0])[:limit]:
        stored = results.from_row(row, masked=masked)
        hits += [
            Hit(stored.name, issue, score, stored.identity, stored.extractor, stored.metadata)
            for issue in stored.issues
            if issue.id == row.issue
        ]
    return hits


def _judgment_score(body: str, weights: dict[str, float]) -> float:
    """BM25 of the judgment itself, which may use the lawyer's words where the issue does not."""
    folded = " " + unaccent(fold(body)).replace("'", " ").replace("\n", " ")
    damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(body) / _USUAL_JUDGMENT)
    counts = {word: folded.count(f" {word[:_PREFIX]}") for word in weights if len(word) > 2}
    return sum(weights[word] * count / (count + damping) for word, count in counts.items())


def _relying_on(nodes: list[SourceNode], source: str, parameters: dict[str, Any]) -> str:
    """An act cited without an article stands for all its articles."""
    parameters["sources"] = [node.source for node in nodes if node.source != node.work]
    parameters["works"] = [node.work for node in nodes if node.source == node.work]
    edges = "select extraction_id, issue from citation_edges where source = any(:sources) or work = any(:works)"
    return f"""select s.ctid as row, 1 as relies from {source} and (s.extraction_id, s.issue) in ({edges})
        limit {_SCORED // 2}"""


def _word_queries(words: list[tuple[str, float]], issues: int) -> list[tuple[str, int]]:
    """Queries, each with a limit, that between them find the issues worth scoring. `words` come rarest first.

    A small index is scored whole. In a large one, rare words are taken alone, and common ones only in company.
    """
    quoted = ["'" + word.replace("'", "''").replace("\\", "") + "'" for word, _ in words]
    if issues <= _SCORED:
        return [(" | ".join(quoted), _SCORED)]
    rare = 0
    while rare < len(words) and sum(count for _, count in words[: rare + 1]) <= _SCORED / 3:
        rare += 1
    common = quoted[rare : rare + _COMBINED_WORDS]
    queries = [" | ".join(quoted[:rare])] if rare else []
    # All of the common words, then ever fewer of the rarest of them.
    queries += [" & ".join(common[:count]) for count in range(len(common), 0, -1)]
    queries += [" & ".join(pair) for pair in combinations(common[1:4], 2)]
    share = (_SCORED * 2 // 3) // max(1, len(queries))
    return [(query, _SCORED // 2 if rare and not place else share) for place, query in enumerate(queries)]
