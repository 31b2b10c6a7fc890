"""Decides which judgment a file is: a new one, a copy, a replacement, or a rival for another's identity."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel
from sqlalchemy import Connection, text

from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.files import File, exists
from judgments_dagster.documents.identity import Identity, is_same_text
from judgments_dagster.documents.judgment import clean_text
from judgments_dagster.store.database import Row, Store, run
from judgments_dagster.store.rows import FREE, Result, Table, write

RAW_PDFS = Table("raw_pdfs", follows=())
_ADMISSION_LOCK = 7_246_002


class RawPages(BaseModel):
    is_pdf: bool
    pages: list[str]

    @property
    def text(self) -> str:
        return clean_text(self.pages, is_pdf=self.is_pdf)[0]


class Arrival(NamedTuple):
    file: File
    file_hash: str
    name: str
    identity: Identity
    partition: str
    wording: str
    raw: Result


def raw_result(pages: RawPages, scanned: int) -> Result:
    return Result(FREE, pages.model_dump_json(), {"pages": len(pages.pages), "scanned_pages": scanned})


def known_files(store: Store, paths: list[str]) -> dict[str, Row]:
    return {row.path: row for row in store.query("select * from files where path = any(:paths)", paths=paths)}


def admit(store: Store, arrivals: Sequence[Arrival], partitions: list[str] | None) -> list[int]:
    """The ids of the files' judgments. A file outside `partitions` is only noted, for a run on its own partition."""
    with store.engine.begin() as connection:
        run(connection, "select pg_advisory_xact_lock(:key)", key=_ADMISSION_LOCK)
        admission = _Admission(connection, arrivals)
        ids = [admission.place(arrival, partitions is None or arrival.partition in partitions) for arrival in arrivals]
        admission.finish()
        return [id_ for id_ in ids if id_]


class _Admission:
    def __init__(self, connection: Connection, arrivals: Sequence[Arrival]) -> None:
        self.connection = connection
        self.new_rows: dict[int, Result] = {}
        self.files: dict[str, dict[str, Any]] = {}
        related = run(
            connection,
            "select id, name, path, wording from judgments where name = any(:names) or wording = any(:wordings)",
            names=[arrival.name for arrival in arrivals],
            wordings=[arrival.wording for arrival in arrivals],
        )
        self.judgments = {row.name: row for row in related}

    def place(self, arrival: Arrival, wanted: bool) -> int | None:
        id_, conflict = self._judgment_of(arrival) if wanted else (None, None)
        self.files[arrival.file.path] = {
            **arrival.file._asdict(),
            "file_hash": arrival.file_hash,
            "partition": arrival.partition,
            "id": id_,
            "conflict": conflict,
        }
        return id_

    def finish(self) -> None:
        write(self.connection, RAW_PDFS, [(id_, "", result) for id_, result in self.new_rows.items()])
        if self.files:
            self.connection.execute(_SAVE_FILE, list(self.files.values()))
        run(
            self.connection,
            "delete from failures where stage = 'raw_pdfs' and subject = any(:paths)",
            paths=list(self.files),
        )

    def _judgment_of(self, arrival: Arrival) -> tuple[int, str | None]:
        holder = self.judgments.get(arrival.name)
        copies = [row for row in self.judgments.values() if row.wording == arrival.wording]
        # The same words under two portal names are two judgments, as serial cases without a cover are.
        if copy := next(
            (row for row in copies if row.name.startswith(arrival.name) or not arrival.identity.portal_name), None
        ):
            return self._seen_again(copy.id, arrival), holder.name if holder and holder.id != copy.id else None
        if not holder:
            return self._add(arrival, arrival.name), None
        if holder.path == arrival.file.path and not self._has_other_files(holder):
            return self._replace(holder.id, arrival), None
        if is_same_text(self._stored(holder.id).text, RawPages.model_validate_json(arrival.raw.data).text):
            return holder.id, None
        return self._add(arrival, f"{arrival.name}-{arrival.wording[:8]}"), holder.name

    def _has_other_files(self, holder: Row) -> bool:
        sql = "select path from files where judgment_id = :id and path <> :path"
        return any(exists(row.path) for row in run(self.connection, sql, id=holder.id, path=holder.path))

    def _stored(self, id_: int) -> RawPages:
        if id_ in self.new_rows:
            return RawPages.model_validate_json(self.new_rows[id_].data)
        return RawPages.model_validate(
            run(self.connection, "select data from raw_pdfs where judgment_id = :id", id=id_)[0].data
        )

    def _seen_again(self, id_: int, arrival: Arrival) -> int:
        """Follows a file that moved, so that its pages can still be shown."""
        (row,) = run(self.connection, "select path from judgments where id = :id", id=id_)
        if not exists(row.path):
            run(self.connection, "update judgments set path = :path where id = :id", id=id_, path=arrival.file.path)
        return id_

    def _add(self, arrival: Arrival, name: str) -> int:
        court = COURTS.get(arrival.identity.court or "")
        (row,) = run(
            self.connection,
            """insert into judgments (name, partition, court, number, year, filed_on, degree, path, wording)
            values (:name, :partition, :court, :number, :year, :filed_on, :degree, :path, :wording)
            on conflict (name) do update set path = excluded.path returning id, name, path, wording""",
            name=name,
            partition=arrival.partition,
            degree=court and court.degree,
            path=arrival.file.path,
            wording=arrival.wording,
            **arrival.identity._asdict(),
        )
        self.judgments[name], self.new_rows[row.id] = row, arrival.raw
        return int(row.id)

    def _replace(self, id_: int, arrival: Arrival) -> int:
        sql = """update judgments set wording = :wording, filed_on = :filed_on where id = :id
            returning id, name, path, wording"""
        (row,) = run(self.connection, sql, id=id_, wording=arrival.wording, filed_on=arrival.identity.filed_on)
        self.judgments[row.name], self.new_rows[id_] = row, arrival.raw
        return id_


_SAVE_FILE = text(
    """insert into files values (:path, :stamp, :file_hash, :partition, :id, :conflict)
    on conflict (path) do update set (stamp, file_hash, partition, judgment_id, conflict)
        = (excluded.stamp, excluded.file_hash, excluded.partition, excluded.judgment_id, excluded.conflict)"""
)
