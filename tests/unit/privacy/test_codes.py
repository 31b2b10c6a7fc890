import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments_dagster.privacy import Masker

mask = Masker().text


@pytest.mark.parametrize(
    "secret",
    [
        "AAABBB80A01H501U",
        "aaabbb80a01h501u",
        "AAA BBB 80A01 H501U",
        "12345678903",
        "IT60X0542811101000000123456",
        "IT60 X054 2811 1010 0000 0123 456",
        "a.b@pec.example.it",
        "AAABBB80A01H50MU",
        "AAABBBULALMHRLMU",
        "aaabbb80a01hrlmu",
        "AAA.BBB.80A01.H501U",
        "AAA\xa0BBB\xa080A01\xa0H501U",
        "AAABBB80-\nA01H501U",
        "AAAB\r\n      BB80A01H50MU",
        "A A A B B B 8 0 A 0 1 H 5 0 1 U",
        "IT 123 4567 8901",
        "IT60-X054-2811-1010-0000-0123-456",
        "it60.x054.2811.1010.0000.0123.456",
        "IT 60 X 05428 11101\n000000123456",
        "DE89 3704 0044\n0532 0130 00",
        "GB82WEST12345698765432",
        "a.b@\npec.example",
        "a.b @ pec. example.it",
        "anna.\nneri@pec.example.it",
        "anna.ne\nri@pec.example.it",
        "anna@pec.\nexample.it",
        "anna@studio-\nneri.it",
        "anna@pec.ordine\navvocati.it",
        "Via dei Tigli n. 12/B",
        "VIALE G.B. VICO 19",
        "piazza IV\nNovembre, 3",
        "c.so 25 Aprile 7",
        "AB123CD",
    ],
)
def test_personal_data_is_masked_in_place(secret):
    assert (
        mask(f"con {secret}, art. 7, cartella 09720190012345678000")
        == f"con {re.sub('.', '*', secret)}, art. 7, cartella 09720190012345678000"
    )


@pytest.mark.parametrize(
    ("before", "secret"),
    [
        ("C.F.", "AAABBB80A01H501U"),
        ("CF", "AAABBB80A01H501U"),
        ("P. IVA ", "123 456 789 01"),
        ("nata a Vallo della Lucania (SA) il ", "14 ottobre 1972"),
        ("nato il ", "3.2.60"),
        ("NATO A LODI IL ", "1° MAGGIO 1980"),
        ("data di nascita: ", "03/02/1960"),
        ("residente in Lodi, ", "via Tigli"),
        ("residente in ", "via dei tigli 12"),
        ("l'Agenzia ha notificato l'atto in ", "Via Tigli 4"),
        ("autovettura targata ", "ab 123 cd"),
        ("tel. ", "333 1234567"),
    ],
)
def test_a_label_tells_what_follows(before, secret):
    assert mask(f"{before}{secret}. Il ricorso") == f"{before}{'*' * len(secret)}. Il ricorso"


@pytest.mark.parametrize(
    "text",
    [
        "CONTRORICORRENTE INAMMISSIBILMENTE COSTITUITO",
        "avviso n. TF501AF03725/2018 notificato il 12.03.2019 per euro 1.234.567,89",
        "in via preliminare 3 motivi, notificati via PEC 2 volte nel corso del 2015",
        "Agenzia delle entrate, con sede in Roma, via del Giorgione n. 106",
        "DL 193 DEL 2016, la natura il 3.2.2020",
    ],
)
def test_what_only_looks_personal_stays(text):
    assert mask(text) == text


@given(st.text("0123456789ABHIT @.-\nè"))
def test_masking_keeps_offsets(text):
    assert all(shown in (plain, "*") for plain, shown in zip(text, mask(text), strict=True))
