import pytest

from judgments_dagster.citations import find_citations
from judgments_dagster.documents.judgment import structure
from judgments_dagster.extraction.rules import extract_by_rules
from judgments_dagster.verification import claims, verify
from tests.support import invented_rulings, portal


def test_the_rules_references_pass_the_filter_without_being_parsed_again(monkeypatch):
    text = portal.as_text(portal.LONG)
    claimed = extract_by_rules(structure(text, [0]), find_citations(text)).issues
    monkeypatch.delattr(claims, "_parse_reference")
    filtered = verify(text, claimed).issues
    before, after = ([r.cited for issue in issues for r in issue.references] for issues in (claimed, filtered))
    assert len(before) > 2
    assert after == before


PADDING = "Dagli atti di causa risulta con chiarezza quanto serve a decidere, e non occorre altra istruttoria. " * 2


def extract(reasons, ruling, name=portal.SHORT, **cover):
    facts = "La società ha impugnato un avviso di accertamento. L'ufficio ha chiesto il rigetto del ricorso."
    body = f"SVOLGIMENTO DEL PROCESSO\n{facts}\nMOTIVI DELLA DECISIONE\n{reasons}\nP.Q.M.\nLa Corte {ruling}.\n"
    text = portal.cover(name, **cover) + body
    return extract_by_rules(structure(text, [0]), find_citations(text)).issues


@pytest.mark.parametrize(
    ("verdict", "ruling", "winner"),
    [
        ("La Corte non può che ritenere fondata l'eccezione di prescrizione.", "accoglie il ricorso", "taxpayer"),
        ("L'eccezione di prescrizione non può essere accolta.", "rigetta il ricorso", "tax_authority"),
        ("Priva di pregio è l'eccezione di prescrizione.", "rigetta il ricorso", "tax_authority"),
        ("L'eccezione di prescrizione è infondata.", "accoglie il ricorso", "other"),
        ("L'eccezione di prescrizione è fondata.", "accoglie in parte il ricorso", "other"),
        ("L'eccezione di prescrizione è fondata.", "dichiara cessata la materia del contendere", "other"),
        (
            "L'eccezione sollevata dal Comune è infondata, poiché le censure sono tempestive.",
            "rigetta il ricorso",
            "other",
        ),
    ],
)
def test_a_winner_is_named_only_where_passage_and_ruling_agree(verdict, ruling, winner):
    plea = "La ricorrente sostiene che la pretesa è infondata per prescrizione."
    first, _ = extract(
        f"{plea}\n1.1. {verdict} {PADDING}\nQuanto alle sanzioni, esse seguono il tributo. {PADDING}", ruling
    )
    assert (first.outcome, first.in_favour_of, first.role) == (verdict, winner, None)
    assert plea not in first.reasoning


def test_an_appeal_that_wins_only_on_the_penalties():
    issues = extract(
        f"Il motivo sulla deducibilità dei costi è infondato. {PADDING}\n"
        f"Quanto alle sanzioni, il motivo è fondato e le sanzioni vanno ridotte. {PADDING}",
        "in parziale riforma, riduce le sanzioni al minimo. Conferma nel resto",
        "Sentenza_V70_1_2024",
    )
    assert [(issue.title, issue.in_favour_of) for issue in issues] == [
        ("Deducibilità dei costi", "tax_authority"),
        ("Sanzioni", "taxpayer"),
    ]


def test_the_ruling_decides_the_only_issue():
    (issue,) = extract(PADDING, "rigetta l'appello", "Sentenza_V70_1_2024", by_office=True)
    assert (issue.outcome, issue.in_favour_of, issue.role) == ("La Corte rigetta l'appello.", "taxpayer", "main")


def test_a_decree_that_only_ends_the_case_has_no_issue():
    assert extract_by_rules(structure(invented_rulings.as_decree(), [0]), []).issues == []


@pytest.mark.parametrize(
    ("reasons", "title"),
    [
        (
            "L'esenzione vale per l'abitazione principale, cioè la dimora abituale. Qui la dimora abituale manca.",
            "Abitazione principale",
        ),
        (
            "Il motivo è infondato: la delega del contratto fu sottoscritta dal socio ed è esente da vizi.",
            "Merito della pretesa",
        ),
        (
            f"Il motivo è infondato. {PADDING * 50} Seguono le sanzioni. Le sanzioni sono dovute.",
            "Merito della pretesa",
        ),
    ],
    ids=["a narrow subject", "words of another sense", "a subject named in passing"],
)
def test_a_ground_is_named_by_what_it_dwells_on(reasons, title):
    assert [issue.title for issue in extract(f"{reasons} {PADDING}", "rigetta il ricorso")] == [title]


@pytest.mark.parametrize(
    "deciding",
    ["L'eccezione non può essere condivisa.", "Nel caso di specie la notifica ha raggiunto il suo scopo."],
)
def test_one_ground_among_several_is_not_given_the_ruling_as_its_outcome(deciding):
    first, _ = extract(
        f"Quanto alla notifica, si discute della relata.\nb) {deciding} {PADDING}\n"
        f"Quanto alle sanzioni, il motivo è fondato. {PADDING}",
        "accoglie il ricorso",
    )
    assert (first.outcome, first.in_favour_of) == (deciding, "other")
