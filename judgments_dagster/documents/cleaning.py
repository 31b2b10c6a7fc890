"""Joins a PDF's pages into one text, so that no page number, running line or stamp breaks a sentence."""

import re
import unicodedata
from collections import Counter
from itertools import accumulate

STAMP = re.compile(
    r"Sentenza\s+n\.?\s*(?P<number>\d+)\s*/\s*(?P<year>\d{4})\s+Depositat[oa]\s+il\s+(?P<filed>\d\d?/\d\d?/\d{4})",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(
    r"[-–\s]*(?:pag(?:ina)?\.?\s*)?(?P<page>\d{1,3})(?:\s*(?:di|/)\s*\d{1,3})?[-–\s]*", re.IGNORECASE
)
_WATERMARK = re.compile(r"Corte di Cassazione\s*-\s*copia non ufficiale")
_EDGE = 2  # lines at the top and at the bottom of a page


def join_pages(pages: list[str]) -> tuple[str, list[int]]:
    """The clean text, and the offset at which each page starts."""
    pages = [unicodedata.normalize("NFC", page).replace("ﬁ", "fi").replace("ﬂ", "fl") for page in pages]
    pages = [_WATERMARK.sub("", page) for page in pages]
    stamp = STAMP.search(pages[0]) if pages else None
    if stamp:
        pages = [STAMP.sub(lambda other: "" if other.groups() == stamp.groups() else other[0], page) for page in pages]
    lines = [[" ".join(line.split()) for line in page.splitlines() if line.strip()] for page in pages]
    on_edges = Counter(
        key
        for number, page in enumerate(lines, 1)
        for key in {_running_key(line, number) for line in page[:_EDGE] + page[-_EDGE:]}
    )
    running = {key for key, count in on_edges.items() if count >= max(2, len(pages) / 2)}
    lines = [_without_furniture(page, number, running) for number, page in enumerate(lines, 1)]
    if stamp:
        lines[0].insert(0, " ".join(stamp[0].split()))
    texts = ["".join(line + "\n" for line in page) for page in lines]
    return "".join(texts), [0, *accumulate(map(len, texts[:-1]))]


def without_stamp(text: str) -> str:
    """For a text file, which keeps the stamp wherever its converter put it."""
    return STAMP.sub("", text) if "Depositat" in text else text


def _running_key(line: str, page_number: int) -> str:
    return re.sub(rf"^{page_number}\b|\b{page_number}(?= di \d+$|$)", "#", line)


def _without_furniture(lines: list[str], page_number: int, running: set[str]) -> list[str]:
    def is_furniture(line: str) -> bool:
        numbered = _PAGE_NUMBER.fullmatch(line)
        return (
            bool(numbered and abs(int(numbered["page"]) - page_number) <= 1)
            or _running_key(line, page_number) in running
        )

    # Only from the edge inwards, so that a line of the judgment shields those behind it.
    first, last = 0, len(lines)
    while first < min(_EDGE, last) and is_furniture(lines[first]):
        first += 1
    while last > max(first, len(lines) - _EDGE) and is_furniture(lines[last - 1]):
        last -= 1
    return lines[first:last]
