import csv
import json
import random
import re
from itertools import permutations

import pytest

from judgments_dagster.citations import find_citations
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.exchange.xml import ITALIAN, read_xml
from judgments_dagster.issues import Issue, Reference
from judgments_dagster.verification import MARKER, Whitelist, load_whitelist, verify

TYPES = {italian: type_ for type_, italian in ITALIAN.types.items()}


def judge(source, claim, type_="legislation", whitelist=None, **options):
    return verify(
        source,
        [Issue(id="Q1", references=[Reference(id="D1", type=type_, ref=claim, reason="Perché.")])],
        whitelist,
        **options,
    )


@pytest.mark.parametrize(
    ("source", "claim", "verdicts", "passed_on"),
    [
        ("Vale l'art. 7 dello Statuto del contribuente.", "art. 7 L. 212/2000", "kept", ["art. 7 l. 212/2000"]),
        ("Vale l'art. 7, comma 1, l. 212/2000.", "art. 7, comma 2, l. 212/2000", "repaired", ["art. 7 l. 212/2000"]),
        (
            "Vale l'art. 7 l. 212/2000, che al secondo comma elenca i dati.",
            "art. 7, comma 2, l. 212/2000",
            "kept",
            ["art. 7, comma 2, l. 212/2000"],
        ),
        (
            "Valgono l'art. 7 l. 212/2000 e l'art. 3 l. 241/1990.",
            "artt. 7 e 3 l. 212/2000",
            "kept removed",
            ["art. 7 l. 212/2000"],
        ),
        ("Vale l'art. 19 d.lgs. 546/1992.", "art. 19 D.L. 546/1992", "repaired", ["art. 19 d.lgs. 546/1992"]),
        (
            "Vale l'art. 1, comma 161, l. 296/2006.",
            "art. 161 l. 296/2006",
            "repaired",
            ["art. 1, comma 161, l. 296/2006"],
        ),
        ("Vale l'art. 19 del d.lqs. 546/1992.", "art. 19 d.lgs. 546/1992", "kept", ["art. 19 d.lgs. 546/1992"]),
        ("Vale l'art. 19, 546/92.", "art. 19 d.lgs. 546/1992", "kept", ["art. 19 d.lgs. 546/1992"]),
        ("Così CGUE, cause riunite C-439/04 e C-440/04.", "CGUE C-440/04", "kept", ["CGUE, causa C-440/04"]),
        ("Vale l'art. 12 delle preleggi.", "art. 12 c.c.", "removed", []),
        ("Vale l'art. 8 del contratto, conforme alla l. 392/1978.", "art. 8 l. 392/1978", "removed", []),
        ("Vale il decreto Ristori quater.", "decreto Ristori quater", "kept", ["decreto Ristori quater"]),
        ("Così Cass. 3 marzo 2020, n. 5811.", "Cass. 4 marzo 2020, n. 5811", "repaired", ["Cass. n. 5811/2020"]),
        ("Così CTR Lazio n. 5811/2020.", "Cass. n. 5811/2020", "repaired", ["CTR Lazio n. 5811/2020"]),
        ("Così CTR Lazio n. 58/2020 e CTP Bari n. 58/2020.", "Cass. n. 58/2020", "removed", []),
        ("Così Cass. n. 5811/20020.", "Cass. n. 5811/2020", "kept", ["Cass. n. 5811/2020"]),
        ("Così la sentenza n. 58/2020.", "Cass. n. 58/2020", "repaired", ["sentenza n. 58/2020"]),
        ("Appello avverso la sentenza n. 58/2020 della CTP di Bari.", "CTP Bari n. 58/2020", "removed", []),
        ("Per la Cassazione la cartella n. 5811/2020 è nulla.", "Cass. n. 5811/2020", "removed", []),
    ],
)
def test_verdicts(source, claim, verdicts, passed_on):
    result = judge(source, claim, "case_law" if claim[0] == "C" else "legislation")
    assert [verdict.verdict for verdict in result.verdicts] == verdicts.split()
    assert [reference.ref for reference in result.issues[0].references] == passed_on
    for reference in result.issues[0].references:
        assert 0 <= reference.start < reference.end <= len(source)


def test_the_own_number_is_no_precedent_wherever_it_stands():
    source = "Sentenza n. 77/2023\nLa Corte segue la Cassazione."
    assert not judge(source, "Cass. n. 77/2023", "case_law", own_number=(77, 2023)).issues[0].references


@pytest.mark.parametrize(
    ("source", "claim", "verdict"),
    [
        ("Manca la capacità contri-\nbutiva.", "principio di capacità contributiva", "kept"),
        ("Osta il divieto di bis in idem.", "principio del ne bis in idem", "kept"),
        ("È leso l'affidamento del contribuente.", "principio dell'affidamento", "kept"),
        ("È provato l'affidamento del servizio.", "principio dell'affidamento", "removed"),
    ],
)
def test_a_principle_is_invoked_by_its_sense(source, claim, verdict):
    assert [own.verdict for own in judge(source, claim, "principle").verdicts] == [verdict]


def test_a_bundle_is_split_and_each_member_keeps_the_reason():
    (issue,) = judge("Cass. n. 101/2020 e n. 202/2021", "Cass. nn. 101/2020, 999/2020, 202/2021", "case_law").issues
    assert [(r.id, r.urn, r.reason) for r in issue.references] == [
        ("D1.1", "ECLI:IT:CASS:2020:101CIV", "Perché."),
        ("D1.2", "ECLI:IT:CASS:2021:202CIV", "Perché."),
    ]


def test_every_prose_field_is_checked():
    prose = "Per l'art. 3 del D.Lgs. n. 471/1997 e gli artt. 2697 e 2729 c.c. Il giudice respinge."
    reference = Reference(id="D1", type="legislation", ref="art. 2697 c.c.", reason=prose)
    issue = Issue(
        id="Q1",
        title=prose,
        text=prose,
        outcome=prose,
        facts=[prose],
        references=[reference],
        reasoning=prose,
        summary=prose,
    )
    (clean,), verdicts = verify("Si applica l'art. 2697 c.c.", [issue])
    fields = {
        clean.title,
        clean.text,
        clean.outcome,
        *clean.facts,
        clean.references[0].reason,
        clean.reasoning,
        clean.summary,
    }
    assert fields == {f"Per l'{MARKER} e gli art. 2697 c.c.; {MARKER}. Il giudice respinge."}
    assert len({verdict.field for verdict in verdicts}) == 8


def test_prose_may_name_the_decision_under_appeal():
    source = "Appello avverso la sentenza n. 58/2020 della CTP di Bari."
    issue = Issue(id="Q1", summary="La CTP di Bari, con sentenza n. 58/2020, aveva respinto il ricorso.")
    assert verify(source, [issue]).issues == [issue]


@pytest.mark.parametrize(
    ("source", "claim", "name"),
    [
        ("Si tratta di costi non inerenti.", "Principio di inerenza dei costi", "principio di inerenza"),
        (
            "La sentenza è viziata da ultrapetizione.",
            "corrispondenza tra il chiesto ed il pronunciato",
            "principio di corrispondenza tra chiesto e pronunciato",
        ),
        ("Il legale rappresentante ha firmato.", "principio di legalità", None),
        ("L'ufficio è competente.", "principio di competenza", None),
        ("Vale il principio della firma leggibile.", "principio della firma leggibile", None),
    ],
)
def test_a_principle_must_be_listed_and_invoked(tmp_path, source, claim, name):
    names = [
        "principio di inerenza",
        "principio di corrispondenza tra chiesto e pronunciato",
        "principio di legalità",
        "principio di competenza",
    ]
    (path := tmp_path / "list.json").write_text(json.dumps([{"standard": standard} for standard in names]))
    (issue,) = judge(source, claim, "principle", load_whitelist(path)).issues
    assert [reference.ref for reference in issue.references] == ([name] if name else [])


def test_each_built_in_principle_is_found_under_its_own_name():
    whitelist = load_whitelist()
    assert len(whitelist.principles) > 182
    for principle in whitelist.principles:
        (issue,) = judge(f"Si applica il {principle.name}.", principle.name, "principle").issues
        assert issue.references[0].ref == principle.name


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[\n{"standard": "principio di cassa"}\n{"standard": "x"}]', "line 3"),
        ('[\n{"standard": "principio di cassa"},\n\n{"aliases": []}]', 'line 4: "standard"'),
        ('[{"standard": "principio di cassa", "aliases": "cassa"}]', 'line 1: "aliases"'),
    ],
)
def test_a_broken_whitelist_names_the_line(tmp_path, content, message):
    (path := tmp_path / "list.json").write_text(content)
    with pytest.raises(JudgmentsError, match=message):
        load_whitelist(path)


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


def test_reusing_verdicts_gives_what_a_fresh_filter_gives(data):
    whitelists = [Whitelist([]), load_whitelist(), load_whitelist(data / "paper/principles.json")]
    for path in (data / "paper/run1").iterdir():
        text = (data / "paper/judgments" / f"{path.stem}.txt").read_text("utf-8")
        issues = read_xml(path.read_bytes()).extraction.issues
        fresh = [(whitelist, verify(text, issues, whitelist)) for whitelist in whitelists]
        for (_, earlier), (whitelist, expected) in permutations(fresh, 2):
            assert verify(text, issues, whitelist, earlier=earlier) == expected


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
