"""Finds where known persons are mentioned: by any part of the name, in any order and case, broken or with a slip."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from judgments_dagster.privacy import cues
from judgments_dagster.privacy.patterns import Pattern, occurrences, words_after, words_before
from judgments_dagster.privacy.persons import Person
from judgments_dagster.privacy.slips import SHORTEST, ends_of, is_slip
from judgments_dagster.privacy.vocabulary import vocabulary

# "RossiMario" is two words, and "R0ssi" one.
_CAPITALIZED = Pattern(r"[A-ZÀ-ÝĀ-ž](?:[a-zß-ÿĀ-žﬀ-ﬄ\d]+|[A-ZÀ-ÝĀ-ž\d]*)")
_NEXT_PIECE = re.compile(r"[-\xad\ufffe]?\s*([^\W_]+)")
_BETWEEN_WORDS = re.compile(r"[\s'-]*(?:(?:d[aei]\w{0,3}|l[aeio]|d|v[ao]n)[\s']+)?")
_WORD = re.compile(r"\w+")
_WORD_BEFORE = re.compile(r"([^\W\d_]+)(?:'|\s+)$")
_WORD_AFTER = re.compile(r"\s{1,3}([^\W\d_]+)")
_NAME_BEFORE = re.compile(r"(?:[A-ZÀ-Ý][^\W\d_]+[ '’-]+){1,3}$")


class Mention(NamedTuple):
    start: int
    end: int
    persons: frozenset[int]  # those whom it may mean
    words: tuple[str, ...]
    is_doubtful: bool = False  # a slip that could as well be another word


class Mentions:
    def __init__(self, persons: Sequence[Person]) -> None:
        self._known = vocabulary()
        self._persons = [tuple(map(str.lower, person)) for person in persons]
        self._common_words = {word.lower() for person in persons for word in person if not word.islower()}
        bearers = defaultdict[str, set[int]](set)
        for number, person in enumerate(self._persons):
            for word in set(person) - self._known.particles:
                bearers[word].add(number)
        self._bearers: dict[str, frozenset[int]] = {word: frozenset(numbers) for word, numbers in bearers.items()}
        self._beginnings = {word[:length] for word in bearers for length in range(1, len(word))}
        self._by_end: defaultdict[str, list[str]] = defaultdict(list)
        for word in bearers:
            for end in ends_of(word):
                self._by_end[end].append(word)

    def find(self, text: str, folded: str) -> Iterator[Mention]:
        for mention in self._joined(self.words(text, folded), folded):
            if len(mention.words) > 1 or self._stands_for_a_person(mention, text, folded):
                yield self._with_particle(mention, folded)

    def words(self, text: str, folded: str) -> list[Mention]:
        """Each word of a name, whatever it means there."""
        found: dict[int, tuple[int, str]] = {}
        doubtful = set()
        for word in self._bearers:
            for start in occurrences(folded, word):
                found[start] = start + len(word), word
        for capitalized in _CAPITALIZED.finditer(text):
            start, end = capitalized.span()
            written = normalize("NFKC", folded[start:end])  # "Raﬀa"
            if written in self._beginnings and (whole := self._mended(written, folded, end)):
                found[start] = whole
            elif start not in found and (name := self._meant(written)):
                found[start] = end, name
                is_short = len(written) <= SHORTEST and written.isalpha()
                if written != name and (is_short or name in self._known.given_names):
                    doubtful.add(start)
        return [
            Mention(start, end, self._bearers[word], (word,), start in doubtful)
            for start, (end, word) in sorted(found.items())
        ]

    def _mended(self, written: str, folded: str, end: int) -> tuple[int, str] | None:
        """ "Barto-\\nlozzi", "R O S S I"."""
        while written in self._beginnings and (piece := _NEXT_PIECE.match(folded, end)):
            written, end = written + piece[1], piece.end()
            if written in self._bearers:
                return end, written
        return None

    def _meant(self, written: str) -> str | None:
        if written in self._bearers:
            return written
        if written in self._known.never_names:
            return None
        first, last = ends_of(written)
        for name in self._by_end.get(first, []) + self._by_end.get(last, []):
            if is_slip(written, name) and not any(written in words for words in self._known):
                return name
        return None

    def _joined(self, words: list[Mention], folded: str) -> list[Mention]:
        joined: list[Mention] = []
        for word in words:
            last = joined[-1] if joined else None
            if last and word.start < last.end:
                continue
            if (
                last
                and last.persons & word.persons
                and word.words[0] not in last.words
                and _BETWEEN_WORDS.fullmatch(folded, last.end, word.start)
            ):
                joined[-1] = Mention(last.start, word.end, last.persons & word.persons, last.words + word.words)
            else:
                joined.append(word)
        return joined

    def _stands_for_a_person(self, mention: Mention, text: str, folded: str) -> bool:
        """One word alone may be a word, a town, a cited case, or part of a judge's name."""
        (word,), known = mention.words, self._known
        before, after = words_before(folded, mention.start), words_after(folded, mention.end)
        introduction = cues.introduction(before)
        if mention.is_doubtful and not introduction:
            return False
        is_after_a_clause = before.endswith(" giudice")  # "secondo il giudice Neri doveva pagare"
        before_name = words_before(folded, _start_of_name(text, mention.start))
        if not is_after_a_clause and cues.is_judge(before_name, folded, mention.end):
            return False
        if introduction == "title":
            return True
        is_capitalized = text[mention.start].isupper()
        if word in known.seldom_names:
            start = self._with_particle(mention, folded).start  # "il Del Giudice", but not "La Corte ritiene"
            has_particle = (
                start < mention.start
                and text[start].isupper()
                and text[max(0, start - 3) : start].rstrip()[-1:].islower()
            )
            return is_capitalized and bool(introduction or has_particle or cues.FIRM.match(after))
        is_word = word in known.ordinary_words or word in known.given_names or word in self._common_words
        if not is_capitalized and (is_word or len(word) < SHORTEST):
            return False
        if cues.is_no_person(before, after):
            return False
        is_given_name = word in known.given_names and not any(
            known.given_names.issuperset(set(self._persons[number]) - known.particles) for number in mention.persons
        )
        return not (is_given_name and self._is_beside_another_name(mention, text, folded))

    def _is_beside_another_name(self, mention: Mention, text: str, folded: str) -> bool:
        neighbours = (
            _WORD_BEFORE.search(folded, max(0, mention.start - 30), mention.start),
            _WORD_AFTER.match(folded, mention.end),
        )
        return any(
            text[word.start(1)].isupper() and word[1] not in self._known.never_names and word[1] not in self._bearers
            for word in neighbours
            if word
        )

    def _with_particle(self, mention: Mention, folded: str) -> Mention:
        previous = _WORD_BEFORE.search(folded, max(0, mention.start - 10), mention.start)
        if previous and previous[1] in self._known.particles:
            pair = previous[1], mention.words[0]
            if any(pair in zip(self._persons[n], self._persons[n][1:], strict=False) for n in mention.persons):
                return mention._replace(start=previous.start())
        return mention


def _start_of_name(text: str, place: int) -> int:
    """Goes back over the given names, but not over an office."""
    name = _NAME_BEFORE.search(text, max(0, place - 50), place)
    for word in reversed(list(_WORD.finditer(text, name.start(), place))) if name else ():
        if word[0].lower() not in vocabulary().given_names:
            break
        place = word.start()
    return place
