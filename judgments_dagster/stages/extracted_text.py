"""The stage `extracted_text`."""

from pydantic_core import from_json

from judgments_dagster.documents.judgment import Judgment, structure
from judgments_dagster.stages.raw_pdfs import RawPdfs
from judgments_dagster.stages.run import Run
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.rows import Result, Table, Work

_PATH = {"path": "(select path from documents where judgment_id = j.id and is_current)"}


class ExtractedText(Stage):
    """The structure of each judgment's text: its sections, and who won."""

    table = Table("extracted_text", (RawPdfs.table,), reads=_PATH)
    group = "documents"
    contents = "Where each section starts, and the outcome."

    def compute(self, run: Run, work: Work) -> Result:
        judgment = structure(**from_json(work.data["raw_pdfs"]), identity=work.identity, file_name=work.data["path"])
        # With the text's digest, so that the stages that read the text follow it through this row.
        data = {"text": work.inputs, **judgment.facts()}
        return Result(data, {"characters": len(judgment.text)})


def judgment_of(work: Work) -> Judgment:
    """For a table that follows this one and reads `TEXT`."""
    return Judgment.from_facts(**from_json(work.data["raw_pdfs"]), facts=from_json(work.data["extracted_text"]))
