import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments_dagster.privacy import mask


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
    ],
)
def test_personal_data_is_masked_in_place(secret):
    assert (
        mask(f"con {secret}, art. 7, cartella 09720190012345678000")
        == f"con {'*' * len(secret)}, art. 7, cartella 09720190012345678000"
    )


@given(st.text("0123456789ABHIT @.-\nè"))
def test_masking_keeps_offsets(text):
    assert all(shown in (plain, "*") for plain, shown in zip(text, mask(text), strict=True))
