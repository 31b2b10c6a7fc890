"""Joins a PDF's pages into one text, so that no page number, running line or stamp breaks a sentence."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate

from judgments_dagster.documents.stamps import Stamp, find_stamps

PAGE_NUMBER = re.compile(
    r"[-–\s]*(?:pag(?:ina)?\.?\s*)?(?P<page>\d{1,3})(?:\s*(?:di|/)\s*\d{1,3})?[-–\s]*", re.IGNORECASE
)
_WATERMARK = re.compile(r"Corte di Cassazione\s*-\s*copia non ufficiale")
_EDGE = 2  # lines at the top and at the bottom of a page
_MOST_LAYERS = 2  # of running lines; pages that have more in common repeat each other's text

Lines = list[list[str]]  # of each page


def join_pages(pages: list[str]) -> tuple[str, list[int]]:
    """The clean text, and the offset at which each page starts. Clean pages stay as they are."""
    pages = [unicodedata.normalize("NFC", page).replace("ﬁ", "fi").replace("ﬂ", "fl") for page in pages]
    pages = [_WATERMARK.sub("", page) for page in pages]
    stamp = _first_page_stamp(pages[0]) if pages else None
    if stamp:
        pages = [_cut(page, (own for own in find_stamps(page) if own.says == stamp.says)) for page in pages]
    lines = _without_furniture(
        [[" ".join(line.split()) for line in page.splitlines() if line.strip()] for page in pages]
    )
    if stamp:
        lines[0].insert(0, " ".join(stamp.match[0].split()))
    texts = ["".join(line + "\n" for line in page) for page in lines]
    return "".join(texts), [0, *accumulate(map(len, texts[:-1]))]


def without_stamp(text: str) -> str:
    """For a text file, which keeps the stamp wherever its converter put it."""
    return _cut(text, find_stamps(text))


def _first_page_stamp(page: str) -> Stamp | None:
    # The portal draws its stamp last, so there it may well follow half a sentence.
    stamps = find_stamps(page)
    last = [stamp for stamp in stamps if not page[stamp.match.end() :].strip()]
    return next(iter(last or [stamp for stamp in stamps if stamp.is_sure]), None)


def _cut(text: str, stamps: Iterable[Stamp]) -> str:
    pieces, done = [], 0
    for stamp in stamps:
        pieces.append(text[done : stamp.match.start()])
        done = stamp.match.end()
    return "".join([*pieces, text[done:]])


def _without_furniture(pages: Lines) -> Lines:
    """Goes on until none is left, since a page number can hide a running line."""
    while (peeled := _peeled(pages, _is_page_number)) != pages:
        pages = peeled
    for _ in range(_MOST_LAYERS + 1):
        inner = _without_running_lines(peeled)
        if inner == peeled:
            return peeled
        peeled = inner
    return pages


def _without_running_lines(pages: Lines) -> Lines:
    on_edges = Counter(
        key
        for number, page in enumerate(pages, 1)
        for key in {_running_key(line, number) for line in page[:_EDGE] + page[-_EDGE:]}
    )
    running = {key for key, count in on_edges.items() if count >= max(2, len(pages) / 2)}
    return _peeled(pages, lambda line, number: _is_page_number(line, number) or _running_key(line, number) in running)


def _running_key(line: str, page_number: int) -> str:
    return re.sub(rf"^{page_number}\b|\b{page_number}(?= di \d+$|$)", "#", line)


def _is_page_number(line: str, page_number: int) -> bool:
    numbered = PAGE_NUMBER.fullmatch(line)
    return bool(numbered and abs(int(numbered["page"]) - page_number) <= 1)


def _peeled(pages: Lines, is_furniture: Callable[[str, int], bool]) -> Lines:
    """Only from the edge inwards, so that a line of the judgment shields those behind it."""
    peeled = []
    for number, lines in enumerate(pages, 1):
        first, last = 0, len(lines)
        while first < min(_EDGE, last) and is_furniture(lines[first], number):
            first += 1
        while last > max(first, len(lines) - _EDGE) and is_furniture(lines[last - 1], number):
            last -= 1
        peeled.append(lines[first:last])
    return peeled
