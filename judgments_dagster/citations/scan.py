"""Finds the few places in a text where a citation can start."""

import re
from collections.abc import Iterable
from enum import Flag, auto
from itertools import accumulate, groupby

from judgments_dagster.citations.case_law import DECISION_WORDS
from judgments_dagster.citations.numbering import MONTHS, pattern
from judgments_dagster.citations.tables import NAMED_ACTS, SOURCE_TYPES
from judgments_dagster.text.lexicon import expand


class Opening(Flag):
    PROVISION = auto()
    ACT = auto()
    DECISION = auto()


_PROVISION_WORDS = (
    "art|artt|articolo|articoli|artic|artcolo|artiolo|articlo|att|arrt"
    "|comma|commi|lettera|lett|allegato|all|considerando|punto|paragrafo"
)


def _first_words() -> dict[str, list[Opening]]:
    spellings = [
        (_PROVISION_WORDS, Opening.PROVISION),
        (f"{DECISION_WORDS}|sez|sezione|causa|cause|c|t", Opening.DECISION),
    ]
    spellings += [
        (t.spellings, Opening.DECISION if t.kind == "case_law" else Opening.ACT) for t in SOURCE_TYPES.values()
    ]
    spellings += [(act.spellings, Opening.ACT) for act in NAMED_ACTS if act.alone]
    spellings += [("convenzione|trattato|finanziaria|decisione", Opening.ACT)]
    openings: dict[str, set[Opening]] = {}
    for names, opening in spellings:
        for words in expand(names):
            # Initials are also written as one word: "dpr", "dlgs".
            joined = accumulate(words) if len(words[0]) <= 2 else words[:1]
            for word in joined:
                if word == words[0] or (len(word) <= 8 and word.isalpha() and word != "di"):
                    openings.setdefault(word, set()).add(opening)
    return {word: [opening for opening in Opening if opening in found] for word, found in openings.items()}


def _as_tree(words: Iterable[str]) -> str:
    """An alternation that shares prefixes, which `re` would otherwise try word by word."""
    branches = [
        first and re.escape(first) + _as_tree(word[1:] for word in group)
        for first, group in groupby(sorted(words), lambda word: word[:1])
    ]
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(reversed(branches))})"


def mend(folded: str) -> str:
    """Undoes what scanning and conversion do to citations: "6o2", "l972", "dicernbre". The length stays."""
    if "\n\n" in folded:
        folded = _PAGE_NUMBER.sub(lambda number: " " * len(number[0]), folded)
    folded = _GLUED_SIGN.sub(" n", folded.replace("ernbre", "embre "))
    if "-\n" in folded:
        folded = _SPLIT_WORD.sub(
            lambda split: f"{word}  " if (word := split[1] + split[2]) in MONTHS else split[0], folded
        )
    for misread in _MISREAD_DIGITS:
        folded = misread.sub(lambda match: match[0].replace("o", "0").replace("l", "1"), folded)
    return folded


# Apart, since `re` finds a fixed beginning much sooner than a choice of them.
_MISREAD_DIGITS = (
    pattern(r"[0-9][ol]o*(?=\d)"),
    pattern(r"l9(?<=[\s/]l9)\d\d(?![\d/])"),
    pattern(r" l(?=[\d,]| del)(?:(?<=art\. l)|(?<=comma l))"),
)
_PAGE_NUMBER = pattern(r"\n\n(?<![n.]\n\n)(?<!comma\n\n)\d\d?\n\n")
_GLUED_SIGN = pattern(r"n\.(?:(?<=nzan\.)|(?<=laren\.)|(?<=eggen\.)|(?<=reton\.)|(?<=ionen\.))")
_SPLIT_WORD = pattern(r"(?<=\d )([a-z]{2,7})-\n([a-z]{2,7})")
# A word that lost its space or apostrophe, and where the citation starts in it.
GLUED = {before + "art": len(before) for before in ("ex", "l", "dell", "dall", "all", "nell", "sull")}
GLUED |= {before + "cass": len(before) for before in ("e", "cfr", "v")}
OPENINGS = _first_words()
# It starts with the character before the word, because `re` skips ahead fast only to a set of characters.
FIRST_WORD = pattern(rf"[^a-zà-ù]({_as_tree([*OPENINGS, *GLUED])})(?![a-zà-ù'])")
