import random
from itertools import pairwise

import pytest

from judgments_dagster.citations import find_citations
from judgments_dagster.documents.sentences import sentence_bounds, split_sentences

# "|" stands where a sentence starts.
CASES = [
    "L'atto è nullo. |È tardivo? |Lo è.",
    "Il sig. Rossi ha usato il Mod. F24 della Alfa s.r.l. Holding. |Nulla è dovuto.",
    "Si applica l'art. 2697 c.c. |Sostiene il contrario la Alfa s.r.l. |La tesi non regge.",
    "Vale Cass. Sez. Un. n. 24823/2015. |Nulla è dovuto.",
    "Vale il comma 2. |Nulla è dovuto.",
    "Il motivo cade.\n|2.1.\nIl secondo regge.\n|2.2 Il terzo no. |4.- Anche il quarto. |5.L'ultimo pure.",
    "MOTIVI DELLA DECISIONE\n|Il ricorso proposto a\nLa Spezia è tardivo.",
    "MOTIVI DELLA DECISIONE 1. Il ricorso è tardivo.",
    "L'onere è dell'ufficio. (Cass. n. 1950/2007). |Nulla è dovuto.",
    "Ritenuto che l'atto è nullo;\n|che nulla è dovuto;\r\n|- che le spese seguono; e così sia.",
    "Va respinto.|Le spese seguono.",
    "La tesi è fondata.\n|b6) Con il sesto motivo si deduce altro.",
]


def quotes(text):
    return [sentence.quote for sentence in split_sentences(text, 0, len(text), find_citations(text))]


@pytest.mark.parametrize("case", CASES)
def test_where_sentences_start(case):
    assert quotes(case.replace("|", "")) == [" ".join(sentence.split()) for sentence in case.split("|")]


def test_a_page_break_neither_ends_a_sentence_nor_hides_its_end():
    text = "L'atto è\n2 di 8\n--- Pagina 3 ---\nnullo.\n3 di 8\n--- Pagina 4 ---\nNulla è dovuto."
    assert quotes(text) == ["L'atto è nullo.", "Nulla è dovuto."]


def test_sentences_cover_the_stretch_and_split_no_citation():
    chance = random.Random(15)
    for _ in range(100):
        text = chance.choice(" \n").join(chance.sample(CASES, 4)).replace("|", "")
        start, end = sorted(chance.sample(range(len(text)), 2))
        citations = find_citations(text)
        bounds = sentence_bounds(text, start, end, citations)
        assert (bounds[0], bounds[-1]) == (start, end)
        assert all(first < last for first, last in pairwise(bounds))
        assert not any(c.start < bound < c.end for c in citations for bound in bounds[1:-1])
