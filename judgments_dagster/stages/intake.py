"""The first stage: finds files, reads the new ones, and admits each as a judgment."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from judgments_dagster.documents.files import File, exists, find_files
from judgments_dagster.documents.identity import name_of, read_identity, wording_digest
from judgments_dagster.documents.pages import Pages
from judgments_dagster.documents.partitions import partition_of
from judgments_dagster.documents.reader import read_files
from judgments_dagster.errors import BadInput
from judgments_dagster.runtime.workers import batched
from judgments_dagster.stages.runner import Progress, Report
from judgments_dagster.store.admission import Arrival, RawPages, admit, known_files, raw_result
from judgments_dagster.store.database import Store
from judgments_dagster.store.rows import record_failure
from judgments_dagster.store.scope import Scope, add_to_selection, selected_paths

STAGE = "raw_pdfs"


class Intake:
    """Reads a run's selection of paths, or the inbox if it has none."""

    def __init__(self, store: Store, scope: Scope, inbox: Path, limit: int | None) -> None:
        self.store, self.scope, self.report = store, scope, Report()
        self._seen = 0
        if scope.selection:
            files = find_files(selected_paths(store, scope.selection), self._fail)
        else:
            files = find_files(
                [inbox] if inbox.is_dir() else [],
                lambda path, cause: None if path == str(inbox) else self._fail(path, cause),
            )
        self._unread = self._without_known(islice(files, limit))
        self._forget_vanished_failures()

    def has_work(self) -> bool:
        first = next(self._unread, None)
        self._unread = chain([first] if first else [], self._unread)
        return first is not None

    def run(self, progress: Progress) -> Report:
        if self.has_work():
            for batch in batched(read_files(self._unread, _as_arrival), 100):
                self._admit(batch)
                self._seen += len(batch)
                progress(STAGE, self._seen, None)
        return self.report

    def _without_known(self, files: Iterable[File]) -> Iterator[File]:
        partitions = self.scope.partitions
        for batch in batched(files, 2000):
            known = known_files(self.store, [file.path for file in batch])
            unchanged = {file: row for file in batch if (row := known.get(file.path)) and row.stamp == file.stamp}
            add_to_selection(self.store, self.scope, [row.judgment_id for row in unchanged.values() if row.judgment_id])
            for file in batch:
                row = unchanged.get(file)
                if not row or (not row.judgment_id and (partitions is None or row.partition in partitions)):
                    yield file

    def _admit(self, batch: list[tuple[File, Arrival | BadInput]]) -> None:
        for file, error in batch:
            if isinstance(error, BadInput):
                self._fail(file.path, str(error))
        arrivals = [arrival for _, arrival in batch if isinstance(arrival, Arrival)]
        ids = admit(self.store, arrivals, self.scope.partitions)
        add_to_selection(self.store, self.scope, ids)
        self.report.computed += len(ids)
        self.report.partitions |= {arrival.partition for arrival in arrivals}

    def _fail(self, path: str, cause: str) -> None:
        self.report.note_failure(path, cause)
        with self.store.engine.begin() as connection:
            record_failure(connection, STAGE, path, None, cause)

    def _forget_vanished_failures(self) -> None:
        failed = self.store.query("select subject from failures where stage = :stage", stage=STAGE)
        gone = [row.subject for row in failed if not exists(row.subject) or Path(row.subject).is_dir()]
        self.store.query("delete from failures where stage = :stage and subject = any(:gone)", stage=STAGE, gone=gone)


def _as_arrival(file: File, pages: Pages) -> Arrival:
    raw = RawPages(is_pdf=pages.is_pdf, pages=pages.texts)
    text = raw.text
    identity = read_identity(text, file.name)
    return Arrival(
        file,
        pages.file_hash,
        name_of(identity, text),
        identity,
        partition_of(identity),
        wording_digest(text),
        raw_result(raw, len(pages.scanned)),
    )
