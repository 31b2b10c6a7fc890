"""Remembers the requests that went out in batch files, so that their results can be checked and accounted for."""

import json
from collections.abc import Sequence
from typing import Any

from judgments_dagster.provider.request import Request
from judgments_dagster.store.database import Row, Store


def note_exported(store: Store, requests: Sequence[Request[Any]]) -> None:
    rows = [
        {
            "request": r.key,
            "judgment_id": r.judgment_id,
            "stage": r.stage,
            "model": r.endpoint.model,
            "shape": r.shape.__name__,
            "characters": r.characters,
        }
        for r in requests
    ]
    store.query(
        """insert into batch_requests select *
        from jsonb_populate_recordset(null::batch_requests, cast(:rows as jsonb)) on conflict do nothing""",
        rows=json.dumps(rows),
    )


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
        """with results as (
            select * from jsonb_to_recordset(cast(:results as jsonb)) r(id uuid, request text, judgment_id bigint,
                stage text, model text,
                content text, error text, input_tokens int, cached_tokens int, output_tokens int, cost_usd float)
        ), counted as (
            insert into requests (id, run, request, judgment_id, stage, model, input_tokens, cached_tokens,
                output_tokens, cost_usd, error)
            select id, :run, request, judgment_id, stage, model, input_tokens, cached_tokens, output_tokens, cost_usd,
                error from results
            on conflict do nothing returning cost_usd
        ), total as (update spending set usd = usd + (select coalesce(sum(cost_usd), 0) from counted))
        insert into replies (request, model, content) select request, model, content from results
        where content is not null on conflict do nothing""",
        results=json.dumps(results),
        run=run_id,
    )
