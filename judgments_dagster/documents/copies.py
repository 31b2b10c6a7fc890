"""Tells another form of a judgment from a corrected copy, and from another text."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple

from judgments_dagster.documents.cleaning import without_stamp
from judgments_dagster.runtime.digest import digest
from judgments_dagster.text.folding import NOT_A_WORD

_SHARED_PAIRS = 0.85
_WORD = re.compile(r"[^\W_]+")


class Copy(NamedTuple):
    text: str
    is_pdf: bool
    is_scan: bool


def wording_digest(text: str) -> str:
    return digest(NOT_A_WORD.sub("", text.lower()))


def compare(stored: Copy, arrived: Copy) -> Literal["same", "corrected", "different"]:
    if wording_digest(without_stamp(stored.text)) == wording_digest(without_stamp(arrived.text)):
        return "same"
    if not is_same_text(stored.text, arrived.text):
        return "different"
    return "same" if stored.is_scan or arrived.is_scan else "corrected"


def is_same_text(one: str, other: str) -> bool:
    first, second = (set(pairwise(NOT_A_WORD.split(text.lower()))) for text in (one, other))
    return len(first & second) >= _SHARED_PAIRS * max(len(first), len(second))


def withdrawn(earlier_text: str, current_text: str) -> Callable[[str], str]:
    """Stars over the names and codes that a judgment no longer has. The length stays."""
    gone = {word.lower() for word in _WORD.findall(earlier_text) if not word.islower()}
    gone -= set(_WORD.findall(current_text.lower()))
    return lambda prose: _WORD.sub(lambda word: "*" * len(word[0]) if word[0].lower() in gone else word[0], prose)
