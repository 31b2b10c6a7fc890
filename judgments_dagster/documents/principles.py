"""Finds the principles of law that a ruling of the Cassazione states as its own."""

import re

_ANNOUNCED = re.compile(r"seguent[ei]\s+princip(?:io|i|ii)\s+di\s+diritto[^«“\"<]{0,120}(?:«|“|\"|<<)\s*")
_CLOSES = re.compile(r"»|”|\"|>>")


def find_principles(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Their spans, without the quotation marks."""
    return [
        (announced.end(), closing.start())
        for announced in _ANNOUNCED.finditer(text, start, end)
        if (closing := _CLOSES.search(text, announced.end(), end))
    ]
