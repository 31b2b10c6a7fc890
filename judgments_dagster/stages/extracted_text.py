"""The stage `extracted_text`."""

from pydantic_core import from_json

from judgments_dagster.documents.judgment import Judgment, structure
from judgments_dagster.documents.sections import Sections
from judgments_dagster.stages.raw_pdfs import RawPdfs
from judgments_dagster.stages.run import Run
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.rows import Result, Table, Work


class ExtractedText(Stage):
    """The structure of each judgment's text: its sections, and who won."""

    table = Table("extracted_text", (RawPdfs.table,))
    group = "documents"
    contents = "Where each section starts, and the outcome."

    def compute(self, run: Run, work: Work) -> Result:
        judgment = structure(**from_json(work.data["raw_pdfs"]))
        # With the text's digest, so that the stages that read the text follow it through this row.
        data = {"text": work.inputs, "sections": judgment.sections._asdict(), "outcome": judgment.outcome}
        return Result(data, {"characters": len(judgment.text)})


def judgment_of(work: Work) -> Judgment:
    """For a table that follows this one and reads `TEXT`."""
    sections = from_json(work.data["extracted_text"])["sections"]
    return Judgment(**from_json(work.data["raw_pdfs"]), sections=Sections(**sections))
