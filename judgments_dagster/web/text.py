"""Lays a judgment's text out as paragraphs, with one passage marked."""

import re
from itertools import pairwise
from typing import NamedTuple

from judgments_dagster.documents.sections import Sections

# Lines are wrapped where the page ended. A paragraph ends with a stop, or is a heading in capitals.
_PARAGRAPH_END = re.compile(
    r"(?:[a-zà-ù)\"”»]{3}[.:;]|\d{4}\)?\.|^[A-Z. ]{3,60}) *\n(?=\s*[-•A-ZÈ\d“\"])", re.MULTILINE
)


class Paragraph(NamedTuple):
    kind: str
    before: str
    marked: str
    after: str


def paragraphs(text: str, sections: Sections, start: int, end: int) -> list[Paragraph]:
    cover_end = sections.facts
    cuts = {0, *sections, len(text), *(match.end() for match in _PARAGRAPH_END.finditer(text, cover_end))}
    laid_out = []
    for first, last in pairwise(sorted(cut for cut in cuts if not start < cut < end)):
        kind = (
            "cover" if last <= cover_end else "heading" if last - first < 64 and text[first:last].isupper() else "prose"
        )
        mark_from, mark_to = (start, end) if first <= start < end <= last else (last, last)
        laid_out.append(Paragraph(kind, text[first:mark_from], text[mark_from:mark_to], text[mark_to:last]))
    return laid_out
