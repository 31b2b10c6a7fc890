import random
import unicodedata

import pytest

from benchmarks.courts import score_appeals, score_rulings
from judgments_dagster.documents.judgment import Judgment, structure
from tests.support import invented_rulings as rulings
from tests.support import portal

NAME = rulings.file_name(9)


def read(text, file_name=NAME):
    return structure(text, [0], file_name=file_name)


def test_soft_hyphens_and_loose_accents_only_move_the_offsets():
    text = unicodedata.normalize("NFD", rulings.as_text(9)).replace("ri", "r\xadi")
    judgment = read(text)
    assert (judgment.outcome, judgment.reviewed) == ("taxpayer", ["Sentenza_V70_90003_2024"])
    assert [text[start:].split()[0] for start in judgment.sections] == ["FATTI", "RAGIONI", "P.Q.M."]
    assert [text[start - 1] + text[end] for start, end in judgment.principles] == ["«»"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("file_name", [NAME, "copia.txt"])
def test_a_ruling_of_the_cassazione(line_end, file_name):
    text = rulings.as_text(9).replace("\n", line_end)
    judgment = read(text, file_name)
    assert (judgment.degree, judgment.kind, judgment.subject_line) == (3, "ordinanza", "Tributi - Notifica al portiere")
    assert (judgment.brought_by, judgment.outcome, judgment.result) == ("taxpayer", "taxpayer", "quashed")
    assert judgment.reviewed == ["Sentenza_V70_90003_2024"]
    assert [text[start:end].split() for start, end in judgment.principles] == [rulings.PRINCIPLE.split()]
    assert [text[start:].split()[0] for start in judgment.sections] == ["FATTI", "RAGIONI", "P.Q.M."]
    assert Judgment.from_facts(text, [0], judgment.facts()) == judgment


@pytest.mark.parametrize(
    ("heading", "section"),
    [
        ("Civile Sent. Sez. U Num. 9 Anno 2025\n", "Sezioni Unite"),
        ("LA CORTE SUPREMA DI CASSAZIONE\nSEZIONI UNITE CIVILI\n", "Sezioni Unite"),
        ("LA CORTE SUPREMA DI CASSAZIONE\nSEZIONE TRIBUTARIA\n", "5"),
        ("", None),
    ],
)
def test_its_section(heading, section):
    assert read(heading + rulings.as_text(9), "x.txt").section == section


@pytest.mark.parametrize(
    ("facts", "reasons"),
    [
        ("Rilevato che:", "Considerato che:"),
        ("CONSIDERATO CHE", "RITENUTO CHE"),
        ("RITENUTO IN FATTO", "CONSIDERATO IN DIRITTO"),
        ("la Corte osserva:\nFatti di causa", "Ragioni della decisione"),
    ],
)
def test_its_other_headings(facts, reasons):
    text = rulings.as_text(9).replace("FATTI DI CAUSA", facts).replace("RAGIONI DELLA DECISIONE", reasons)
    assert [text[start:].partition("\n")[0] for start in read(text).sections[:2]] == [facts.splitlines()[-1], reasons]


@pytest.mark.parametrize("lost", ["", ",\ndepositata il 28/05/2024", "- ricorrente -\n", "- controricorrente -\n"])
def test_a_decree_only_ends_the_case_and_its_parties_stay_on_the_cover(lost):
    judgment = read(text := rulings.as_decree().replace(lost, ""), rulings.file_name(9, kind="D"))
    assert (judgment.kind, judgment.result, judgment.outcome, judgment.only_ends_case) == (
        "decreto",
        "ended",
        "other",
        True,
    )
    assert text[judgment.sections.facts :].startswith("rilevato che")


def test_an_old_cover_ends_without_a_heading():
    cover = (
        "LA COMMISSIONE TRIBUTARIA REGIONALE DI BARI SEZIONE 4\nha emesso la seguente\nSENTENZA\n"
        "- sull'appello n. 1/15\n"
        "- avverso la sentenza n. 27/2014 Sez:5 emessa dalla Commissione\nTributaria Provinciale di LECCE\n"
        "contro:\nALFA SRL\n"
        "proposto dall'appellante:\nAG. ENTRATE LECCE\nAtti impugnati:\nAVVISO DI ACCERTAMENTO n° X1 IVA-ALTRO 2009\n"
    )
    judgment = read(f"{cover}La società ha impugnato un avviso.\nPOM\nConferma la sentenza.\n", "x.txt")
    assert judgment.sections.facts == len(cover)
    assert (judgment.section, judgment.contested_acts) == ("4", ["AVVISO DI ACCERTAMENTO IVA-ALTRO 2009"])
    assert (judgment.outcome, judgment.result, judgment.reviewed) == ("taxpayer", "upheld", ["Sentenza_V19_27_2014"])


def test_an_appellant_who_is_not_found_stays_unknown():
    judgment = read("FATTO\nSi discute di una cartella.\nP.Q.M.\nRespinge l'appello.\n", "x.txt")
    assert (judgment.degree, judgment.brought_by, judgment.outcome, judgment.result) == (2, "other", "other", "upheld")


def test_any_shuffle_of_lines_gives_ordered_sections_and_spans_within_the_text():
    chance = random.Random(16)
    lines = (rulings.as_text(9) + rulings.as_decree() + portal.as_text("Sentenza_V70_90003_2024")).splitlines()
    for _ in range(300):
        text = "\n".join(chance.choices(lines, k=chance.randrange(40)))
        judgment = read(text, chance.choice([NAME, "x.txt"]))
        assert 0 <= judgment.sections.facts <= judgment.sections.reasons <= judgment.sections.ruling <= len(text)
        assert all(0 <= start < end <= len(text) for start, end in judgment.principles)


def test_the_reference_rulings_and_appeals(data):
    assert set(score_rulings(data).values()) == {24}
    # The seven that come out inverted are those whose label their own ruling contradicts.
    for with_cover in (True, False):
        winners = score_appeals(data, with_cover=with_cover)
        assert winners["right"] >= 33
        assert winners["inverted"] <= 7
