from datetime import date

import pytest

from judgments_dagster.citations import find_citations
from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.identity import Identity, cited_name
from judgments_dagster.web.citing import citation, short_citation, source_label


@pytest.mark.parametrize(
    ("identity", "kind", "section", "expected"),
    [
        (
            ("Cassazione", 450, 2018, date(2018, 1, 11)),
            "ordinanza",
            "5",
            "Cass. civ., sez. V, ordinanza n. 450/2018, depositata l'11 gennaio 2018",
        ),
        (
            ("Cassazione", 7, 2025, None),
            "interlocutoria",
            "Sezioni Unite",
            "Cass. civ., Sezioni Unite, ordinanza interlocutoria n. 7/2025",
        ),
        (
            ("Cassazione", 7, 2025, date(2025, 3, 1)),
            "decreto",
            None,
            "Cass. civ., decreto n. 7/2025, depositato il 1° marzo 2025",
        ),
        (
            ("V10", 9, 2022, date(2022, 9, 15)),
            "sentenza",
            "12",
            "CTP Napoli, sez. 12, sentenza n. 9/2022, depositata il 15 settembre 2022",
        ),
        (
            ("V70", 9, 2022, date(2022, 9, 16)),
            None,
            None,
            "CGT II grado Lombardia, n. 9/2022, depositata il 16 settembre 2022",
        ),
        (("V70", None, 2014, None), "sentenza", None, "CTR Lombardia, sentenza, estremi incompleti (Decisione_ab)"),
        ((None, None, None, None), None, None, "Estremi incompleti (Decisione_ab)"),
    ],
)
def test_a_citation_gives_what_is_known_and_no_more(identity, kind, section, expected):
    assert citation("Decisione_ab", Identity(*identity), kind, section) == expected


@pytest.mark.parametrize("year", [2019, 2024])
def test_a_copied_citation_finds_its_judgment_again(year):
    for code in COURTS:
        identity = Identity(code, 1234, year, date(year, 3, 8))
        for written in (citation(identity.name, identity, "sentenza", "5"), short_citation(identity.name)):
            assert [cited_name(found.source) for found in find_citations(written)] == [identity.name], written


def test_labels_of_sources():
    assert source_label("urn:nir:stato:decreto.legislativo:1992;546~art21") == "art. 21 d.lgs. 546/1992"
    assert source_label("principle:onere: della prova") == "onere: della prova"
    assert source_label("local:Sentenza_V10_1_2024:art. 3 regolamento") == "art. 3 regolamento"
