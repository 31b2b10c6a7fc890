"""Finds the runs of capitalized words that could be a name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judgments_dagster.privacy import cues
from judgments_dagster.privacy.patterns import Pattern, uses, words_before
from judgments_dagster.privacy.vocabulary import vocabulary

_CAPITAL = "A-ZÀ-ÝĀ-ž"
# After the capital: perhaps hyphenated at a line's end, and no placeholder such as "Ricorrente_1".
_REST = r"[A-Za-zÀ-ÖØ-öø-ž]*+(?:-[^\S\n]*\n\s*[a-zà-ÿ]++)?+(?!\w)"
_WORD = Pattern(rf"[{_CAPITAL}]{_REST}")
_RUN = Pattern(rf"[{_CAPITAL}](?<!\w.){_REST}(?:(?:['’]\s?|-|[^\S\n]*+\n?[^\S\n]*+)[{_CAPITAL}]{_REST})*")
_VERB_OR_ADVERB = Pattern(r"\w{2,}(?:[aei]va(?:no)?|mente|[ae]ndo|isce)$")
_PROVINCE = Pattern(r"[a-zà-ù] [A-Z]{2}\b")  # "Foggia FG"
_TAKES_A_PREPOSITION = Pattern(r"(?:propost[oa]|s\.?n\.?c\.?|s\.?a\.?s\.?|ered[ei]|comune)$")  # "EREDI DI NERI"
_LONGEST_NAME = 6  # words


class Candidate(NamedTuple):
    words: tuple[str, ...]  # folded
    start: int
    end: int


def find_candidates(text: str, folded: str, cover: range) -> Iterator[Candidate]:
    """Past the cover, one word alone needs a cue right beside it."""
    never = vocabulary().never_names
    for run in _RUN.finditer(text):
        start, end = run.span()
        whole = folded[start:end]
        if whole in never or end - start < 2:
            continue
        if whole.isalpha():
            has_cue = start in cover or cues.may_introduce(folded, start) or folded.startswith(", nat", end)
            if has_cue and not _is_initials(run[0]):
                yield Candidate((whole,), start, end)
        elif not never.issuperset(whole.split()):
            for group in _groups(text, folded, start, end):
                words = _trimmed(group, text)
                if 0 < len(words) <= _LONGEST_NAME and not all(_is_initials(text[w.start : w.end]) for w in words):
                    yield Candidate(tuple(word.words[0] for word in words), words[0].start, words[-1].end)


def is_also_a_word(word: str, text: str) -> bool:
    """Whether the judgment has it in lower case, though it is no known name."""
    known = vocabulary()
    return word not in known.ordinary_words and word not in known.given_names and uses(word, text) > 0


def _groups(text: str, folded: str, start: int, end: int) -> Iterator[list[Candidate]]:
    """The words of a run, cut at those that are no name, and between the lines of a list."""
    known = vocabulary()
    group: list[Candidate] = []
    for match in _WORD.finditer(text, start, end):
        word = "".join(filter(str.isalpha, folded[match.start() : match.end()]))
        is_initial = len(word) == 1 and not folded.startswith("d'", match.start())
        if (
            word in known.never_names
            or is_initial
            or (word in ("da", "di") and _TAKES_A_PREPOSITION.search(words_before(folded, match.start())))
        ):
            yield group
            group = []
        else:
            group.append(Candidate((word,), *match.span()))
            if len(group) > 3 and "\n" in text[group[-3].end : group[-2].start]:
                yield group[:-2]
                group = group[-2:]
    yield group


def _trimmed(group: list[Candidate], text: str) -> list[Candidate]:
    """The word that opens the name's sentence, or the next line's, has a capital too."""
    known = vocabulary()
    while group and group[-1].words[0] in known.particles:
        group = group[:-1]
    if len(group) > 2 and group[-1].words == ("giudice",) and group[-2].words[0] not in known.particles:
        group = group[:-1]  # "Neri Anna Giudice"
    if len(group) > 1 and _PROVINCE.match(text, group[-2].end - 1):
        group = group[:-1]
    if len(group) > 1 and "\n" in text[group[-2].end : group[-1].start] and is_also_a_word(group[-1].words[0], text):
        group = group[:-1]
    if len(group) > 2 and (first := group[0].words[0]) not in known.particles:
        opens = text[max(0, group[0].start - 20) : group[0].start].rstrip()[-1:] in ".:;)"
        is_word = _VERB_OR_ADVERB.match(first) or is_also_a_word(first, text)
        if opens and is_word and text[group[0].start : group[0].end].istitle():
            return group[1:]
    return group


def _is_initials(written: str) -> bool:
    return written.isupper() and (len(written) <= 2 or not re.search("[AEIOUYÀÈÌÒÙ]", written[1:]))
