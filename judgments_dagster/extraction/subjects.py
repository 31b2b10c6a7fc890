"""Names what a passage is about, and words its question, from the tables in subjects.toml."""

import re
import tomllib
from collections import Counter, defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from judgments_dagster.documents.sentences import Sentence


class Subject(NamedTuple):
    title: str
    question: str
    cues: str = ""
    is_narrow: bool = False


_TABLES = tomllib.loads((files(__package__) / "subjects.toml").read_text("utf-8"))
SUBJECTS = [Subject(**row, is_narrow=table == "narrow") for table in ("subjects", "narrow") for row in _TABLES[table]]
_ACTS = {name: re.compile(cues) for name, cues in _TABLES["acts"].items()}
_TAXES = {name: re.compile(cues) for name, cues in _TABLES["taxes"].items()}
MERITS = Subject("Merito della pretesa", "Se sia fondata la pretesa fatta valere con {act}")
_WORD_START = re.compile(r"\b(?=(\w..))\w+")
_OPENING = 250  # characters
_IN_OPENING = 3  # what a cue there adds
_NARROW, _BROAD = 1.5, 0.6  # the weights of the cues of a subject that would replace a ground's first
_LEAST, _ONE_MORE_EVERY = 1.5, 4000  # cues, and characters: a long passage names many things in passing
_ALWAYS_ENOUGH = 4


def subject_of(passage: list[Sentence]) -> Subject | None:
    """The opening sentence, where the judge names the ground, counts most."""
    scores = Counter(subject for subject in mentioned(passage) if not subject.is_narrow)
    scores.update(dict.fromkeys(subjects_named(passage[0]), _IN_OPENING))
    subject, score = max(scores.items(), key=lambda pair: pair[1], default=(None, 0))
    return subject if score >= _least(passage) else None


def name_of(subject: Subject, ground: list[Sentence]) -> Subject:
    """What a whole ground dwells on. That may not be the subject with which it began."""
    counts = Counter(mentioned(ground))
    own = counts[subject] + _IN_OPENING * any(subject in subjects_named(sentence) for sentence in ground[:1])
    scores = {
        other: count * (_NARROW if other.is_narrow else _BROAD)
        for other, count in counts.items()
        if count >= _least(ground)
    }
    other = max(scores, key=scores.__getitem__, default=MERITS)
    if scores.get(other, 0) >= max(own, 1):
        return other
    return subject if own >= _least(ground) - 1 else MERITS


def subjects_named(sentence: Sentence) -> list[Subject]:
    return [subject for place, subject in _cues_in(sentence.folded) if place < _OPENING and not subject.is_narrow]


def mentioned(passage: list[Sentence]) -> list[Subject]:
    """Once for each cue."""
    return [subject for sentence in passage for _, subject in _cues_in(sentence.folded)]


def word_question(subject: Subject, case: str) -> str:
    """`case` is the folded text that says which act and which tax the judgment is about."""
    acts = sorted((found.start(), name) for name, cues in _ACTS.items() if (found := cues.search(case)))
    ((tax, mentions),) = Counter({name: len(cues.findall(case)) for name, cues in _TAXES.items()}).most_common(1)
    question = subject.question.format(act=acts[0][1] if acts else "l'atto impugnato")
    if mentions > 1 and tax.lower() not in question.lower():
        question = f"Se, in materia di {tax},{question.removeprefix('Se')}"
    return f"{question}."


def _least(passage: list[Sentence]) -> float:
    return min(_LEAST + sum(len(sentence.folded) for sentence in passage) // _ONE_MORE_EVERY, _ALWAYS_ENOUGH)


@lru_cache(maxsize=1024)
def _cues_in(folded: str) -> list[tuple[int, Subject]]:
    by_start = _cues_by_start()
    return [
        (word.start(), subject)
        for word in _WORD_START.finditer(folded)
        for cue, subject in by_start.get(word[1], ())
        if cue.match(folded, word.start())
    ]


@cache
def _cues_by_start() -> dict[str, list[tuple[re.Pattern[str], Subject]]]:
    """So that one pass over the words finds them all."""
    by_start = defaultdict(list)
    for subject in SUBJECTS:
        for cue in subject.cues.split("; "):
            by_start[cue[:3]].append((re.compile(cue), subject))
    return by_start
