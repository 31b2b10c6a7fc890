"""Finds the few places in a text where a citation can start."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from judgments_dagster.citations.grammar import LETTER, OPENING_WORDS, any_of, rule
from judgments_dagster.citations.misreadings import mend as mend
from judgments_dagster.citations.tables import NAMED_ACTS, SOURCE_TYPES
from judgments_dagster.text.lexicon import expand

_LONGEST_INITIALS = 8


def _first_words(spellings: str) -> Iterator[str]:
    for first, *others in expand(spellings):
        yield first
        if len(first) <= 2:  # Initials are also written as one word: "dpr", "dlgs".
            joined = accumulate([first, *others])
            yield from (word for word in joined if len(word) <= _LONGEST_INITIALS and word.isalpha() and word != "di")


COURT_WORDS = {word for t in SOURCE_TYPES.values() if t.kind == "case_law" for word in _first_words(t.spellings)}


def _openings() -> dict[str, list[str]]:
    names = [type_.spellings for type_ in SOURCE_TYPES.values() if type_.kind != "case_law"]
    names += [act.spellings for act in NAMED_ACTS if act.alone]
    openings = defaultdict(list)
    for kind, from_names in (("provision", ()), ("act", _first_words(";".join(names))), ("decision", COURT_WORDS)):
        for word in OPENING_WORDS[kind].union(from_names):
            openings[word].append(kind)
    return dict(openings)


# The kinds of phrase that each word can open, in the order in which to try them.
OPENINGS = _openings()
# It starts with the character before the word, because `re` skips ahead fast only to a set of characters.
FIRST_WORD = rule(rf"[^a-zà-ù] ({any_of(OPENINGS)}) (?!{LETTER}|')")
