import pytest

from judgments_dagster.extraction.form import is_well_formed


@pytest.mark.parametrize(
    ("text", "well_formed"),
    [
        ("Se sia nullo l'avviso che è privo di firma, ai sensi dell'art. 42 d.P.R. 600/1973.", True),
        ("Se, in mancanza di contabilità, l'ufficio potesse stimare i ricavi.", True),
        ("Se l'avviso sia privo di firma, esso è nullo.", False),
        ("Se la proroga prolunghi il termine di decadenza.", True),
        ("Se la pretesa di [A] diventi definitiva dopo la determina del Comune.", True),
        ("Se l'avviso è nullo.", False),
        ("Se la proroga impedisce la decadenza.", False),
        ("Se l'avviso sia nullo e se la sanzione sia dovuta.", False),
        ("Se l'avviso sia invalido. Il giudice lo nega.", False),
        ("Nullità dell'avviso", False),
    ],
)
def test_the_form_check(text, well_formed):
    assert is_well_formed(text) == well_formed
