"""Finds, claims, loads and writes the rows of a stage. Every stage's table has the same shape."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import Connection

from judgments_dagster.digest import digest
from judgments_dagster.documents.identity import Identity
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
            or (own.version <> all(:versions) and (own.version ^@ '{FREE}' or (:refresh and own.version ^@ '{PAID}'))))"""


class Work(NamedTuple):
    id: int
    name: str
    partition: str
    identity: Identity
    inputs: str
    data: dict[str, str]  # JSON by table, left as text until a worker needs it


class Result(NamedTuple):
    version: str
    data: str  # JSON
    figures: dict[str, int]
    children: Mapping[str, list[dict[str, Any]]] = {}
    changes: int = 0  # against the row that it replaces


def outdated_ids(connection: Connection, table: Table, scope: Scope, *, refresh: bool) -> list[int]:
    sql = f"select array_agg(j.id order by j.id) from {table.joins} where {scope.condition} and {table.outdated}"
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
    sql = f"""select j.id, j.name, j.partition, j.court, j.number, j.year, j.filed_on, {table.inputs}, {columns}
        from {table.joins} where j.id = any(:ids) and {table.outdated} order by j.id"""
    rows = run(connection, sql, ids=ids, versions=list(table.versions), refresh=refresh)
    return [
        Work(
            row[0],
            row[1],
            row[2],
            Identity(*row[3:7]),
            row[7],
            {name: data for name, data in zip(tables, row[8:], strict=True) if data},
        )
        for row in rows
    ]


def write(connection: Connection, table: Table, results: Sequence[tuple[int, str, Result]]) -> None:
    """Stores (judgment, inputs, result), unless the inputs changed while it was being computed."""
    if not results:
        return
    ids, digests = [id_ for id_, _, _ in results], [digest(result.data) for _, _, result in results]
    # Deleted rather than updated, so that the rows that hang on it go too.
    run(
        connection,
        f"""delete from {table.name} own using unnest(cast(:ids as bigint[]), cast(:digests as text[])) new(id, digest)
        where own.judgment_id = new.id and own.judgment_id = any(:ids) and own.digest <> new.digest""",
        ids=ids,
        digests=digests,
    )
    # One JSON document, which psycopg sends faster than arrays of long texts.
    records = ",".join(
        f'{{"id":{id_},"inputs":"{inputs}","version":"{result.version}","digest":"{own}","figures":{json.dumps(result.figures)},"data":{result.data}}}'
        for (id_, inputs, result), own in zip(results, digests, strict=True)
    )
    joins = " ".join(
        f"join {source} on {source}.judgment_id = new.id and {source}.judgment_id = any(:ids)"
        for source in table.follows
    )
    written = run(
        connection,
        f"""insert into {table.name} select new.id, new.inputs, new.version, new.digest, new.figures, new.data
        from jsonb_to_recordset(cast(:records as jsonb)) new(id bigint, inputs text, version text, digest text, figures jsonb, data jsonb)
        {joins} where new.inputs = {table.inputs or "new.inputs"}
        on conflict (judgment_id) do update set inputs = excluded.inputs, version = excluded.version, figures = excluded.figures
        returning judgment_id""",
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
                f"insert into {child} select {columns} from jsonb_array_elements(cast(:rows as jsonb)) j, jsonb_populate_record(null::{child}, j) r",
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
