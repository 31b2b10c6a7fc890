import pytest

from judgments_dagster.issues import Issue, Reference
from judgments_dagster.verification import verify
from tests.unit.verification.claims import judge, judgment

PLEA = "L'appellante deduce la violazione dell'art. 7, comma 1, l. 212/2000 e invoca Cass. n. 101/2020."


@pytest.mark.parametrize(
    ("facts", "reasons", "claim", "cited_by", "mention"),
    [
        (PLEA, "L'appello è infondato.", "Cass. n. 101/2020", "party", "Cass. n. 101/2020"),
        (PLEA, "Va seguita Cassazione 101/2020.", "Cass. n. 101/2020", "court", "Cassazione 101/2020"),
        (
            PLEA,
            "L'art. 7 della l. 212/00 è rispettato.",
            "art. 7, comma 1, l. 212/2000",
            "court",
            "art. 7 della l. 212/00",
        ),
        (PLEA, "L'art. 12 l. 212/2000 è rispettato.", "art. 7 l. 212/2000", "party", "art. 7, comma 1, l. 212/2000"),
        (
            "I primi giudici applicavano l'art. 2697 c.c.",
            "Si conferma.",
            "art. 2697 c.c.",
            "lower_court",
            "art. 2697 c.c.",
        ),
        (
            "L'appellante invoca l'art. 1, comma 161, l. 296/2006.",
            "Vale l'art. 1, comma 87, l. 296/2006.",
            "art. 1, comma 161, l. 296/2006",
            "party",
            "art. 1, comma 161, l. 296/2006",
        ),
    ],
)
def test_a_reference_is_the_courts_if_any_mention_is(facts, reasons, claim, cited_by, mention):
    text = judgment(facts, reasons)
    (issue,), (verdict,) = judge(text, claim)
    (reference,) = issue.references
    assert (verdict.verdict, verdict.cited_by, reference.cited_by) == ("kept", cited_by, cited_by)
    assert text[reference.start : reference.end] == text[verdict.start : verdict.end] == mention
    assert issue.court_references == ([reference] if cited_by == "court" else [])


@pytest.mark.parametrize(("reasons", "cited_by"), [("Si conferma.", "party"), ("Manca l'inerenza dei costi.", "court")])
def test_so_is_a_principle(reasons, cited_by):
    text = judgment("L'appellante invoca il principio di inerenza.", reasons)
    (reference,) = judge(text, "principio di inerenza", "principle").issues[0].references
    assert reference.cited_by == cited_by
    assert (reference.start > text.index("MOTIVI")) == (cited_by == "court")


@pytest.mark.parametrize(
    ("reason", "stays"),
    [
        ("Il giudice vi fonda l'obbligo di motivare.", False),
        ("Impone di motivare gli atti.", False),
        ("Impone all'ufficio di motivare gli atti notificati al contribuente.", False),
        ("Invocata dall'appellante, e posta dal Collegio a base della decisione.", False),
        ("Invocata dall'appellante contro la motivazione dell'avviso.", True),
        ("La società la richiama a sostegno del primo motivo.", True),
    ],
)
def test_a_partys_reference_loses_a_reason_that_gives_it_to_the_judge(reason, stays):
    claimed = Issue(id="Q1", references=[Reference(id="D1", type="case_law", ref="Cass. n. 101/2020", reason=reason)])
    (reference,) = verify(judgment(PLEA, "L'appello è infondato."), [claimed]).issues[0].references
    assert reference.reason == (reason if stays else "")
