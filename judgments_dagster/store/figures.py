"""Counts what the store holds: for a partition's page, for a run's summary and for `status`."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from judgments_dagster.store.database import Row, Store
from judgments_dagster.store.scope import Scope

Figures = dict[str, float]
_SPENDING = """count(*) as requests, coalesce(sum(input_tokens), 0) as input_tokens,
    coalesce(sum(cached_tokens), 0) as cached_tokens,
    coalesce(sum(output_tokens), 0) as output_tokens, coalesce(sum(cost_usd), 0) as cost_usd"""


def _shown_rows(store: Store, stage: str) -> str:
    """SQL for one row a judgment: of the extraction that is shown."""
    sql = "select from pg_attribute where attrelid = to_regclass(:stage) and attname = 'extraction_id'"
    if not store.query(sql, stage=stage):
        return stage
    return f"""(select own.* from {stage} own join extractions e on e.id = own.extraction_id where e.is_current)"""


def by_partition(store: Store, stage: str, scope: Scope, paid_at: Sequence[str] = ()) -> dict[str, Figures]:
    figures: dict[str, Figures] = defaultdict(lambda: {"judgments": 0, "failures": 0})
    queries = [
        f"""select j.partition, f.key, sum(cast(f.value as bigint)) from judgments j
        join {_shown_rows(store, stage)} s on s.judgment_id = j.id,
        jsonb_each(s.figures || '{{"judgments": 1}}') f where {scope.condition} group by 1, 2""",
        f"""select j.partition, 'failures', count(*) from judgments j join failures f on f.judgment_id = j.id
        where f.stage = :stage and {scope.condition} group by 1""",
    ]
    for sql in queries:
        for partition, name, total in store.query(sql, stage=stage, **scope.parameters):
            figures[partition][name] = int(total)
    if paid_at:
        sql = f"""select j.partition, {_SPENDING} from judgments j join requests r on r.judgment_id = j.id
            where r.stage = any(:stages) and {scope.condition} group by 1"""
        for partition in figures.values():
            partition |= {"input_tokens": 0, "output_tokens": 0, "cost_usd": 0.0}
        for row in store.query(sql, stages=list(paid_at), **scope.parameters):
            figures[row.partition] |= {name: value for name, value in row._asdict().items() if name != "partition"}
            figures[row.partition]["cost_usd"] = round(row.cost_usd, 6)
    return dict(figures)


def total(figures: dict[str, Figures]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for partition in figures.values():
        sums.update(partition)
    return sums


def samples(store: Store, stage: str, partitions: list[str], sample: str) -> dict[str, tuple[str, str]]:
    """The name of one judgment in each partition, and the start of what the SQL `sample` picks from its row `s`."""
    sql = f"""select p.partition, s.name, coalesce(left(s.sample, 700), '') as sample
        from unnest(cast(:partitions as text[])) p(partition), lateral (
            select j.name, cast({sample} as text) as sample
            from judgments j join {stage} s on s.judgment_id = j.id where j.partition = p.partition limit 1) s"""
    return {row.partition: (row.name, row.sample) for row in store.query(sql, partitions=partitions)}


def usual_share_removed(store: Store) -> float:
    sql = """select sum((figures ->> 'removed')::float) /
        nullif(sum((figures ->> 'removed')::int + (figures ->> 'kept')::int
        + (figures ->> 'repaired')::int), 0) from (select figures from filtered_citations limit 20000) sample"""
    return float(store.query(sql)[0][0] or 0)


def done_and_failed(store: Store, stage: str) -> tuple[int, int]:
    sql = f"""select (select count(distinct judgment_id) from {stage}),
        (select count(*) from failures where stage = :stage)"""
    done, failed = store.query(sql, stage=stage)[0]
    return done, failed


def extractors(store: Store, scope: Scope) -> Sequence[Row]:
    """How many judgments have each extractor's issues, how many show them, and how many of those have changed since."""
    sql = f"""select e.extractor, count(*) as judgments, count(*) filter (where e.is_current) as current,
            count(*) filter (where e.is_current and not d.is_current) as stale
        from judgments j join corrected_texts c on c.judgment_id = j.id join extractions e on e.id = c.extraction_id
        join documents d on d.id = e.document_id where {scope.condition} group by 1 order by 1"""
    return store.query(sql, **scope.parameters)


def analyze_grown_tables(store: Store) -> None:
    """The next stage's plan needs to know that tables have grown, and autovacuum takes a minute to notice."""
    # Only the columns that queries join and filter on: sampling texts and JSON takes seconds.
    grown = store.query(
        """select format('%I (%s)', c.relname, string_agg(quote_ident(a.attname), ', '))
        from pg_class c join pg_attribute a on a.attrelid = c.oid
        where c.relnamespace = cast(current_schema as regnamespace) and c.relkind = 'r' and a.attnum > 0
            and not a.attisdropped and a.attname not in ('text', 'content', 'data', 'verdicts', 'menu', 'words')
            and pg_relation_size(c.oid) > 8192 * (1.2 * c.relpages + 1)
        group by c.relname"""
    )
    if grown:
        store.query(f"analyze (skip_locked) {', '.join(row[0] for row in grown)}")


def spending(store: Store, run_id: str | None = None) -> dict[str, Any]:
    return store.query(f"select {_SPENDING} from requests" + (" where run = :run" if run_id else ""), run=run_id)[
        0
    ]._asdict()


def failures(store: Store, limit: int | None, stage: str | None = None, scope: Scope | None = None) -> Sequence[Row]:
    sql = f"""select f.stage, f.subject, f.cause from failures f left join judgments j on j.id = f.judgment_id
        where f.stage = coalesce(:stage, f.stage) and (j.id is null or {scope.condition if scope else "true"})
        order by 1, 2 limit :limit"""
    return store.query(sql, stage=stage, limit=limit, **(scope.parameters if scope else {}))


def conflicts(store: Store, scope: Scope, limit: int | None) -> Sequence[Row]:
    sql = f"""select f.path, f.conflict as claims, j.name as stored_as from files f
        join judgments j on j.id = f.judgment_id
        where f.conflict is not null and {scope.condition} order by f.path limit :limit"""
    return store.query(sql, limit=limit, **scope.parameters)


def against_ruling(store: Store, scope: Scope, limit: int | None) -> list[str]:
    sql = f"""select j.name from judgments j join filtered_citations f on f.judgment_id = j.id
        join extractions e on e.id = f.extraction_id and e.is_current
        where f.figures ->> 'against_ruling' = '1' and {scope.condition} order by 1 limit :limit"""
    return [row.name for row in store.query(sql, limit=limit, **scope.parameters)]
