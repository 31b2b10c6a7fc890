"""Remembers the requests that went out in batch files: they are not asked again, and they count against the cap."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NamedTuple

from judgments_dagster.provider.request import Request
from judgments_dagster.store.database import Row, Store, run
from judgments_dagster.store.ledger import SETTLED, recount_out
from judgments_dagster.store.rows import as_json, insert

IS_OUT = "j.id in (select judgment_id from requests_out)"  # SQL on `judgments j`


class Out(NamedTuple):
    requests: int
    judgments: int
    most_usd: float
    since: datetime | None

    def __str__(self) -> str:
        return (
            f"{self.requests:,} requests for {self.judgments:,} judgments are out in batch files, the oldest since "
            f"{self.since:%Y-%m-%d}, and are not asked again for 7 days. Import their results, or give them up with "
            "`judgments batch cancel`."
        )


def requests_out(store: Store) -> Out:
    sql = """select count(distinct request), count(distinct judgment_id), coalesce(sum(most_usd), 0), min(exported_at)
        from requests_out"""
    return Out(*store.query(sql)[0])


def cancel_requests(store: Store) -> int:
    """Their results can still be imported."""
    sql = """with closed as (update batch_requests set state = 'closed' where state = 'out' returning request)
        select count(distinct request) from closed"""
    count = int(store.query(sql)[0][0])
    recount_out(store)
    return count


@contextmanager
def taken_out(
    store: Store, priced: Sequence[tuple[Request[Any], float]], budget_usd: float
) -> Iterator[tuple[list[Request[Any]], int]]:
    """The requests to write, and how many the cap has no room for. They count as out if the block ends well."""
    with store.engine.begin() as connection:
        sql = "select usd + out_usd + (select coalesce(sum(reserved_usd), 0) from requests where holder is not null)"
        left = budget_usd - run(connection, f"{sql} from spending for update")[0][0]
        keys = [request.key for request, _ in priced]
        # Another export may have them, and serial judgments share theirs.
        out = {row[0] for row in run(connection, "select request from requests_out where request = any(:k)", k=keys)}
        granted, rows, refused = [], [], 0
        for request, most_usd in priced:
            if request.key in out:
                continue
            if refused or most_usd > max(left, 0):
                refused += 1
                continue
            left -= most_usd
            out.add(request.key)
            granted.append(request)
            described = {"shape": request.shape.__name__, "characters": request.characters, "most_usd": most_usd}
            rows.append({**request.origin._asdict(), **described, "state": "out"})
        insert(connection, "batch_requests", rows, replacing="request, judgment_id", computed={"exported_at": "now()"})
        run(connection, "update spending set out_usd = out_usd + :more", more=sum(row["most_usd"] for row in rows))
        yield granted, refused


def exported(store: Store, keys: list[str]) -> dict[str, Row]:
    return {
        row.request: row for row in store.query("select * from batch_requests where request = any(:keys)", keys=keys)
    }


def times_cut_short(store: Store, requests: Sequence[Request[Any]], cause: str) -> dict[str, int]:
    sql = "select request, count(*) from requests where judgment_id = any(:ids) and error = :cause group by 1"
    return {row[0]: row[1] for row in store.query(sql, ids=[request.judgment_id for request in requests], cause=cause)}


def save_results(store: Store, run_id: str, results: list[dict[str, Any]]) -> None:
    """A line's `id` is a digest of the line, so importing a file twice counts it once."""
    store.query(
        f"""with settled as (select * from {SETTLED}), counted as (
            insert into requests (id, run, request, judgment_id, stage, model, input_tokens, cached_tokens,
                output_tokens, cost_usd, is_estimate, error)
            select id, :run, request, judgment_id, stage, model, input_tokens, cached_tokens, output_tokens, cost_usd,
                is_estimate, error from settled
            on conflict do nothing returning request, cost_usd, error
        ), total as (update spending set usd = usd + (select coalesce(sum(cost_usd), 0) from counted)
        ), back as (
            update batch_requests b set state = case when is_answered then 'answered' else 'closed' end
            from (select request, bool_or(error is null) as is_answered from counted group by 1) c
            where c.request = b.request and (is_answered or b.state = 'out')
        )
        insert into replies (request, judgment_id, document_id, model, turn, prompts, menu, content)
        select b.request, b.judgment_id, b.document_id, b.model, b.turn, b.prompts, b.menu, settled.content
        from settled join batch_requests b using (request) where content is not null on conflict do nothing""",
        rows=as_json(results),
        run=run_id,
    )
