import csv
import json
import random
import re

import pytest

from judgments_dagster.citations import find_citations
from judgments_dagster.exchange.xml import ITALIAN, read_xml
from judgments_dagster.verification import load_whitelist, verify
from tests.unit.verification.claims import judge

TYPES = {italian: type_ for type_, italian in ITALIAN.types.items()}


@pytest.fixture(scope="module")
def labelled(data):
    with (data / "paper/references.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("whitelist", ["paper/principles.json", None])
def test_the_papers_references(data, labelled, whitelist):
    verdicts = {}
    for path in (data / "paper/run1").iterdir():
        text = (data / "paper/judgments" / f"{path.stem}.txt").read_text("utf-8")
        for v in verify(
            text, read_xml(path.read_bytes()).extraction.issues, load_whitelist(whitelist and data / whitelist)
        ).verdicts:
            verdicts.setdefault((path.stem, v.issue, v.reference), set()).add(v.verdict)
    kept = {tuple(row.values())[:3]: "kept" in verdicts[tuple(row.values())[:3]] for row in labelled}
    assert kept == {tuple(row.values())[:3]: row["supported"] == "True" for row in labelled}


def test_the_reference_cases(data):
    whitelist = load_whitelist(data / "paper/principles.json")
    for case in map(json.loads, (data / "cases/references.jsonl").read_text("utf-8").splitlines()):
        verdicts = judge(case["source"], case["claim"], TYPES[case["type"]], whitelist, own_number=(77, 2023)).verdicts
        assert all(verdict.verdict == "kept" for verdict in verdicts) == case["supported"], case


def test_a_changed_number_is_caught(data, labelled):
    chance, trials, escaped = random.Random(0), 0, []
    for row in labelled:
        text = (data / "paper/judgments" / f"{row['judgment']}.txt").read_text("utf-8")
        citations, present = find_citations(text), {int(number) for number in re.findall(r"\d+", text)}
        present |= {int(value) for c in citations for _, value in c.provision if value.isdigit()}  # inside a range
        for number in re.finditer(r"\d+", row["text"]) if row["supported"] == "True" else ():
            near = [
                n
                for n in range(max(1, int(number[0]) - 40), int(number[0]) + 40)
                if not {n, n % 100 if n > 1900 else n, 1900 + n, 2000 + n} & present
            ]
            for other in chance.sample(near, min(5, len(near))):
                claim = row["text"][: number.start()] + str(other) + row["text"][number.end() :]
                trials += 1
                if all(
                    v.verdict == "kept" for v in judge(text, claim, TYPES[row["type"]], citations=citations).verdicts
                ):
                    escaped.append(claim)
    assert trials > 1000
    assert len(escaped) <= 0.005 * trials, escaped
