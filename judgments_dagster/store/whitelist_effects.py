"""Finds the verdicts that an edit of the whitelist can affect, without reading any judgment."""

from sqlalchemy import Connection

from judgments_dagster.store.database import Store, run
from judgments_dagster.store.scope import Scope
from judgments_dagster.verification import Whitelist
from judgments_dagster.verification.whitelist import NOT_INVOKED, NOT_LISTED, UNLISTED

WHITELIST_EDITED = "+whitelist"  # ends the version of a row that only an edit has outdated
_AFFECTED = """select extraction_id, judgment_id from principle_claims
    join unnest(cast(:claims as text[]), cast(:bearings as text[])) stale(claim, bearing) using (claim, bearing)"""
_REWORD = """with settled as (
        update principle_claims c set bearing = :unlisted from filtered_citations f
        where c.claim = any(cast(:claims as text[])) and f.extraction_id = c.extraction_id
            and (c.claim, cast(:old as text)) in (select * from json_to_recordset(f.verdicts) v(text text, reason text))
        returning c.extraction_id, c.claim
    )
    update filtered_citations f set verdicts = (
        select json_agg(case when v ->> 'reason' = :old and v ->> 'text' = any(s.claims)
            then v || jsonb_build_object('reason', cast(:new as text)) else v end order by place)
        from jsonb_array_elements(cast(f.verdicts as jsonb)) with ordinality verdicts(v, place)
    )
    from (select extraction_id, array_agg(claim) as claims from settled group by 1) s
    where f.extraction_id = s.extraction_id"""


def has_claims_of_another_whitelist(store: Store, digest: str) -> bool:
    return bool(store.query("select 1 from principle_claims where whitelist <> :digest limit 1", digest=digest))


def has_verdicts_to_redo(store: Store) -> bool:
    return bool(
        store.query(
            "select 1 from filtered_citations where version like :ending limit 1", ending=f"%{WHITELIST_EDITED}"
        )
    )


def affected_judgments(store: Store, whitelist: Whitelist, scope: Scope) -> list[int]:
    with store.engine.begin() as connection:
        if not (stale := _stale_claims(connection, whitelist))["claims"]:
            return []
        sql = f"""select array_agg(j.id) from judgments j
            where j.id in (select judgment_id from ({_AFFECTED}) affected) and {scope.condition}"""
        return run(connection, sql, **stale, **scope.parameters)[0][0] or []


def outdate_affected_verdicts(store: Store, whitelist: Whitelist) -> None:
    """Marks those rows for the filter, and notes of all claims that they were held against this whitelist."""
    if not has_claims_of_another_whitelist(store, whitelist.digest):
        return
    with store.engine.begin() as connection:
        # No filter may write meanwhile, or its claims would be noted without having been looked at.
        run(connection, "lock table filtered_citations in share row exclusive mode")
        stale = _stale_claims(connection, whitelist)
        _reword_unlisted(connection, [claim for claim in stale["claims"] if not whitelist.candidates(claim)])
        run(
            connection,
            f"""update filtered_citations set version = split_part(version, :mark, 1) || :mark
            where extraction_id in (select extraction_id from ({_AFFECTED}) affected)""",
            mark=WHITELIST_EDITED,
            **stale,
        )
        run(
            connection,
            "update principle_claims set whitelist = :digest where whitelist <> :digest",
            digest=whitelist.digest,
        )


def _reword_unlisted(connection: Connection, claims: list[str]) -> None:
    """A principle that leaves the whitelist changes only a verdict's reason where it had been removed anyway.

    That is most of the judgments that claim it, and none of them needs to be read.
    """
    run(connection, _REWORD, claims=claims, unlisted=UNLISTED, old=NOT_INVOKED, new=NOT_LISTED)


def _stale_claims(connection: Connection, whitelist: Whitelist) -> dict[str, list[str]]:
    judged = run(
        connection,
        "select distinct claim, bearing from principle_claims where whitelist <> :digest",
        digest=whitelist.digest,
    )
    stale = [row for row in judged if whitelist.bearing(row.claim) != row.bearing]
    return {"claims": [row.claim for row in stale], "bearings": [row.bearing for row in stale]}
