from judgments_dagster.documents.judgment import structure
from tests.support import portal


def test_sections_are_found_without_headings():
    body = (
        "Con ricorso la parte impugnava un avviso.\nIl ricorso è infondato, perché tardivo.\nLa Corte, "
        "definitivamente pronunciando, rigetta il ricorso.\n"
    )
    judgment = structure(portal.as_text(portal.SHORT, body), [0])
    assert [judgment.text[start:].split()[:3] for start in judgment.sections] == [
        ["Con", "ricorso", "la"],
        ["Il", "ricorso", "è"],
        ["La", "Corte,", "definitivamente"],
    ]
    assert judgment.outcome == "tax_authority"
