"""Finds, claims, loads and writes the rows of a stage. Every stage's table has the same shape."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Connection

from judgments_dagster.documents.identity import Identity
from judgments_dagster.runtime.digest import digest
from judgments_dagster.store.database import run
from judgments_dagster.store.scope import Scope

FREE, PAID, IMPORTED_VERSION = "free:", "paid:", "imported"


@dataclass(frozen=True)
class Table:
    """A stage's table, and what makes one of its rows outdated."""

    name: str
    follows: tuple[str, ...]  # a change in one of these tables' rows outdates this one
    consults: tuple[str, ...] = ()  # also read, but a change there waits for a refresh
    versions: tuple[str, ...] = ()
    compares: bool = False  # whether the computation is shown the row that it replaces
    # Narrow tables that are rewritten with a row: their name, and the SQL of each column from a record `r`.
    children: Mapping[str, str] = field(default_factory=dict)

    @property
    def sources(self) -> tuple[str, ...]:
        return (*self.follows, *self.consults)

    @property
    def joins(self) -> str:
        joins = [f"join {source} on {source}.judgment_id = j.id" for source in self.sources]
        return " ".join(["judgments j", *joins, f"left join {self.name} own on own.judgment_id = j.id"])

    @property
    def inputs(self) -> str:
        return " || ".join(f"{source}.digest" for source in self.follows)

    @property
    def outdated(self) -> str:
        return f"""(own.judgment_id is null or own.inputs <> {self.inputs}
            or (own.version <> all(:versions)
            and (own.version ^@ '{FREE}' or (:refresh and own.version ^@ '{PAID}'))))"""


class Work(NamedTuple):
    id: int
    name: str
    partition: str
    identity: Identity
    inputs: str
    earlier_version: str | None  # of the row that it replaces, if that had the same inputs
    data: dict[str, str]  # JSON by table, left as text until a worker needs it


class Result(NamedTuple):
    version: str
    data: str  # JSON
    figures: dict[str, int]
    children: Mapping[str, list[dict[str, Any]]] = {}
    changes: int = 0  # against the row that it replaces
    followed: str | None = None  # the part of `data` that later stages read, if they do not read all


def outdated_ids(connection: Connection, table: Table, scope: Scope, *, refresh: bool) -> list[int]:
    """Those that failed before come last, so that a few hopeless ones cannot pass for a broken provider."""
    sql = f"""select array_agg(j.id order by j.id in (select judgment_id from failures where judgment_id > 0), j.id)
        from {table.joins} where {scope.condition} and {table.outdated}"""
    return run(connection, sql, versions=list(table.versions), refresh=refresh, **scope.parameters)[0][0] or []


def claim(connection: Connection, table: Table, ids: list[int]) -> list[int]:
    """The judgments that no other run is computing. The claims end with the connection, however that ends."""
    sql = "select id from unnest(cast(:ids as int[])) id where pg_try_advisory_lock(:stage, id)"
    return [row.id for row in run(connection, sql, ids=ids, stage=_lock_space(table))]


def release(connection: Connection, table: Table, ids: list[int]) -> None:
    run(
        connection,
        "select pg_advisory_unlock(:stage, id) from unnest(cast(:ids as int[])) id",
        ids=ids,
        stage=_lock_space(table),
    )


def load(connection: Connection, table: Table, ids: list[int], *, refresh: bool) -> list[Work]:
    """Those still outdated: another run may have done some before they were claimed."""
    tables = {source: source for source in table.sources} | ({table.name: "own"} if table.compares else {})
    columns = ", ".join(f"cast({alias}.data as text)" for alias in tables.values())
    sql = f"""select j.id, j.name, j.partition, j.court, j.number, j.year, j.filed_on, {table.inputs},
        case when own.inputs = {table.inputs} then own.version end, {columns}
        from {table.joins} where j.id = any(:ids) and {table.outdated}
        order by array_position(cast(:ids as bigint[]), j.id)"""
    rows = run(connection, sql, ids=ids, versions=list(table.versions), refresh=refresh)
    return [
        Work(
            row[0],
            row[1],
            row[2],
            Identity(*row[3:7]),
            row[7],
            row[8],
            {name: data for name, data in zip(tables, row[9:], strict=True) if data},
        )
        for row in rows
    ]


def write(connection: Connection, table: Table, results: Sequence[tuple[int, str, Result]]) -> None:
    """Stores (judgment, inputs, result), unless the inputs changed while it was being computed."""
    if not results:
        return
    ids = [id_ for id_, _, _ in results]
    stored = run(connection, f"select judgment_id, digest from {table.name} where judgment_id = any(:ids)", ids=ids)
    before = {row.judgment_id: row.digest for row in stored}
    after = {id_: digest(result.followed or result.data) for id_, _, result in results}
    # Deleted rather than updated, so that the rows that hang on it go too.
    changed = [id_ for id_ in before if before[id_] != after[id_]]
    run(connection, f"delete from {table.name} where judgment_id = any(:changed)", changed=changed)
    # One JSON document, which psycopg sends faster than arrays of long texts. Data that is already there stays out.
    records = ",".join(
        json.dumps(
            {"id": id_, "inputs": inputs, "version": result.version, "digest": after[id_], "figures": result.figures}
        )[:-1]
        + f', "data": {"null" if before.get(id_) == after[id_] and not result.followed else result.data}}}'
        for id_, inputs, result in results
    )
    joins = " ".join(f"join {t} on {t}.judgment_id = new.id and {t}.judgment_id = any(:ids)" for t in table.follows)
    written = run(
        connection,
        f"""with current as (
            select new.* from jsonb_to_recordset(cast(:records as jsonb))
                new(id bigint, inputs text, version text, digest text, figures jsonb, data jsonb)
            {joins} where new.inputs = {table.inputs or "new.inputs"}
        ), renewed as (
            update {table.name} own
            set (inputs, version, figures, data) = (c.inputs, c.version, c.figures, coalesce(c.data, own.data))
            from current c where judgment_id = c.id and judgment_id = any(:ids) and own.digest = c.digest
            returning judgment_id
        ), added as (
            insert into {table.name} select * from current
            where data is not null and id not in (select * from renewed)
            on conflict do nothing returning judgment_id
        )
        select * from renewed union all select * from added""",
        records=f"[{records}]",
        ids=ids,
    )
    written_ids = {row.judgment_id for row in written}
    for child, columns in table.children.items():
        run(connection, f"delete from {child} where judgment_id = any(:ids)", ids=list(written_ids))
        rows = [
            {"judgment_id": id_, **row}
            for id_, _, result in results
            if id_ in written_ids
            for row in result.children.get(child, ())
        ]
        if rows:
            run(
                connection,
                f"""insert into {child} select {columns}
                from jsonb_array_elements(cast(:rows as jsonb)) j, jsonb_populate_record(null::{child}, j) r""",
                rows=json.dumps(rows),
            )
    run(connection, "delete from failures where stage = :stage and judgment_id = any(:ids)", stage=table.name, ids=ids)


def record_failure(connection: Connection, stage: str, subject: str, judgment_id: int | None, cause: str) -> None:
    run(
        connection,
        """insert into failures (stage, subject, judgment_id, cause) values (:stage, :subject, :id, :cause)
        on conflict (stage, subject) do update set cause = excluded.cause, failed_at = now()""",
        stage=stage,
        subject=subject,
        id=judgment_id,
        cause=cause.replace("\0", ""),
    )


def _lock_space(table: Table) -> int:
    return zlib.crc32(table.name.encode()) >> 1
