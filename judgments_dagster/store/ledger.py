"""The record of requests and replies: nothing is paid for twice, and runs that go on at once share one cap."""

import json
from collections.abc import Sequence

from judgments_dagster.provider.accounts import Attempt, Grant, Settlement
from judgments_dagster.store.database import Store, run

_IN_FLIGHT = "backend is not null and backend in (select pid from pg_stat_get_activity(null))"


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
            # Serial cases in another process may have made the same request.
            elsewhere = run(
                self.connection,
                f"""select request, 'wait' as state from requests where request = any(:keys) and {_IN_FLIGHT}
                union all select request, 'answered' from replies where request = any(:keys)""",
                keys=[attempt.request for attempt in attempts],
            )
            grants: dict[str, Grant] = {row.request: row.state for row in elsewhere}
            granted = []
            for attempt in attempts:
                if attempt.request not in grants and (
                    not attempt.most_usd or spent + attempt.most_usd <= self.budget_usd
                ):
                    spent += attempt.most_usd
                    granted.append(attempt)
                    grants[attempt.request] = "granted"
            run(
                self.connection,
                """with total as (update spending set usd = :spent)
                insert into requests (id, run, request, judgment_id, stage, model, backend, cost_usd)
                select id, :run, request, judgment_id, stage, model, pg_backend_pid(), most_usd
                from jsonb_to_recordset(cast(:rows as jsonb))
                    r(id uuid, request text, judgment_id bigint, stage text, model text, most_usd float)""",
                spent=spent,
                run=self.run_id,
                rows=json.dumps([attempt._asdict() for attempt in granted]),
            )
            # A request in flight mostly costs less than was set aside for it, so the cap may not be reached yet.
            may_free_money = len(grants) < len(attempts) and run(
                self.connection, f"select 1 from requests where {_IN_FLIGHT} limit 1"
            )
        return [grants.get(attempt.request, "wait" if may_free_money else "refused") for attempt in attempts]

    def settle(self, settlements: Sequence[Settlement]) -> list[None]:
        rows = [
            {**s.attempt._asdict(), **s.usage._asdict(), "content": s.content, "error": s.error} for s in settlements
        ]
        with self.connection.begin():
            run(
                self.connection,
                """with settled as (
                    select * from jsonb_to_recordset(cast(:rows as jsonb)) r(id uuid, model text, request text,
                        content text, error text,
                        input_tokens int, cached_tokens int, output_tokens int, cost_usd float)
                ), total as (update spending set usd = usd + :difference
                ), kept as (
                    insert into replies (request, model, content) select request, model, content from settled
                    where content is not null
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
