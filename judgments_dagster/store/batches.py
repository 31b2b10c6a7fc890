"""Remembers the requests that went out in batch files, so that their results can be checked and accounted for."""

from collections.abc import Sequence
from typing import Any

from judgments_dagster.provider.request import Request
from judgments_dagster.store.database import Row, Store
from judgments_dagster.store.ledger import SETTLED
from judgments_dagster.store.rows import as_json, insert


def note_exported(store: Store, requests: Sequence[Request[Any]]) -> None:
    rows = [{**r.origin._asdict(), "shape": r.shape.__name__, "characters": r.characters} for r in requests]
    with store.engine.begin() as connection:
        insert(connection, "batch_requests", rows, replacing="request, judgment_id")


def exported(store: Store, keys: list[str]) -> dict[str, Row]:
    return {
        row.request: row for row in store.query("select * from batch_requests where request = any(:keys)", keys=keys)
    }


def times_cut_short(store: Store, request: Request[Any], cause: str) -> int:
    sql = "select count(*) from requests where judgment_id = :id and request = :key and error = :cause"
    return int(store.query(sql, id=request.judgment_id, key=request.key, cause=cause)[0][0])


def save_results(store: Store, run_id: str, results: list[dict[str, Any]]) -> None:
    """A line's `id` is a digest of the line, so importing a file twice counts its cost once."""
    store.query(
        f"""with settled as (select * from {SETTLED}), counted as (
            insert into requests (id, run, request, judgment_id, stage, model, input_tokens, cached_tokens,
                output_tokens, cost_usd, error)
            select id, :run, request, judgment_id, stage, model, input_tokens, cached_tokens, output_tokens, cost_usd,
                error from settled
            on conflict do nothing returning cost_usd
        ), total as (update spending set usd = usd + (select coalesce(sum(cost_usd), 0) from counted))
        insert into replies (request, judgment_id, document_id, model, turn, prompts, menu, content)
        select b.request, b.judgment_id, b.document_id, b.model, b.turn, b.prompts, b.menu, settled.content
        from settled join batch_requests b using (request) where content is not null on conflict do nothing""",
        rows=as_json(results),
        run=run_id,
    )
