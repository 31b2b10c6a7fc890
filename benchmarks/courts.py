"""Scores names, winners, results and decisions under review against the reference data.

JUDGMENTS_REFERENCE_DATA=FOLDER python -m benchmarks.courts
"""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.identity import Identity, read_identity
from judgments_dagster.documents.judgment import structure
from judgments_dagster.text.folding import name_key

_REGIONS = {name_key(court.place): court.code for court in COURTS.values() if court.degree == 2}


def _labelled(folder: Path, *, held_out: bool) -> list[tuple[dict[str, Any], str]]:
    labels = [json.loads(line) for line in (folder / "labels.jsonl").read_text("utf-8").splitlines()]
    return [
        (one, (folder / "texts" / one["file"]).read_text("utf-8")) for one in (labels[2::3] if held_out else labels)
    ]


def score_rulings(data: Path, *, held_out: bool = False) -> Counter[str]:
    right = Counter[str]()
    for label, text in _labelled(data / "cassazione", held_out=held_out):
        identity, below = read_identity(text, label["file"]), label["reviewed"]
        judgment = structure(text, [0], identity, label["file"])
        reviewed = Identity(_REGIONS[name_key(below["region"])], below["number"], below["year"], None).name
        right.update(
            rulings=1,
            name=identity.name == f"Cassazione_{label['number']}_{label['year']}",
            reviewed=judgment.reviewed == [reviewed],
            principle=bool(judgment.principles) == label["states_principle"],
            **{key: int(getattr(judgment, key) == label[key]) for key in ("kind", "brought_by", "outcome", "result")},
        )
    return right


def score_appeals(data: Path, *, held_out: bool = False, with_cover: bool = True) -> Counter[str]:
    winners = Counter[str]()
    for label, text in _labelled(data / "vat", held_out=held_out):
        judgment = structure(text, [0])
        outcome = (judgment if with_cover else structure(text[judgment.sections.facts :], [0])).outcome
        if label["outcome"]:
            winners["right" if outcome == label["outcome"] else "unknown" if outcome == "other" else "inverted"] += 1
    return winners


if __name__ == "__main__":
    folder = Path(os.environ["JUDGMENTS_REFERENCE_DATA"])
    for part, is_held_out in (("All", False), ("The third that was held out", True)):
        print(f"{part}\n  Cassazione: {dict(score_rulings(folder, held_out=is_held_out))}")
        print(f"  Appeals: {dict(score_appeals(folder, held_out=is_held_out))}")
        print(f"  Without their covers: {dict(score_appeals(folder, held_out=is_held_out, with_cover=False))}")
