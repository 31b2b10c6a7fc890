"""Finds the sentences of a judgment that a statement retells, by the stems that they share."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from judgments_dagster.documents.sentences import sentence_bounds
from judgments_dagster.issues import Passage
from judgments_dagster.text.folding import fold, unaccent
from judgments_dagster.text.stems import stem
from judgments_dagster.verification.evidence import Evidence
from judgments_dagster.verification.verdict import MARKER
from judgments_dagster.verification.wording import STOP_WORDS


class Kind(NamedTuple):
    """How one kind of statement is aligned. A share is of the statement's stems, weighed by their rarity."""

    least_share: float  # below which it has no passage
    reach: int  # sentences on either side of the best one
    cost: float  # the share that a thousand more characters must bring
    is_the_courts: bool  # so that a party's words cannot support it


FACT = Kind(0.33, 2, 0.25, is_the_courts=False)
OUTCOME = Kind(0.30, 2, 0.25, is_the_courts=True)
REASON = Kind(0.25, 2, 0.2, is_the_courts=True)
REASONING = Kind(0.30, 12, 0.07, is_the_courts=True)

_SEEDS = 3  # the best sentences, from each of which a passage is grown
_LONGEST_SENTENCE = 900  # characters; a longer one is cut, or it would have every statement's words
_NEXT_TO_ITS_SOURCE = 0.25  # the share that a reason gains in a sentence with its citation
_STEM_LENGTH = 6  # letters; "notifica" and "notificazione" differ after them
# Words that say nothing of their own, or with which an extractor reports what the judgment says.
_EMPTY = STOP_WORDS | frozenset(
    """
    anche ancora avere aveva avevano come cosi deve devono dove era erano essendo essere gia ha hanno inoltre loro ma
    mentre ne nonche pertanto piu poiche quale quali quanto quella quelle quelli quello questa queste questi questo
    quindi se si sia siano sono stata state stati stato stessa stesso sua sue suo suoi tale tali viene
    art artt comma n nn giudice corte collegio cita citato citata richiama richiamato richiamata ritenuto ritiene
    rileva rilevato osserva stabilisce stabilito afferma affermato conferma sottolinea evidenzia chiarisce
    """.split()  # noqa: SIM905
)
_ALIKE = {"respin": "rigett", "accolt": "accogl", "agenz": "uffic", "ricorr": "contri"}
_SPACED = bytes(byte if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))
_PAUSE = re.compile(r"(?s).{300,}[;:]\s+|.{300,}[,\n]\s*|.+\s")


def likeness(statement: str, other: str) -> float:
    """The share of the statement's stems that the other text has."""
    keys = _keys(statement).keys()
    return len(keys & _keys(other).keys()) / (len(keys) or 1)


class Aligner:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._bounds = list(_bounds(evidence))
        words = _spaced(evidence.folded)
        self._sentences = [set(map(_key, words[start:end].split())) for start, end in pairwise(self._bounds)]
        self._holders: dict[str, list[int]] = {}
        for place, keys in enumerate(self._sentences):
            for key in keys:
                self._holders.setdefault(key, []).append(place)
        self._first_reason = self._place(evidence.judgment.sections.reasons)

    def find(self, statement: str, kind: Kind, near: Iterable[int] = ()) -> Passage | None:
        """`near` has the positions of the citations that the statement is about."""
        found = self.weigh(statement, kind, near)
        return found[1] if found and found[0] >= kind.least_share else None

    def weigh(self, statement: str, kind: Kind, near: Iterable[int] = ()) -> tuple[float, Passage] | None:
        """The best passage, however poor, with its share."""
        weights = self._weights(statement)
        scores: dict[int, float] = {}
        for key, weight in weights.items():
            for place in self._holders.get(key, ()):
                scores[place] = scores.get(place, 0) + weight
        anchors = {self._place(position) for position in near}
        for place in anchors:
            scores[place] = scores.get(place, 0) + _NEXT_TO_ITS_SOURCE
        seeds = []
        for place in sorted(scores, key=scores.__getitem__, reverse=True):
            if self._may_support(place, kind):
                seeds.append(place)
                if len(seeds) == _SEEDS:
                    break
        if not seeds:
            return None
        _, share, first, last = max(self._grow(seed, weights, kind, anchors) for seed in seeds)
        start, end = self._bounds[first], self._bounds[last + 1]
        words = self._evidence.text[start:end]
        return share, Passage(end - len(words.lstrip()), start + len(words.rstrip()))

    def _weights(self, statement: str) -> dict[str, float]:
        count = len(self._sentences) + 10
        weights = {key: math.log(count / len(self._holders.get(key, "1"))) for key in _keys(statement)}
        total = sum(weights.values())
        return {key: weight / total for key, weight in weights.items()}

    def _may_support(self, place: int, kind: Kind) -> bool:
        if not kind.is_the_courts:
            return True
        middle = (self._bounds[place] + self._bounds[place + 1]) // 2
        return self._evidence.speaker_at(middle) == "court"

    def _grow(
        self, seed: int, weights: dict[str, float], kind: Kind, anchors: set[int]
    ) -> tuple[float, float, int, int]:
        """Its worth, its share, and its first and last sentence."""
        bounds, sentences, cost = self._bounds, self._sentences, kind.cost / 1000
        floor = min(seed, self._first_reason) if kind.is_the_courts else 0
        missing = weights.keys() - sentences[seed]
        ends = []
        for places in (
            range(seed + 1, min(seed + 1 + kind.reach, len(sentences))),
            range(seed - 1, max(seed - 1 - kind.reach, floor - 1), -1),
        ):
            end, left, gain = seed, missing, 0.0
            for place in places:
                gain -= cost * (bounds[place + 1] - bounds[place])
                if shared := left & sentences[place]:
                    left = left - shared
                    gain += math.fsum(map(weights.__getitem__, shared))
                    if gain > 0:
                        end, missing, gain = place, left, 0.0
            ends.append(end)
        last, first = ends
        share = 1 - math.fsum(map(weights.__getitem__, missing))
        bonus = _NEXT_TO_ITS_SOURCE * any(first <= place <= last for place in anchors)
        return share + bonus - cost * (bounds[last + 1] - bounds[first]), share, first, last

    def _place(self, position: int) -> int:
        return min(bisect_right(self._bounds, position), len(self._sentences)) - 1


def _bounds(evidence: Evidence) -> Iterator[int]:
    text = evidence.text
    bounds = {*sentence_bounds(text, 0, len(text), evidence.citations), *evidence.judgment.sections}
    for start, end in pairwise(sorted(bounds)):
        yield start
        while end - start > _LONGEST_SENTENCE:
            pause = _PAUSE.match(text, start, start + _LONGEST_SENTENCE * 2 // 3)
            start = pause.end() if pause else start + _LONGEST_SENTENCE
            yield start
    yield len(text)


def _keys(statement: str) -> dict[str, None]:
    """In the statement's order, so that sums over them come out the same in every process."""
    keys = dict.fromkeys(map(_key, _spaced(unaccent(fold(statement.replace(MARKER, "")))).split()))
    keys.pop("", None)
    return keys


def _spaced(folded: str) -> bytes:
    """Letters and digits at their offsets, with spaces between. Bytes split several times as fast as a pattern."""
    return folded.encode("ascii", "replace").translate(_SPACED)


@lru_cache(maxsize=2**16)
def _key(word: bytes) -> str:
    written = word.decode()
    if written.isdigit():
        return written.lstrip("0")
    if written in _EMPTY or len(written) == 1:
        return ""
    key = stem(written)[:_STEM_LENGTH]
    return _ALIKE.get(key, key)
