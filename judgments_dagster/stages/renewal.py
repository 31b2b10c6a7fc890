"""The second half of `raw_pdfs`: reads stored judgments again after the reader has changed."""

from judgments_dagster.documents.content import cleaned_again
from judgments_dagster.documents.files import File, exists
from judgments_dagster.documents.reader import read_files
from judgments_dagster.errors import BadInput, as_bad_input
from judgments_dagster.runtime.workers import batched
from judgments_dagster.stages.intake import BATCH, STAGE, as_arrival
from judgments_dagster.stages.run import Run
from judgments_dagster.store.admission import admission
from judgments_dagster.store.database import Row
from judgments_dagster.store.documents import Arrival, Stamps, content_of
from judgments_dagster.store.failures import clear_failures, record_failure
from judgments_dagster.store.scope import Scope, add_to_selection


class Renewal:
    """Brings a better reader, or a better reading of covers, to stored judgments. It costs nothing."""

    def __init__(self, run: Run, scope: Scope, stamps: Stamps) -> None:
        self.run, self.scope, self.stamps, self.report = run, scope, stamps, run.reports[STAGE]

    def renew(self, ids: list[int]) -> None:
        done = 0
        for chunk in batched(ids, 10 * BATCH):
            sql = "select * from documents where is_current and judgment_id = any(:ids) order by judgment_id"
            documents = self.run.store.query(sql, ids=chunk)
            files = [File(d.path, "") for d in documents if d.reader != self.stamps.reader and exists(d.path)]
            read = {file.path: result for file, result in read_files(files, as_arrival)} if files else {}
            for batch in batched(documents, BATCH):
                self._store([(document, self._arrival(document, read.get(document.path))) for document in batch])
                self.run.progress(STAGE, done := done + len(batch), len(ids))

    def _arrival(self, document: Row, read: Arrival | BadInput | None) -> Arrival | BadInput:
        """From the stored text, where the file is gone, has changed or can no longer be read."""
        if isinstance(read, Arrival) and read.content.file_hash == document.file_hash:
            return read
        try:
            content = content_of(document)
            is_old = document.reader != self.stamps.reader
            return as_arrival(File(document.path, ""), cleaned_again(content) if is_old else content)
        except Exception as error:
            return as_bad_input(error)

    def _store(self, readings: list[tuple[Row, Arrival | BadInput]]) -> None:
        ids = []
        with admission(self.run.store, self.stamps) as gate:
            for document, arrival in readings:
                if isinstance(arrival, BadInput):
                    record_failure(
                        gate.connection, self.run.run_id, STAGE, document.path, document.judgment_id, str(arrival)
                    )
                    self.report.note_failure(document.path, str(arrival))
                elif id_ := gate.renew(document.id, arrival):
                    ids.append(id_)
                    self.report.partitions.add(arrival.partition)
            clear_failures(gate.connection, [STAGE], ids)
        add_to_selection(self.run.store, self.scope, ids)
        self.report.computed += len(ids)
        self.report.notes += gate.notes
