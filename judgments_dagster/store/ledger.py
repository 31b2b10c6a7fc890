"""The record of requests and replies: nothing is paid for twice, and runs that go on at once share one cap."""

import secrets
from collections.abc import Sequence
from typing import Literal

from judgments_dagster.provider.accounts import INTERRUPTED, OUT, Attempt, Grant, Origin, Settlement, StoredReply
from judgments_dagster.store.database import Store, run
from judgments_dagster.store.rows import as_json

_PROBE_LOCK = 7_246_005
RECOUNT_OUT = "update spending set out_usd = (select coalesce(sum(most_usd), 0) from requests_out)"
# Attempts that have ended, from the JSON `rows`.
SETTLED = """jsonb_to_recordset(cast(:rows as jsonb)) r(id uuid, request text, judgment_id bigint, document_id bigint,
    stage text, model text, turn text, prompts text, menu jsonb, content text, error text,
    input_tokens int, cached_tokens int, output_tokens int, cost_usd float, is_estimate boolean)"""


class Ledger:
    """Each method takes many requests, since one commit costs about as much for a hundred as for one."""

    def __init__(self, store: Store, run_id: str, budget_usd: float) -> None:
        self.run_id, self.budget_usd = run_id, budget_usd
        # One connection throughout. Its lock marks this run's requests as in flight, and goes however the run ends.
        self.connection, self._holder = store.engine.connect(), secrets.randbits(63)
        with self.connection.begin():
            run(self.connection, "select pg_advisory_lock(:holder)", holder=self._holder)
            run(self.connection, RECOUNT_OUT)  # some may have expired

    def close(self) -> None:
        self.connection.invalidate()
        self.connection.close()

    def replies(self, origins: Sequence[Origin]) -> list[StoredReply | Literal["out"] | None]:
        """A reply that was paid for and never used, under whatever prompts; or else the reply to the very request."""
        asked = [origin._asdict() | {"place": place, "menu": None} for place, origin in enumerate(origins)]
        with self.connection.begin():
            rows = run(
                self.connection,
                """with asked as (
                    select * from jsonb_to_recordset(cast(:asked as jsonb))
                        a(place int, request text, judgment_id bigint, document_id bigint, model text, turn text)
                ), found as (
                    select a.place, a.judgment_id as asker, a.document_id as asked_of, r.* from asked a, lateral (
                        (select * from replies r
                         where (r.judgment_id, r.document_id, r.model, r.turn)
                            = (a.judgment_id, a.document_id, a.model, a.turn)
                         and not exists (select from extractions e
                            where e.judgment_id = r.judgment_id and r.request = any(e.replies))
                         order by request <> a.request)
                        union all
                        (select * from replies where request = a.request order by judgment_id <> a.judgment_id)
                        limit 1) r
                ), shared as (
                    insert into replies (request, judgment_id, document_id, model, turn, prompts, menu, content)
                    select request, asker, asked_of, model, turn, prompts, menu, content from found
                    where asker <> judgment_id and exists (select from judgments where id = asker)
                    on conflict do nothing
                )
                select place, request, prompts, menu, content from found
                union all select place, null, null, null, null from asked a
                where place not in (select place from found) and (
                    exists (select from requests_out where request = a.request offset 0)
                    or exists (select from requests_out b where (b.judgment_id, b.document_id, b.model, b.turn)
                        = (a.judgment_id, a.document_id, a.model, a.turn) offset 0))""",
                asked=as_json(asked),
            )
        found = {row.place: StoredReply(*row[1:]) for row in rows if row.request}
        out = {row.place for row in rows}
        return [found.get(place) or (OUT if place in out else None) for place in range(len(origins))]

    def reserve(self, attempts: Sequence[Attempt]) -> list[Grant]:
        with self.connection.begin():
            booked = run(
                self.connection,
                "select usd + out_usd, set_config('synchronous_commit', 'off', true) from spending for update",
            )[0][0]
            # A lock that can be had has no holder left: those requests were cut off, and stay at their estimate.
            state = run(
                self.connection,
                f"""with cut_off as (
                    update requests set (holder, reserved_usd, error) = (null, null, '{INTERRUPTED}')
                    where holder = any(array(
                        select holder from (select distinct holder from requests where holder <> :holder offset 0) h
                        where pg_try_advisory_xact_lock_shared(holder)))
                    returning id
                )
                select count(*) as in_flight, coalesce(sum(reserved_usd), 0) as reserved,
                    coalesce(array_agg(request) filter (where request = any(:keys)), '{{}}') as asked,
                    array(select request from replies where request = any(:keys)) as answered
                from requests where holder is not null and id not in (select id from cut_off)""",
                keys=[attempt.origin.request for attempt in attempts],
                holder=self._holder,
            )[0]
            # Serial cases in another process may have made the same request.
            grants: dict[str, Grant] = dict.fromkeys(state.asked, "wait")
            grants |= dict.fromkeys(state.answered, "answered")
            left, granted = self.budget_usd - booked - state.reserved, []
            for attempt in attempts:
                if attempt.origin.request in grants or (attempt.most_usd and attempt.most_usd > left):
                    continue
                if attempt.is_probe and not run(self.connection, f"select pg_try_advisory_lock({_PROBE_LOCK})")[0][0]:
                    grants[attempt.origin.request] = "wait"
                    continue
                left -= attempt.most_usd
                granted.append(attempt)
                grants[attempt.origin.request] = "granted"
            self._book(granted)
        # A request in flight mostly costs less than was set aside for it, so the cap may not be reached yet.
        otherwise: Grant = "wait" if state.in_flight or granted else "refused"
        return [grants.get(attempt.origin.request, otherwise) for attempt in attempts]

    def _book(self, attempts: list[Attempt]) -> None:
        rows = [
            {**a.origin._asdict(), **a.estimate._asdict(), "menu": None, "id": a.id, "most": a.most_usd}
            for a in attempts
        ]
        run(
            self.connection,
            """with total as (update spending set usd = usd + :estimates)
            insert into requests (id, run, request, judgment_id, stage, model, holder, input_tokens, output_tokens,
                cost_usd, reserved_usd, is_estimate)
            select id, :run, request, judgment_id, stage, model, :holder, input_tokens, output_tokens,
                cost_usd, most - cost_usd, true
            from jsonb_to_recordset(cast(:rows as jsonb)) r(id uuid, request text, judgment_id bigint, stage text,
                model text, input_tokens int, output_tokens int, cost_usd float, most float)""",
            estimates=sum(attempt.estimate.cost_usd for attempt in attempts),
            run=self.run_id,
            holder=self._holder,
            rows=as_json(rows),
        )

    def settle(self, settlements: Sequence[Settlement]) -> list[None]:
        rows = [
            {"id": attempt.id, **attempt.origin._asdict(), **usage._asdict(), "content": content, "error": error}
            for attempt, usage, content, error in settlements
        ]
        with self.connection.begin():
            run(
                self.connection,
                f"""with settled as (select * from {SETTLED}), kept as (
                    insert into replies (request, judgment_id, document_id, model, turn, prompts, menu, content)
                    select request, judgment_id, document_id, model, turn, prompts, menu, content from settled
                    where content is not null and exists (select from judgments where id = judgment_id)
                    on conflict do nothing
                ), booked as (
                    update requests set (holder, reserved_usd, input_tokens, cached_tokens, output_tokens, cost_usd,
                        is_estimate, error) = (null, null, s.input_tokens, s.cached_tokens, s.output_tokens, s.cost_usd,
                        s.is_estimate, s.error)
                    from settled s where s.id = requests.id and requests.id = any(cast(:ids as uuid[]))
                )
                update spending set usd = usd + :difference""",
                rows=as_json(rows),
                ids=[row["id"] for row in rows],
                difference=sum(s.usage.cost_usd - s.attempt.estimate.cost_usd for s in settlements),
            )
        for _ in filter(lambda settlement: settlement.attempt.is_probe, settlements):
            with self.connection.begin():
                run(self.connection, f"select pg_advisory_unlock({_PROBE_LOCK})")
        return [None] * len(settlements)
