"""The stages, in order."""

from judgments_dagster.stages.citation_network import CitationNetwork
from judgments_dagster.stages.corrected_texts import CorrectedTexts
from judgments_dagster.stages.extracted_text import ExtractedText
from judgments_dagster.stages.filtered_citations import FilteredCitations
from judgments_dagster.stages.issue_details import IssueDetails
from judgments_dagster.stages.issue_lists import IssueLists
from judgments_dagster.stages.raw_pdfs import RawPdfs
from judgments_dagster.stages.search_index import SearchIndex
from judgments_dagster.stages.source_citations import SourceCitations
from judgments_dagster.stages.stage import Stage

_FROM_THE_FILTER = (FilteredCitations(), SearchIndex(), CitationNetwork())
_ALL = (
    RawPdfs(),
    ExtractedText(),
    SourceCitations(),
    IssueLists(),
    IssueDetails(),
    CorrectedTexts(),
    *_FROM_THE_FILTER,
)

STAGES: dict[str, Stage] = {stage.name: stage for stage in _ALL}
JOB_STAGES = {"process_files": tuple(STAGES), "refilter": tuple(stage.name for stage in _FROM_THE_FILTER)}
