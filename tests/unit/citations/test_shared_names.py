import pytest

from judgments_dagster.citations import find_citations


@pytest.mark.parametrize(
    ("name", "act"),
    [
        ("testo unico delle sanzioni tributarie amministrative e penali", "d.lgs. 173/2024"),
        ("T.U. dei tributi erariali minori", "d.lgs. 174/2024"),
        ("testo unico della giustizia tributaria", "d.lgs. 175/2024"),
        ("testo unico in materia di versamenti e di riscossione", "d.lgs. 33/2025"),
        ("testo unico in materia di imposta di registro e di altri tributi indiretti", "d.lgs. 123/2025"),
        ("testo unico adempimenti e accertamento", "d.lgs. 141/2026"),
        ("T.U. IVA di cui al d.lgs. 19 gennaio 2026, n. 10", "d.lgs. 10/2026"),
        ("TUIR (d.lgs. n. 117/2026)", "d.lgs. 117/2026"),
        ("TUIR n. 117 del 2026", "d.lgs. 117/2026"),
        ("testo unico del registro, approvato con d.lgs. 123/2025", "d.lgs. 123/2025"),
        ("TUIR", "d.P.R. 917/1986"),
        ("nuovo TUIR", "d.P.R. 917/1986"),
        ("T.U. IVA", "d.P.R. 633/1972"),
        ("testo unico del registro", "d.P.R. 131/1986"),
    ],
)
def test_names(name, act):
    assert [str(citation) for citation in find_citations(f"Vale l'art. 9 del {name}.")] == [f"art. 9 {act}"]


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("Vige il TUIR (d.lgs. 117/2026). Vale l'art. 9 TUIR.", "d.lgs. 117/2026"),
        ("Vige il d.lgs. 117/2026 (TUIR). Vale l'art. 9 TUIR.", "d.lgs. 117/2026"),
        ("Vige il d.lgs. 117/2026. Vale l'art. 9 del nuovo TUIR.", "d.lgs. 117/2026"),
        ("Vige il d.lgs. 117/2026. Vale l'art. 9 del previgente TUIR.", "d.P.R. 917/1986"),
        ("Vale l'art. 9 TUIR (ora art. 11 d.lgs. 117/2026).", "d.P.R. 917/1986"),
        ("Vige il d.lgs. 117/2026, ma vale l'art. 9 TUIR, cioè l'art. 9 d.P.R. 917/1986.", "d.P.R. 917/1986"),
        ("Vige il d.lgs. 10/2026. Vale l'art. 9 TUIR.", "d.P.R. 917/1986"),
        ("Il d.lgs. 117/2026 segue al d.P.R. 917/1986. Vale l'art. 9 TUIR.", "TUIR"),
        ("Per il 2027 vale l'art. 9 del nuovo TUIR.", "TUIR"),
    ],
)
def test_a_bare_name_follows_what_the_text_says(text, act):
    citation = next(citation for citation in find_citations(text) if citation.article == "9")
    assert str(citation) == f"art. 9 {act}"
    assert (citation.id is None) == (act == "TUIR")
