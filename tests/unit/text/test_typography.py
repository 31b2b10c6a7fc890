import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judgments_dagster.text.folding import fold
from judgments_dagster.text.typography import plain

TYPESET = st.lists(st.sampled_from(["la ", "noti", "ﬁ", "ca", "\xad", "-\n", "\r\n", "e\u0300", " ", "36", "`", "İ"]))


@pytest.mark.parametrize(
    ("typeset", "expected"),
    [
        ("l'uﬃcio notiﬁca\r\nl'atto\r", "l'ufficio notifica\nl'atto\n"),
        ("il de\xadcreto legi\xad\nslativo, art. 36\xadbis", "il decreto legislativo, art. 36-bis"),
        ("perche\u0301 e \u0300 nullita` della societ`a, dell`atto", "perché è nullità della società, dell`atto"),
        ("il decreto legi-\nslativo della Cas- \r\n  sazione", "il decreto legislativo della Cassazione"),
        ("COMMISSIONE TRIBU-\nTARIA per IMU-\nTASI", "COMMISSIONE TRIBUTARIA per IMU-TASI"),
        ("art. 36-\r\nbis, causa C-\n788/18, nota II-\nbis", "art. 36-bis, causa C-788/18, nota II-bis"),
        ("analitico-\ninduttivo, tecnico-\ngiuridico, e-\nmail", "analitico-induttivo, tecnico-giuridico, e-mail"),
        ("un decreto e una legge sul decreto-\nlegge", "un decreto e una legge sul decreto-legge"),
        ("la notifica e la notifica-\nzione - tempe-\nstiva", "la notifica e la notificazione - tempestiva"),
        ("il sindaco pro-\ntempore, art. 380-bis-\n1", "il sindaco pro-tempore, art. 380-bis-1"),
        ("in Emilia-\nRomagna", "in Emilia-Romagna"),
        ("- ricorrente-\ncontro", "- ricorrente-\ncontro"),
        ("intimata-\nFATTO", "intimata-\nFATTO"),
    ],
)
def test_plain_text(typeset, expected):
    assert plain(typeset).text == expected


def test_a_word_is_found_again_in_the_original():
    text = "Se\xadcondo l'uﬃ-\r\ncio e\u0300 nulla"
    typeset = plain(text)
    start = typeset.text.index("ufficio")
    assert text[slice(*typeset.span(start, start + len("ufficio è")))] == "uﬃ-\r\ncio e\u0300"


@settings(derandomize=True, max_examples=200)
@given(TYPESET.map("".join))
def test_offsets_hold_around_any_typesetting(middle):
    text = f"prima. {middle} .dopo"
    typeset = plain(text)
    start = typeset.text.index("dopo")
    assert typeset.span(start, start + 4) == (len(text) - 4, len(text))
    assert typeset.place(len(text) - 4) == start
    assert len(fold(text)) == len(text)
