"""How many surnames get out, how much is masked that need not be, and how long masking takes:

python -m benchmarks.masking
"""

import json
import os
import re
import time
from pathlib import Path
from typing import NamedTuple

from judgments_dagster.privacy import find_masker


class Leaks(NamedTuple):
    persons: int
    left: list[str]  # each mention that stayed, with the words around it
    surnames_out: int


def held_out(items):
    """Every third. The rules were written on the others."""
    return items[2::3]


def leaks(data, labels):
    """A person gets out if the surname is left with its capital, anywhere in the ruling."""
    persons, left, out = 0, [], 0
    for label in labels:
        text = (data / "cassazione/texts" / label["file"]).read_text("utf-8")
        shown = find_masker(text).text(text)
        for person in label["private_persons"]:
            surname = person.split()[-1]
            found = list(re.finditer(rf"\b(?:{surname}|{surname.upper()})\b", shown))
            left += [" ".join(shown[max(0, word.start() - 40) : word.end() + 20].split()) for word in found]
            persons, out = persons + 1, out + bool(found)
    return Leaks(persons, left, out)


def masked_words(texts):
    """The words that are masked, rightly or not, and how many words there are."""
    masked = []
    for text in texts:
        shown = find_masker(text).text(text)
        masked += [word[0] for word in re.finditer(r"\S+", text) if shown[word.start() : word.end()] != word[0]]
    return masked, sum(len(text.split()) for text in texts)


def read_labels(data):
    return [json.loads(line) for line in (data / "cassazione/labels.jsonl").read_text("utf-8").splitlines()]


def paper_texts(data):
    return [path.read_text("utf-8") for path in sorted((data / "paper/judgments").glob("*.txt"))]


def main():
    data = Path(os.environ["JUDGMENTS_REFERENCE_DATA"])
    labels, texts = read_labels(data), paper_texts(data)
    for name, some_labels, some_texts in ("held out", held_out(labels), held_out(texts)), ("all", labels, texts):
        found, (masked, words) = leaks(data, some_labels), masked_words(some_texts)
        print(f"{name}: {found.surnames_out} of {found.persons} surnames left", *found.left, sep="\n  ")
        print(f"{name}: {len(masked)} of the paper's {words:,} words masked: {' '.join(masked)}")
    started = time.process_time()
    maskers = [find_masker(text) for text in texts]
    found_at = time.process_time()
    for masker, text in zip(maskers, texts, strict=True):
        masker.text(text)
    scale = 1e7 / sum(map(len, texts))
    finding, masking = (found_at - started) * scale, (time.process_time() - found_at) * scale
    print(f"CPU time for 10,000 characters: {finding:.2f} ms to find the persons, {masking:.2f} ms to mask")


if __name__ == "__main__":
    main()
