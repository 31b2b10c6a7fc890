import pytest

from judgments_dagster.documents.parties import read_outcome


@pytest.mark.parametrize(
    ("ruling", "brought_by", "winner"),
    [
        ("respinta ogni altra istanza, accoglie il ricorso", "taxpayer", "taxpayer"),
        ("accoglie l'appello e, in riforma, rigetta il ricorso introduttivo", "tax_authority", "tax_authority"),
        ("rigetta l'appello e conferma la sentenza. Spese in parte compensate", "tax_authority", "taxpayer"),
        ("rigetta l'appello principale e accoglie l'appello incidentale", "taxpayer", "tax_authority"),
        ("accoglie in parte il ricorso", "taxpayer", "other"),
        ("dichiara estinto il giudizio", "taxpayer", "other"),
    ],
)
def test_who_won(ruling, brought_by, winner):
    assert read_outcome(f"P.Q.M. La Corte {ruling}.", brought_by) == winner
