"""Finds the legislation, case law and administrative practice that an Italian text cites."""

from judgments_dagster.citations.citation import Citation
from judgments_dagster.citations.model import Provision, Source
from judgments_dagster.citations.parse import parse_phrases
from judgments_dagster.citations.resolve import resolve
from judgments_dagster.citations.scan import mend
from judgments_dagster.text.folding import fold

__all__ = ["Citation", "Provision", "Source", "find_citations"]


def find_citations(text: str) -> list[Citation]:
    """The text's citations in order, with offsets into it. One that cannot be identified has `id` None."""
    folded = mend(fold(text))
    phrases = list(parse_phrases(folded))
    return resolve(folded, phrases) if phrases else []
