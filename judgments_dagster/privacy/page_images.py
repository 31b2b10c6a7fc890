"""Draws a passage on its PDF page. It uses PDFium, so call it in a worker process."""

import io
import re

import pdfplumber

from judgments_dagster.documents.files import read_bytes
from judgments_dagster.errors import BadInput
from judgments_dagster.privacy import mask
from judgments_dagster.runtime.digest import digest
from judgments_dagster.text.folding import NOT_A_WORD

_WIDTH_PIXELS = 1100
_MARGIN_POINTS = 70
_MARKER, _BLACK = (255, 205, 40, 110), (0, 0, 0, 255)


def highlight_passage(
    files: list[tuple[str, str]], page_number: int, before: str, passage: str, *, masked: bool
) -> bytes:
    """A PNG of the lines around the passage. `before`, the page's text up to it, picks the occurrence."""
    with pdfplumber.open(io.BytesIO(_unchanged_file(files)), pages=[page_number + 1]) as pdf:
        page = pdf.pages[0]
        characters = [character for character in page.chars for _ in character["text"]]
        text = "".join(character["text"] for character in page.chars)
        places = [place for place, letter in enumerate(text) if letter.isalnum()]
        wanted = NOT_A_WORD.sub("", passage)
        found = (
            [match.start() for match in re.finditer(re.escape(wanted), "".join(text[place] for place in places))]
            if wanted
            else []
        )
        marked = []
        if found:
            first = found[min(NOT_A_WORD.sub("", before).count(wanted), len(found) - 1)]
            marked = characters[places[first] : places[first + len(wanted) - 1] + 1]
            top, bottom = (
                min(c["top"] for c in marked) - _MARGIN_POINTS,
                max(c["bottom"] for c in marked) + _MARGIN_POINTS,
            )
            page = page.crop((page.bbox[0], max(page.bbox[1], top), page.bbox[2], min(page.bbox[3], bottom)))
        # A scan has no positions, so its page is shown whole.
        image = page.to_image(
            resolution=72 * _WIDTH_PIXELS / max(pdf.pages[0].width, pdf.pages[0].height / 2), antialias=True
        )
        image.draw_rects(marked, fill=_MARKER, stroke_width=0)
        if masked:
            image.draw_rects(
                [c for c, plain, shown in zip(characters, text, mask(text), strict=True) if plain != shown],
                fill=_BLACK,
                stroke_width=0,
            )
        png = io.BytesIO()
        image.save(png, quantize=False)
        return png.getvalue()


def _unchanged_file(files: list[tuple[str, str]]) -> bytes:
    for path, file_hash in files:
        try:
            if digest(data := read_bytes(path)) == file_hash and b"%PDF-" in data[:1024]:
                return data
        except BadInput:
            continue
    raise BadInput("The PDF has moved or changed. Run `judgments run` on its new place to see its pages again.")
