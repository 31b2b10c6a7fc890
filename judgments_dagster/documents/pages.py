"""The raw text of each page of a PDF or a text file. PDFium can crash or hang, so call this in a worker process."""

import math
import re
from collections import Counter
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from judgments_dagster.documents.decoding import decode
from judgments_dagster.documents.files import read_bytes
from judgments_dagster.errors import BadInput
from judgments_dagster.runtime.digest import digest
from judgments_dagster.text.printable import UNPRINTABLE

MAX_PAGES = 500
MAX_CHARACTERS = 2_000_000
_FEWEST_CHARACTERS = 80  # a scan may carry a stamp or a page number as text
_LINE = re.compile(r"[^\r\n]+")
_WEB_PAGE = re.compile(rb"<(?:!doctype html|html|head|body)\b", re.IGNORECASE)


class Pages(NamedTuple):
    file_hash: str
    is_pdf: bool
    texts: list[str]
    scanned: list[int]  # the pages that are only an image


def read_pages(path: str) -> Pages:
    data = read_bytes(path)
    head = data[:1024]
    if b"%PDF-" in head and not head.startswith(b"PK\x03\x04"):
        return Pages(digest(data), True, *_read_pdf(data))
    if _WEB_PAGE.search(head):
        raise BadInput("a web page, not a judgment; download it again")
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise BadInput("an office document, or an archive inside an archive; give a PDF or a text file")
    if path.lower().endswith(".pdf"):
        raise BadInput("not a PDF, despite its name")
    _check_length(len(data) // 4)
    text, unprintable = UNPRINTABLE.subn(" ", decode(data).replace("\f", "\n"))
    if unprintable > 10 + len(text) // 50:
        raise BadInput("neither a PDF nor text")
    _check_length(len(text))
    return Pages(digest(data), False, [text], [])


def open_pdf(data: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code == pdfium.FPDF_ERR_PASSWORD
        raise BadInput("the PDF is password-protected" if locked else "the PDF is damaged or truncated") from None


def _read_pdf(data: bytes) -> tuple[list[str], list[int]]:
    # PDFium would rebuild what it can of a cut file, and lose pages without a word.
    if b"%%EOF" not in data[-(2**16) :]:
        raise BadInput("the PDF is truncated")
    texts: list[str] = []
    scanned = []
    with open_pdf(data) as pdf:
        if len(pdf) > MAX_PAGES:
            raise BadInput(f"{len(pdf)} pages, past the limit of {MAX_PAGES}")
        for number in range(len(pdf)):
            try:
                page = pdf[number]
                texts.append(_upright_text(page.get_textpage()))
            except pypdfium2.PdfiumError:
                raise BadInput(f"page {number + 1} of the PDF is damaged") from None
            if len(texts[-1].strip()) < _FEWEST_CHARACTERS and _is_mostly_image(page):
                scanned.append(number)
            page.close()
            _check_length(sum(map(len, texts)))
    return texts, scanned


def _upright_text(text_page: pypdfium2.PdfTextPage) -> str:
    """Leaves out lines at an angle to the rest: watermarks, and signatures along the margin."""
    lines = [
        (round(math.degrees(pdfium.FPDFText_GetCharAngle(text_page.raw, line.start())) / 10) % 36, line[0])
        for line in _LINE.finditer(text_page.get_text_range())
    ]
    weights: Counter[int] = Counter()
    for angle, line in lines:
        weights[angle] += len(line)
    upright = max(weights, key=weights.__getitem__, default=0)
    # Slanted type reports an angle too, of up to 20 degrees.
    text = "\n".join(line for angle, line in lines if min((angle - upright) % 36, (upright - angle) % 36) <= 2)
    # PDFium writes a hyphen at a line's end as U+FFFE, and Word's bullets come in the private range.
    return UNPRINTABLE.sub(" ", text.replace("\ufffe", "-\n").replace("\uf0a7", "•").replace("\uf0b7", "•"))


def _is_mostly_image(page: pypdfium2.PdfPage) -> bool:
    boxes = [image.get_bounds() for image in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE])]
    covered: float = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 4)


def _check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise BadInput(f"more text than the limit of {MAX_CHARACTERS:,} characters")
