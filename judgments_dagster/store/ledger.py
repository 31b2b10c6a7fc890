"""The record of requests and replies: nothing is paid for twice, and runs that go on at once share one cap."""

import json
from collections.abc import Sequence

from judgments_dagster.extraction.accounts import Attempt, Grant, Settlement
from judgments_dagster.store.database import Store, run


class Ledger:
    """Each method takes many requests, since one commit costs about as much for a hundred as for one."""

    def __init__(self, store: Store, run_id: str, budget_usd: float) -> None:
        self.run_id, self.budget_usd = run_id, budget_usd
        # One connection throughout, whose process id marks this run's requests as in flight.
        self.connection = store.engine.connect()

    def close(self) -> None:
        self.connection.invalidate()
        self.connection.close()

    def replies(self, requests: Sequence[str]) -> list[str | None]:
        with self.connection.begin():
            rows = run(
                self.connection, "select request, content from replies where request = any(:keys)", keys=list(requests)
            )
        found = {row.request: row.content for row in rows}
        return [found.get(request) for request in requests]

    def reserve(self, attempts: Sequence[Attempt]) -> list[Grant]:
        with self.connection.begin():
            run(self.connection, "set local synchronous_commit = off")
            spent = run(self.connection, "select usd from spending for update")[0].usd
            granted = []
            for attempt in attempts:
                if not attempt.most_usd or spent + attempt.most_usd <= self.budget_usd:
                    spent += attempt.most_usd
                    granted.append(attempt)
            run(
                self.connection,
                """with total as (update spending set usd = :spent)
                insert into requests (id, run, judgment_id, stage, model, backend, cost_usd)
                select id, :run, judgment_id, stage, model, pg_backend_pid(), most_usd
                from jsonb_to_recordset(cast(:rows as jsonb)) r(id uuid, judgment_id bigint, stage text, model text, most_usd float)""",
                spent=spent,
                run=self.run_id,
                rows=json.dumps([attempt._asdict() for attempt in granted]),
            )
            if len(granted) == len(attempts):
                return ["granted"] * len(attempts)
            # A request in flight mostly costs less than was set aside for it.
            busy = run(
                self.connection, "select 1 from requests where backend in (select pid from pg_stat_activity) limit 1"
            )
        return ["granted" if attempt in granted else "wait" if busy else "refused" for attempt in attempts]

    def settle(self, settlements: Sequence[Settlement]) -> list[None]:
        rows = [{**s._asdict(), **s.usage._asdict(), "id": s.attempt.id, "model": s.attempt.model} for s in settlements]
        with self.connection.begin():
            run(
                self.connection,
                """with settled as (
                    select * from jsonb_to_recordset(cast(:rows as jsonb)) r(id uuid, model text, request text, content text, error text,
                        input_tokens int, cached_tokens int, output_tokens int, cost_usd float)
                ), total as (update spending set usd = usd + :difference
                ), kept as (
                    insert into replies (request, model, content) select request, model, content from settled where content is not null
                    on conflict do nothing
                )
                update requests set (backend, input_tokens, cached_tokens, output_tokens, cost_usd, error)
                    = (null, s.input_tokens, s.cached_tokens, s.output_tokens, s.cost_usd, s.error)
                from settled s where s.id = requests.id and requests.id = any(cast(:ids as uuid[]))""",
                rows=json.dumps(rows),
                ids=[row["id"] for row in rows],
                difference=sum(s.usage.cost_usd - s.attempt.most_usd for s in settlements),
            )
        return [None] * len(settlements)
