import json
from itertools import combinations, permutations

import pytest

from judgments_dagster.documents.judgment import structure
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.issues import Issue, Reference
from judgments_dagster.verification import Whitelist, load_whitelist, verify_judgment
from tests.unit.verification.claims import judge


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


def test_an_edit_gives_what_a_fresh_filter_gives():
    read = structure("Per l'art. 91 c.p.c. le spese seguono la soccombenza. Vale la riserva di legge.", [0])
    claims = [
        ("principle", "principio di soccombenza", "Regola le spese."),
        ("principle", "soccombenza", "Come dice Cass. n. 1234/2020."),
        ("principle", "principio di soccombenza ex art. 91 c.p.c.", "Lo prevede."),
        ("principle", "principio della riserva di legge", "Insieme al principio di soccombenza."),
        ("principle", "riserva di legge", "Fonda il tributo."),
        ("legislation", "riserva di legge", "Limita il comune."),
    ]
    references = [Reference(id=f"D{n}", type=t, ref=ref, reason=why) for n, (t, ref, why) in enumerate(claims, 1)]
    names = [("principio di soccombenza", []), ("riserva di legge", [])]
    whitelists = [Whitelist(entries) for entries in (names, names[:1], names[1:], [])]
    for pair in combinations(references, 2):
        issues = [Issue(id="Q1", references=list(pair))]
        fresh = [(whitelist, verify_judgment(read, issues, whitelist)) for whitelist in whitelists]
        for (_, earlier), (whitelist, expected) in permutations(fresh, 2):
            assert verify_judgment(read, issues, whitelist, earlier=earlier) == expected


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
