"""Names what a passage is about, and words its question, from the tables in subjects.toml."""

import re
import tomllib
from collections import Counter
from importlib.resources import files
from typing import NamedTuple

from judgments_dagster.documents.sentences import Sentence


class Subject(NamedTuple):
    title: str
    cues: re.Pattern[str]
    question: str


_TABLES = tomllib.loads((files(__package__) / "subjects.toml").read_text("utf-8"))
SUBJECTS = [Subject(row["title"], re.compile(row["cues"]), row["question"]) for row in _TABLES["subjects"]]
_ACTS = {name: re.compile(cues) for name, cues in _TABLES["acts"].items()}
_TAXES = {name: re.compile(cues) for name, cues in _TABLES["taxes"].items()}
MERITS = Subject("Merito della pretesa", re.compile("(?!)"), "Se sia fondata la pretesa fatta valere con {act}")
_OPENING = 250  # characters


def subject_of(passage: list[Sentence]) -> Subject | None:
    """The opening sentence, where the judge names the ground, counts most."""
    whole = " ".join(sentence.folded for sentence in passage)
    scores = Counter({subject: len(subject.cues.findall(whole)) for subject in SUBJECTS})
    scores.update(dict.fromkeys(subjects_named(passage[0]), 3))
    subject, score = scores.most_common(1)[0]
    return subject if score >= 2 else None


def subjects_named(sentence: Sentence) -> list[Subject]:
    return [subject for subject in SUBJECTS if subject.cues.search(sentence.folded, 0, _OPENING)]


def word_question(subject: Subject, case: str) -> str:
    """`case` is the folded text that says which act and which tax the judgment is about."""
    acts = sorted((found.start(), name) for name, cues in _ACTS.items() if (found := cues.search(case)))
    ((tax, mentions),) = Counter({name: len(cues.findall(case)) for name, cues in _TAXES.items()}).most_common(1)
    question = subject.question.format(act=acts[0][1] if acts else "l'atto impugnato")
    if mentions > 1 and tax.lower() not in question.lower():
        question = f"Se, in materia di {tax},{question.removeprefix('Se')}"
    return f"{question}."
