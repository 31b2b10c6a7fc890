import pytest

from judgments_dagster.documents.courts import COURTS
from judgments_dagster.documents.identity import read_identity
from tests.support import portal


@pytest.mark.parametrize(
    ("cover", "file_name", "identity"),
    [
        ("LA COMMISSIONE TRIBUTARIA REGIONALE DI AOSTA\nSENTENZA\nN° 14/02/09\n", "x", ("V65", 14, 2009)),
        (
            "La Corte di Giustizia Tributaria di I grado di REGGIO NELL'EMILIA",
            "sentenza_u63_8_2024 (1).pdf",
            ("U63", 8, 2024),
        ),
        (
            "Il ricorso è infondato, come dice la CTP di Bari.",
            "Sentenza_V10_5_2025 - 2025-12-08T180311.512.pdf",
            ("V10", 5, 2025),
        ),
        ("LA CORTE SUPREMA DI CASSAZIONE\nSEZIONE TRIBUTARIA", "Sentenza_V10_5_2025.pdf", (None, None, None)),
    ],
)
def test_identity(cover, file_name, identity):
    assert read_identity(cover, file_name)[:3] == identity


@pytest.mark.parametrize("year", [2021, 2024])
def test_every_court_is_known_by_its_cover(year):
    assert len(COURTS) == 124
    assert [
        code for code in COURTS if read_identity(portal.cover(f"Sentenza_{code}_1_{year}"), "x").court != code
    ] == []
