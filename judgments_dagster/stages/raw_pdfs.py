"""The stage `raw_pdfs`: finds files, reads the new ones, and reads stored ones again after the reader has changed."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from judgments_dagster.documents.content import Content, cleaned_again
from judgments_dagster.documents.copies import wording_digest
from judgments_dagster.documents.files import File, exists, find_files
from judgments_dagster.documents.identity import name_of, read_identity
from judgments_dagster.documents.partitions import partition_of
from judgments_dagster.documents.reader import read_files
from judgments_dagster.errors import BadInput, as_bad_input
from judgments_dagster.runtime.code_versions import code_version
from judgments_dagster.runtime.workers import batched
from judgments_dagster.stages.run import Run
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.admission import admission, known_files
from judgments_dagster.store.database import Row
from judgments_dagster.store.documents import Arrival, Stamps, content_of
from judgments_dagster.store.failures import clear_failures, record_failure
from judgments_dagster.store.rows import Table
from judgments_dagster.store.scope import Scope, add_to_selection, selected_paths

_BATCH = 100


class RawPdfs(Stage):
    """Each judgment's text as it was read from its file, with its identity. Takes in the inbox."""

    table = Table("raw_pdfs")
    group = "documents"
    contents = "The clean text of its current version, and where each page starts."
    sample = "right(s.data ->> 'text', 700)"

    def version(self, run: Run) -> str:
        return code_version("judgments_dagster.documents.content")

    def prepare(self, run: Run, scope: Scope) -> None:
        self._intake(run, scope)

    def outdated(self, run: Run, scope: Scope) -> list[int]:
        sql = f"""select array_agg(j.id order by j.id) from judgments j join documents d on d.judgment_id = j.id
            where d.is_current and (d.reader, d.identifier) <> (:reader, :identifier) and {scope.condition}"""
        return run.store.query(sql, **self._stamps(run)._asdict(), **scope.parameters)[0][0] or []

    def has_work(self, run: Run, scope: Scope) -> bool:
        return self._intake(run, scope).has_unread or super().has_work(run, scope)

    def materialize(self, run: Run, scope: Scope) -> None:
        self._intake(run, scope).read()
        _Renewal(run, scope, self._stamps(run)).renew(self.outdated(run, scope))
        if run.reports[self.name].notes["renamed"]:
            # Files that passed for copies of a misnamed judgment may be judgments of their own.
            _Intake(run, scope, self._stamps(run)).read()

    def _stamps(self, run: Run) -> Stamps:
        identifier = code_version("judgments_dagster.documents.identity", "judgments_dagster.documents.partitions")
        return Stamps(self.version(run), identifier, run.run_id)

    def _intake(self, run: Run, scope: Scope) -> "_Intake":
        return run.shared("intake", lambda: _Intake(run, scope, self._stamps(run)))


_STAGE = RawPdfs.table.name


class _Intake:
    """Reads a run's selection of paths, or the inbox if it has none. It starts out at the first new file."""

    def __init__(self, run: Run, scope: Scope, stamps: Stamps) -> None:
        self.run, self.scope, self.stamps, self.report = run, scope, stamps, run.reports[_STAGE]
        self._failed: set[str] = run.shared("unreadable files", set)
        self._forget_vanished_failures()
        inbox = run.settings.inbox
        if scope.selection:
            files = find_files(selected_paths(run.store, scope.selection), self._fail)
        else:
            files = find_files(
                [inbox] if inbox.is_dir() else [],
                lambda path, cause: None if path == str(inbox) else self._fail(path, cause),
            )
        unread = self._without_known(islice(files, run.limit))
        first = list(islice(unread, 1))
        self.has_unread, self._unread = bool(first), chain(first, unread)

    def read(self) -> None:
        seen = 0
        for batch in batched(read_files(self._unread, _as_arrival), _BATCH) if self.has_unread else ():
            self._admit(batch)
            self.run.progress(_STAGE, seen := seen + len(batch), None)
        self.has_unread = False

    def _without_known(self, files: Iterable[File]) -> Iterator[File]:
        store, partitions = self.run.store, self.scope.partitions
        for batch in batched(files, 2000):
            known = known_files(store, [file.path for file in batch])
            unchanged = {file: row for file in batch if (row := known.get(file.path)) and row.stamp == file.stamp}
            add_to_selection(store, self.scope, [row.judgment_id for row in unchanged.values() if row.judgment_id])
            for file in batch:
                if not (row := unchanged.get(file)):
                    yield from () if file.path in self._failed else (file,)
                elif row.removed:
                    self.report.notes["kept_out"] += 1
                elif not row.judgment_id and (partitions is None or row.partition in partitions):
                    yield file

    def _admit(self, batch: list[tuple[File, Arrival | BadInput]]) -> None:
        for file, error in batch:
            if isinstance(error, BadInput):
                self._fail(file.path, str(error))
        arrivals = [arrival for _, arrival in batch if isinstance(arrival, Arrival)]
        with admission(self.run.store, self.stamps) as gate:
            ids = gate.admit(arrivals, self.scope.partitions)
        add_to_selection(self.run.store, self.scope, ids)
        self.report.computed += len(ids)
        self.report.notes += gate.notes
        self.report.partitions |= {arrival.partition for arrival in arrivals}

    def _fail(self, path: str, cause: str) -> None:
        if path not in self._failed:
            self._failed.add(path)
            self.report.note_failure(path, cause)
            with self.run.store.engine.begin() as connection:
                record_failure(connection, self.run.run_id, _STAGE, path, None, cause)

    def _forget_vanished_failures(self) -> None:
        store = self.run.store
        sql = "select subject from failures where stage = :stage and judgment_id is null and run is distinct from :run"
        failed = store.query(sql, stage=_STAGE, run=self.run.run_id)
        gone = [row.subject for row in failed if not exists(row.subject) or Path(row.subject).is_dir()]
        store.query("delete from failures where stage = :stage and subject = any(:gone)", stage=_STAGE, gone=gone)


class _Renewal:
    """Brings a better reader, or a better reading of covers, to stored judgments. It costs nothing."""

    def __init__(self, run: Run, scope: Scope, stamps: Stamps) -> None:
        self.run, self.scope, self.stamps, self.report = run, scope, stamps, run.reports[_STAGE]

    def renew(self, ids: list[int]) -> None:
        done = 0
        for chunk in batched(ids, 10 * _BATCH):
            sql = "select * from documents where is_current and judgment_id = any(:ids) order by judgment_id"
            documents = self.run.store.query(sql, ids=chunk)
            files = [File(d.path, "") for d in documents if d.reader != self.stamps.reader and exists(d.path)]
            read = {file.path: result for file, result in read_files(files, _as_arrival)} if files else {}
            for batch in batched(documents, _BATCH):
                self._store([(document, self._arrival(document, read.get(document.path))) for document in batch])
                self.run.progress(_STAGE, done := done + len(batch), len(ids))

    def _arrival(self, document: Row, read: Arrival | BadInput | None) -> Arrival | BadInput:
        """From the stored text, where the file is gone, has changed or can no longer be read."""
        if isinstance(read, Arrival) and read.content.file_hash == document.file_hash:
            return read
        try:
            content = content_of(document)
            is_old = document.reader != self.stamps.reader
            return _as_arrival(File(document.path, ""), cleaned_again(content) if is_old else content)
        except Exception as error:
            return as_bad_input(error)

    def _store(self, readings: list[tuple[Row, Arrival | BadInput]]) -> None:
        ids = []
        with admission(self.run.store, self.stamps) as gate:
            for document, arrival in readings:
                if isinstance(arrival, BadInput):
                    record_failure(
                        gate.connection, self.run.run_id, _STAGE, document.path, document.judgment_id, str(arrival)
                    )
                    self.report.note_failure(document.path, str(arrival))
                elif id_ := gate.renew(document.id, arrival):
                    ids.append(id_)
                    self.report.partitions.add(arrival.partition)
            clear_failures(gate.connection, [_STAGE], ids)
        add_to_selection(self.run.store, self.scope, ids)
        self.report.computed += len(ids)
        self.report.notes += gate.notes


def _as_arrival(file: File, content: Content) -> Arrival:
    identity = read_identity(content.text, file.name)
    name = name_of(identity, content.text)
    return Arrival(file, content, name, identity, partition_of(identity), wording_digest(content.text))
