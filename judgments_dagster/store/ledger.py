"""The record of requests and replies: nothing is paid for twice, and runs that go on at once share one cap."""

from collections.abc import Sequence

from judgments_dagster.provider.accounts import Attempt, Grant, Origin, Settlement, StoredReply
from judgments_dagster.store.database import Store, run
from judgments_dagster.store.rows import as_json

_IN_FLIGHT = "backend is not null and backend in (select pid from pg_stat_get_activity(null))"
# Attempts that have ended, from the JSON `rows`.
SETTLED = """jsonb_to_recordset(cast(:rows as jsonb)) r(id uuid, request text, judgment_id bigint, document_id bigint,
    stage text, model text, turn text, prompts text, menu jsonb, content text, error text,
    input_tokens int, cached_tokens int, output_tokens int, cost_usd float)"""


class Ledger:
    """Each method takes many requests, since one commit costs about as much for a hundred as for one."""

    def __init__(self, store: Store, run_id: str, budget_usd: float) -> None:
        self.run_id, self.budget_usd = run_id, budget_usd
        # One connection throughout, whose process id marks this run's requests as in flight.
        self.connection = store.engine.connect()

    def close(self) -> None:
        self.connection.invalidate()
        self.connection.close()

    def replies(self, origins: Sequence[Origin]) -> list[StoredReply | None]:
        """The reply to each request. Failing that, one that was paid for under earlier prompts and never used."""
        asked = [origin._asdict() | {"place": place, "menu": None} for place, origin in enumerate(origins)]
        with self.connection.begin():
            rows = run(
                self.connection,
                """with found as (
                    select a.place, a.judgment_id as asker, a.document_id as asked_of, r.*
                    from jsonb_to_recordset(cast(:asked as jsonb))
                        a(place int, request text, judgment_id bigint, document_id bigint, model text, turn text),
                    lateral (
                        (select * from replies where request = a.request order by judgment_id <> a.judgment_id limit 1)
                        union all
                        select * from replies r
                        where (r.judgment_id, r.document_id, r.model, r.turn)
                            = (a.judgment_id, a.document_id, a.model, a.turn)
                        and not exists (
                            select from extractions e
                            where e.judgment_id = r.judgment_id and r.request = any(e.replies))
                        limit 1) r
                ), shared as (
                    insert into replies (request, judgment_id, document_id, model, turn, prompts, menu, content)
                    select request, asker, asked_of, model, turn, prompts, menu, content from found
                    where asker <> judgment_id and exists (select from judgments where id = asker)
                    on conflict do nothing
                )
                select place, request, prompts, menu, content from found""",
                asked=as_json(asked),
            )
        found = {row.place: StoredReply(row.request, row.prompts, row.menu, row.content) for row in rows}
        return [found.get(place) for place in range(len(origins))]

    def reserve(self, attempts: Sequence[Attempt]) -> list[Grant]:
        with self.connection.begin():
            run(self.connection, "set local synchronous_commit = off")
            spent = run(self.connection, "select usd from spending for update")[0].usd
            # Serial cases in another process may have made the same request.
            elsewhere = run(
                self.connection,
                f"""select request, 'wait' as state from requests where request = any(:keys) and {_IN_FLIGHT}
                union all select request, 'answered' from replies where request = any(:keys)""",
                keys=[attempt.origin.request for attempt in attempts],
            )
            grants: dict[str, Grant] = {row.request: row.state for row in elsewhere}
            granted = []
            for attempt in attempts:
                if attempt.origin.request not in grants and (
                    not attempt.most_usd or spent + attempt.most_usd <= self.budget_usd
                ):
                    spent += attempt.most_usd
                    granted.append(attempt)
                    grants[attempt.origin.request] = "granted"
            run(
                self.connection,
                """with total as (update spending set usd = :spent)
                insert into requests (id, run, request, judgment_id, stage, model, backend, cost_usd)
                select id, :run, request, judgment_id, stage, model, pg_backend_pid(), most_usd
                from jsonb_to_recordset(cast(:rows as jsonb))
                    r(id uuid, request text, judgment_id bigint, stage text, model text, most_usd float)""",
                spent=spent,
                run=self.run_id,
                rows=as_json(
                    [{**a.origin._asdict(), "menu": None, "id": a.id, "most_usd": a.most_usd} for a in granted]
                ),
            )
            # A request in flight mostly costs less than was set aside for it, so the cap may not be reached yet.
            may_free_money = len(grants) < len(attempts) and run(
                self.connection, f"select 1 from requests where {_IN_FLIGHT} limit 1"
            )
        return [grants.get(attempt.origin.request, "wait" if may_free_money else "refused") for attempt in attempts]

    def settle(self, settlements: Sequence[Settlement]) -> list[None]:
        rows = [
            {
                "id": s.attempt.id,
                **s.attempt.origin._asdict(),
                **s.usage._asdict(),
                "content": s.content,
                "error": s.error,
            }
            for s in settlements
        ]
        with self.connection.begin():
            run(
                self.connection,
                f"""with settled as (select * from {SETTLED}),
                total as (update spending set usd = usd + :difference),
                kept as (
                    insert into replies (request, judgment_id, document_id, model, turn, prompts, menu, content)
                    select request, judgment_id, document_id, model, turn, prompts, menu, content from settled
                    where content is not null and exists (select from judgments where id = judgment_id)
                    on conflict do nothing
                )
                update requests set (backend, input_tokens, cached_tokens, output_tokens, cost_usd, error)
                    = (null, s.input_tokens, s.cached_tokens, s.output_tokens, s.cost_usd, s.error)
                from settled s where s.id = requests.id and requests.id = any(cast(:ids as uuid[]))""",
                rows=as_json(rows),
                ids=[row["id"] for row in rows],
                difference=sum(s.usage.cost_usd - s.attempt.most_usd for s in settlements),
            )
        return [None] * len(settlements)
