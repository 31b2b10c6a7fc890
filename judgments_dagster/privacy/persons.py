"""Finds the private persons that a judgment names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from judgments_dagster.privacy import cues
from judgments_dagster.privacy.patterns import Pattern, occurrences, words_after, words_before
from judgments_dagster.privacy.slips import is_slip
from judgments_dagster.privacy.vocabulary import vocabulary

# The folded words of a name. One that the judgment also uses as a word keeps its capital.
Person = tuple[str, ...]

_CAPITAL = "A-ZÀ-ÝĀ-ž"
# After the capital: perhaps hyphenated at a line's end, and no placeholder such as "Ricorrente_1".
_REST = r"[A-Za-zÀ-ÖØ-öø-ž]*+(?:-[^\S\n]*\n\s*[a-zà-ÿ]++)?+(?!\w)"
_WORD = Pattern(rf"[{_CAPITAL}]{_REST}")
_CAPITALIZED = Pattern(rf"[{_CAPITAL}](?<!\w.){_REST}(?:(?:['’]\s?|-|[^\S\n]*+\n?[^\S\n]*+)[{_CAPITAL}]{_REST})*")
_NEXT_IN_LIST = Pattern(r"(?:\s*\([^()]{0,60}\))?\s*(?:,|;|,?\s*\bed?\b)\s*$")
_BODY_STARTS = Pattern(r"avverso|avente\s+ad\s+oggetto|svolgimento|fatti\s+di\s+causa|(?:rilevato|ritenuto)\s+che")
_PLACE_AND_DATE = Pattern(r"(?s).*(?:cosi\W*\s+deciso|\n\s*[a-z]+,\s*(?:li\W*|il\s+)?\d\d?[\s./-]+\w+[\s./-]+\d{4})")
_LONGEST_COVER = 6000
_LONGEST_SIGNATURES = 1000
_LONGEST_NAME = 6  # words
_USES_OF_A_WORD = 3  # in lower case; fewer may be a name carelessly typed


class _Name(NamedTuple):
    words: Person
    start: int
    end: int


def find_persons(text: str, folded: str) -> list[Person]:
    """In the order of their first mention, each by the fullest form of the name."""
    parties = max(0, folded.find("propost", 0, _LONGEST_COVER))
    body = _BODY_STARTS.search(folded, parties, _LONGEST_COVER)
    cover_end = body.start() if body else 0
    found: dict[Person, None] = {}
    judges: set[frozenset[str]] = set()
    last_end, last_was_judge = -1000, False
    for name in _names(text, folded):
        is_next = name.start - last_end < 100 and bool(_NEXT_IN_LIST.match(folded, last_end, name.start))
        before, after = words_before(folded, name.start), words_after(folded, name.end)
        if cues.is_judge(before, folded, name.end) or (is_next and last_was_judge) or _is_signature(name, folded):
            judges.add(frozenset(name.words))
            last_end, last_was_judge = name.end, True
        elif _is_private(name.words, before, after, is_next=is_next, is_on_cover=name.start < cover_end):
            if len(name.words) > 1 or cues.introduction(before) == "title" or not _opens_a_sentence(name, text):
                found[name.words] = None
                last_end, last_was_judge = name.end, False
    # A judge is named again without the office. A surname alone may be a party's as well.
    private = [name for name in found if not any(len(judge.intersection(name)) == len(name) > 1 for judge in judges)]
    return [
        tuple(word.capitalize() if _is_a_common_word(word, text) else word for word in person)
        for person in merged(private)
    ]


def _opens_a_sentence(name: _Name, text: str) -> bool:
    """Of one word after a role, which may end a heading: "Conclusioni dell'appellante\\nRiformare la sentenza"."""
    starts_line = text[max(0, name.start - 80) : name.start].rstrip(" \t").endswith("\n")
    return _is_a_word(name.words[0], text) or (starts_line and text.count(text[name.start : name.end]) == 1)


def _is_signature(name: _Name, folded: str) -> bool:
    """A name that ends its line, after the place and date at the foot."""
    foot = len(folded) - _LONGEST_SIGNATURES
    if name.start < foot or folded[name.end :].partition("\n")[0].strip(" )"):
        return False
    dated = _PLACE_AND_DATE.match(folded, max(0, foot), name.start)
    return bool(dated and len(folded[dated.end() : name.start].split()) < 30 and len(folded[name.end :].split()) < 30)


def _names(text: str, folded: str) -> Iterator[_Name]:
    """Runs of capitalized words that could be a name. One word alone needs a cue right beside it."""
    never = vocabulary().never_names
    for run in _CAPITALIZED.finditer(text):
        start, end = run.span()
        whole = folded[start:end]
        if whole in never or end - start < 2:
            continue
        if whole.isalpha():
            previous = "".join(folded[max(0, start - 40) : start].rsplit(None, 1)[-1:])
            has_cue = previous in ("di", "de") or cues.introduction(previous) or folded.startswith(", nat", end)
            if has_cue and not _is_initials(run[0]):
                yield _Name((whole,), start, end)
        elif not never.issuperset(whole.split()):
            yield from _split_at_other_words(text, folded, start, end)


def _split_at_other_words(text: str, folded: str, start: int, end: int) -> Iterator[_Name]:
    known = vocabulary()
    groups: list[list[_Name]] = [[]]
    for match in _WORD.finditer(text, start, end):
        word = "".join(filter(str.isalpha, folded[match.start() : match.end()]))
        is_initial = len(word) == 1 and not folded.startswith("d'", match.start())
        if word in known.never_names or is_initial or (word == "da" and "propost" in words_before(folded, start)[-12:]):
            groups.append([])
        else:
            groups[-1].append(_Name((word,), *match.span()))
    for group in groups:
        while group and group[-1].words[0] in known.particles:
            group.pop()
        if any(not _is_initials(text[word.start : word.end]) for word in group):
            words = _without_neighbours(group, text)
            if len(words) <= _LONGEST_NAME:
                yield _Name(tuple(word.words[0] for word in words), words[0].start, words[-1].end)


def _without_neighbours(group: list[_Name], text: str) -> list[_Name]:
    """The word that opens the name's sentence, or the next line's, has a capital too."""
    known = vocabulary()
    if len(group) > 1 and "\n" in text[group[-2].end : group[-1].start] and _is_a_word(group[-1].words[0], text):
        group = group[:-1]
    first, *others = (word.words[0] for word in group)
    if len(others) > 1 and others[0] in known.given_names and not known.given_names.issuperset(others):
        opens = text[max(0, group[0].start - 20) : group[0].start].rstrip()[-1:] in ".:;)"
        if opens and first not in known.given_names and text[group[0].start : group[0].end].istitle():
            return group[1:]
    return group


def _is_initials(written: str) -> bool:
    return written.isupper() and (len(written) <= 2 or not re.search("[AEIOUYÀÈÌÒÙ]", written[1:]))


def _is_a_word(word: str, text: str) -> bool:
    """Whether the judgment has it in lower case, though it is no known surname."""
    known = vocabulary()
    return word not in known.ordinary_words and word not in known.given_names and _uses(word, text) > 0


def _is_a_common_word(word: str, text: str) -> bool:
    uses = 0 if word in vocabulary().particles else _uses(word, text)
    is_inflected = uses and any(_uses(word[:-1] + ending, text) for ending in "aeio" if ending != word[-1])
    return uses >= _USES_OF_A_WORD or bool(is_inflected)


def _uses(word: str, text: str) -> int:
    return sum(not text[place + len(word) : place + len(word) + 1].isalpha() for place in occurrences(text, word))


def _is_private(name: Person, before: str, after: str, *, is_next: bool, is_on_cover: bool) -> bool:
    known = vocabulary()
    words = [word for word in name if word not in known.particles]
    introduction = cues.introduction(before.removesuffix(" de"))
    if introduction == "title":
        return True
    if known.seldom_names.issuperset(words):
        return False
    is_full, is_firm = len(words) > 1, bool(cues.FIRM.match(after))
    if not is_firm and (introduction or cues.INTRODUCED.search(before[-45:])):
        return True
    has_given_name = not known.given_names.isdisjoint(words)
    if not is_firm and is_full and is_on_cover and cues.PARTY.search(before[-45:]):
        return True
    is_born = after.lstrip(", ").startswith(("nato ", "nata "))
    is_described = is_born or (is_full and not is_firm and bool(cues.DESCRIBED.match(after)))
    is_listed = is_next and is_full and not is_firm and (is_on_cover or has_given_name)
    if not (is_described or is_listed or (is_full and has_given_name)) or cues.is_no_person(before, after):
        return False
    if words[0] in known.seldom_names:  # "Piazza Mario Pagano", "San Marco"
        return is_listed or is_born
    return is_described or is_listed or known.in_place_names.isdisjoint(words)


def merged(names: list[Person]) -> list[Person]:
    """A name that is part of another, give or take a slip, is the same person."""
    persons: list[Person] = []
    for name in names:
        for place, person in enumerate(persons):
            if _is_part(name, person):
                break
            if _is_part(person, name):
                persons[place] = name
                break
        else:
            persons.append(name)
    return persons


def _is_part(name: Person, of: Person) -> bool:
    known = vocabulary()
    return all(
        word in of or word in known.particles or (word not in known.given_names and any(is_slip(word, o) for o in of))
        for word in name
    )
