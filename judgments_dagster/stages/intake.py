"""The first half of `raw_pdfs`: finds files, and reads and admits the new ones."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from judgments_dagster.documents.content import Content
from judgments_dagster.documents.copies import wording_digest
from judgments_dagster.documents.files import File, exists, find_files
from judgments_dagster.documents.identity import name_of, read_identity
from judgments_dagster.documents.partitions import partition_of
from judgments_dagster.documents.reader import read_files
from judgments_dagster.errors import BadInput
from judgments_dagster.runtime.workers import batched
from judgments_dagster.stages.run import Run
from judgments_dagster.store.admission import admission, known_files
from judgments_dagster.store.documents import Arrival, Stamps
from judgments_dagster.store.failures import record_failure
from judgments_dagster.store.scope import Scope, add_to_selection, selected_paths

BATCH = 100
STAGE = "raw_pdfs"


class Intake:
    """Reads a run's selection of paths, or the inbox if it has none. It starts out at the first new file."""

    def __init__(self, run: Run, scope: Scope, stamps: Stamps) -> None:
        self.run, self.scope, self.stamps, self.report = run, scope, stamps, run.reports[STAGE]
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
        for batch in batched(read_files(self._unread, as_arrival), BATCH) if self.has_unread else ():
            self._admit(batch)
            self.run.progress(STAGE, seen := seen + len(batch), None)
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
                record_failure(connection, self.run.run_id, STAGE, path, None, cause)

    def _forget_vanished_failures(self) -> None:
        store = self.run.store
        sql = "select subject from failures where stage = :stage and judgment_id is null and run is distinct from :run"
        failed = store.query(sql, stage=STAGE, run=self.run.run_id)
        gone = [row.subject for row in failed if not exists(row.subject) or Path(row.subject).is_dir()]
        store.query("delete from failures where stage = :stage and subject = any(:gone)", stage=STAGE, gone=gone)


def as_arrival(file: File, content: Content) -> Arrival:
    identity = read_identity(content.text, file.name)
    name = name_of(identity, content.text)
    return Arrival(file, content, name, identity, partition_of(identity), wording_digest(content.text))
