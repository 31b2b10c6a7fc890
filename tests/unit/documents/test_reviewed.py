import pytest

from judgments_dagster.documents.reviewed import read_reviewed
from judgments_dagster.text.folding import fold


@pytest.mark.parametrize(
    ("cover", "names"),
    [
        ("avverso SENTENZA di COMM.TRIB.REG.SEZ.DIST. di SALERNO n. 12/2020 depositata il 02/01/2020", "Z29_12_2020"),
        (
            "avverso la sentenza n. 32/06/2023 della Corte di giustizia tributaria\ndi secondo grado della TOSCANA;",
            "Z01_32_2023",
        ),
        (
            "avverso SENTENZA di COMM.TRIB.REG. SICILIA SEZ.ST. CATANIA n.\n97/17/21 depositata il 02/11/2021.",
            "Z46_97_2021",
        ),
        ("avverso la sentenza della CTR di Roma n. 97/17/21, depositata il 2 novembre 2017", "Z18_97_2017"),
        ("avverso la sentenza della C.T.R. della Puglia, n. 97/18/19, depositata il 2 novembre 2018", "Z31_97_2018"),
        (
            "avverso SENTENZA di COMM.TRIB.REG. DELLA SICILIA depositata il 14/12/2020, recante il numero 73/2020/02.",
            "Z46_73_2020",
        ),
        (
            "per la cassazione della sentenza n. 1.234 del 2019 della Commissione tributaria regionale dell’Umbria",
            "Z09_1234_2019",
        ),
        (
            "avverso la sentenza n. 5 della Commissione regionale per l’Emilia-Romagna, pubblicata l’11 luglio 2017",
            "V92_5_2017",
        ),
        (
            "avverso la sentenza della Commissione tributaria regionale del Veneto, sez. n. 3, n. 8/XII/19;",
            "V81_8_2019",
        ),
        ("avverso la sentenza della COMM. TRIBUTARIA II GRADO BOLZANO n.7/01/2022", "V75_7_2022"),
        ("avverso la sentenza della CGT2 Lazio n° 7-2023, depositata il 2.2.2023", "Z18_7_2023"),
        (
            "avverso la sentenza, depositata il 2.2.2023, n. 7/2023 della Corte di Giustizia di II grado del Lazio",
            "Z18_7_2023",
        ),
        ("avverso le sentenze nn. 4/2020 e 5/2020 della CTR Marche", "Z11_4_2020 Z11_5_2020"),
        ("avverso la sentenza n. 4/2020 della Commissione tributaria provinciale di Bari", "V14_4_2020"),
        ("avverso la sentenza n. 4/2010 della Commissione tributaria centrale di Bari", ""),
        ("avverso la sentenza della COMM.TRIB.REG. FRIULI VENEZIA GIULIA n. 4/2020", "V86_4_2020"),
        ("avverso la sentenza della Commissione tributaria regionale di Venezia-Mestre n. 4/2020", "V81_4_2020"),
        ("per la revocazione della sentenza n. 4/2020 della Corte di cassazione, Roma", ""),
        ("avverso la sentenza della Commissione tributaria regionale del Lazio, non notificata", ""),
    ],
)
def test_the_cover_of_a_ruling(cover, names):
    assert read_reviewed(fold(cover), "", 3) == [f"Sentenza_{name}" for name in names.split()]


def test_the_facts_count_only_where_they_name_one_decision_of_the_degree_below():
    first = fold("L'Ufficio ha impugnato la sentenza n. 3/2019 della CTP di Bari. ")
    second = fold("Con sentenza n. 8/2021 la Commissione tributaria regionale della Puglia respingeva l'appello. ")
    assert read_reviewed("", first + second, 3) == ["Sentenza_Z31_8_2021"]
    assert read_reviewed("", first, 2) == ["Sentenza_V14_3_2019"]
    assert read_reviewed("", first + first.replace("3/", "4/"), 2) == []
    assert read_reviewed("", fold("Come deciso con sentenza n. 3/2019 della CTP di Bari per un altro anno."), 2) == []
