from datetime import date

import pytest

from judgments_dagster.documents.cleaning import join_pages, without_stamp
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


COVER = portal.cover("Sentenza_V10_101_2024")
MENTIONS = [
    "come deciso con sentenza n. 812/2022 depositata il 03/02/2022, che si richiama.",
    "come deciso con\nsentenza n. 812/2022 depositata il 03/02/2022 da questa Corte.",
    "come deciso con la\nsentenza n. 812/2022\ndepositata il 03/02/2022\nda questa Corte.",
    "Si richiama un precedente.\nSentenza n. 812/2022 depositata il 03/02/2022\nIl caso è uguale.",
    "Si richiama la\nSENTENZA N. 812/2022 DEPOSITATA IL 03/02/2022\ndi questa Corte.",
    "Così è già stato deciso (CTR Lazio, Sentenza n. 812/2022 Depositato il 03/02/2022)",
    "Si richiamano:\nSentenza n. 812/2022 Depositato il 03/02/2022\ne altre.",
    "avverso la\nsentenza n° 812/14/2022\ndepositata in segreteria il 03/02/2022",
]


@pytest.mark.parametrize("mention", MENTIONS)
@pytest.mark.parametrize("cover", ["", COVER])
def test_a_mention_gives_no_identity_and_stays_in_its_place(cover, mention):
    text = f"{cover}FATTO\n{mention}\n"
    assert read_identity(text, "x.txt")[1:] == (None, None, None)
    assert read_identity(text, "Sentenza_V10_101_2024.txt") == ("V10", 101, 2024, None)
    assert without_stamp(text) == join_pages([text])[0] == text


@pytest.mark.parametrize("mention", MENTIONS)
def test_the_stamp_counts_even_after_a_mention_and_half_a_sentence(mention):
    page = f"{COVER}FATTO\n{mention}\nSi contesta la\n{portal.stamp('Sentenza_V10_101_2024')}"
    text = join_pages([page, "cartella.\n"])[0]
    assert read_identity(text, "Sentenza_V10_7_2020.pdf") == ("V10", 101, 2024, date(2024, 5, 28))
    assert text.endswith(f"{mention}\nSi contesta la\ncartella.\n")


@pytest.mark.parametrize(
    "text",
    [
        f"Sentenza n. 812/2022 depositata il 03/02/2022\n{COVER}",
        f"{COVER}con la\nSentenza n. 812/2022\nDepositato il 03/02/2022\n",
        f"{COVER}Sentenza n. 812/2022\nDepositato il 03/02/2022\nFATTO\n".replace("\n", " ") + "testo " * 99,
    ],
    ids=["title", "within a sentence", "no line breaks"],
)
def test_a_doubtful_number_counts_unless_the_portal_name_denies_it(text):
    for name in ("x.txt", "Sentenza_V10_812_2022.txt"):
        assert read_identity(text, name)[1:] == (812, 2022, date(2022, 2, 3))
    assert read_identity(text, "Sentenza_V10_101_2024.txt")[1:] == (101, 2024, None)
