import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judgments_dagster.citations import find_citations
from judgments_dagster.citations.normalise import Normal

CITATION = "art. 36-ter, comma 4, del decreto legislativo 31 dicembre 1992, n. 546"
IDENTIFIER = "urn:nir:stato:decreto.legislativo:1992;546~art36ter-comma4"


def found(text):
    return [(citation.id, text[citation.start : citation.end]) for citation in find_citations(text)]


@pytest.mark.parametrize(
    ("clean", "saved"),
    [
        ("legislativo", "legi\xadslativo"),
        ("legislativo", "legi-slativo"),
        ("legislativo", "legisla-\r\ntivo"),
        ("dicembre", "di-\n   cembre"),
        ("36-ter", "36\xadter"),
        ("36-ter", "36-\nter"),
        ("del decreto", "delDecreto"),
        (" del ", "\n2 di 9\n\n--- Pagina 3 ---\n\nNumero sezionale 1/2025\ndel "),
        (" del ", " " * 400 + "del\xa0"),
        ("1992", "l992"),
    ],
)
def test_how_a_text_was_saved_hides_no_citation(clean, saved):
    written = CITATION.replace(clean, saved)
    assert found(f"L’uﬃcio  è\r\nvincolato dall’{written}, perché sì.") == [(IDENTIFIER, written)]


@pytest.mark.parametrize("name", ["stabilità", unicodedata.normalize("NFD", "stabilità"), "stabilita`", "stabilita'"])
def test_accents(name):
    written = f"legge di {name} 2014"
    assert found(f"Vale la {written}.") == [("urn:nir:stato:legge:2013;147", written)]


@pytest.mark.parametrize(
    "text", ["dellart. 7 dellal. 212/2000", "exart. 7 della leggen. 212/2000", "art.7dellaL.212/00"]
)
def test_lost_spaces(text):
    assert [identifier for identifier, _ in found(text)] == ["urn:nir:stato:legge:2000;212~art7"]


spaces = st.text(" \t\r\n\xa0", min_size=1, max_size=5).filter(lambda run: run.count("\n") + run.count("\r") < 2)


@given(st.lists(spaces, min_size=len(CITATION.split()), max_size=len(CITATION.split())))
def test_any_spacing_gives_the_same_citation(runs):
    written = "".join(word + run for word, run in zip(CITATION.split(), runs, strict=True))
    assert found(f"Vale l'{written}in ogni caso.") == [(IDENTIFIER, written.strip())]


@given(st.text("ab C.1-\n\r\xad\u0300ﬁ`İ\xa0", max_size=30))
def test_the_map_keeps_the_order_and_stays_within_the_text(text):
    normal = Normal(text)
    spans = [normal.span(offset, offset + 1) for offset in range(len(normal.text))]
    assert len(normal.cased) == len(normal.text)
    assert all(0 <= start <= end <= len(text) for start, end in spans)
    assert [start for start, _ in spans] == sorted(start for start, _ in spans)
