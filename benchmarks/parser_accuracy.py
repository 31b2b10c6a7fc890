"""Scores the citation parser on the reference data: python -m benchmarks.parser_accuracy"""

import json
import os
import re
from pathlib import Path

from judgments_dagster.citations import find_citations


def samples(data, name):
    for line in (data / name).read_text("utf-8").splitlines():
        row = json.loads(line)
        text = row.get("text") or (data / "citations/documents" / row["document"]).read_text("utf-8")
        yield row.get("document") or text, text, set(row["ids"])


def score(data, name, report=print):
    """Counts the right, extra and missed identifiers of each text, as sets."""
    right = extra = missed = 0
    for label, text, expected in samples(data, name):
        found = {citation.id for citation in find_citations(text) if citation.id}
        if name.startswith("cases"):
            found = {re.sub(r"(~art\w+)-.*", r"\1", identifier) for identifier in found}
        right, extra, missed = (
            right + len(found & expected),
            extra + len(found - expected),
            missed + len(expected - found),
        )
        if found != expected:
            report(f"  {label!r}\n    extra {sorted(found - expected)}\n    missed {sorted(expected - found)}")
    return right, extra, missed


def f1(right, extra, missed):
    return 200 * right / (2 * right + extra + missed)


if __name__ == "__main__":
    for name in (
        "citations/phrases.jsonl",
        "citations/documents.jsonl",
        "cases/citations.jsonl",
        "cases/more_citations.jsonl",
    ):
        counts = score(Path(os.environ["JUDGMENTS_REFERENCE_DATA"]), name)
        print(f"{name}: F1 {f1(*counts):.1f} (right, extra, missed: {counts})")
