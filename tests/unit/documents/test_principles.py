import pytest

from judgments_dagster.documents.principles import find_principles

RULE = "In tema di notifiche, l'avviso consegnato al portiere è valido\nsolo se segue la «raccomandata informativa»"


def found(text):
    return [text[start:end] for start, end in find_principles(text, 0)]


@pytest.mark.parametrize(
    "text",
    [
        f"Va dunque affermato il seguente principio di\ndiritto: «{RULE}». Il ricorso va accolto.",
        f"Il giudice del rinvio si atterrà al seguente principio di diritto: “{RULE}”.",
        f"Come ha affermato Cass. n. 1/2020, si può enunciare il principio di diritto secondo cui <<{RULE}>>.",
        f"Deve essere enunciato, ai sensi dell'art. 384 c.p.c., il seguente principio di diritto: {RULE}. Le spese.",
        f'Il motivo va accolto in base al seguente principio di diritto:\n"{RULE}".',
        f"Va enunciato il seguente principio: «{RULE}».",
    ],
)
def test_a_stated_principle_is_kept_word_for_word(text):
    assert found(text) == [RULE]


def test_several_principles_are_told_apart():
    assert found(f"Vanno affermati i seguenti principi di diritto: a) «{RULE}»; b) «{RULE}».") == [RULE, RULE]


@pytest.mark.parametrize(
    "text",
    [
        f"Di recente (Cass. n. 1/2024) è stato affermato il seguente principio di diritto: «{RULE}».",
        f"Le Sezioni Unite hanno enunciato il seguente principio di diritto: «{RULE}».",
        f"Questa Corte ha avuto modo di affermare il seguente principio di diritto: «{RULE}».",
        f"Vale il seguente principio di diritto: «{RULE}» (Cass. n. 1/2020).",
        f"La ricorrente chiede di affermare il seguente principio di diritto: «{RULE}».",
        "La sentenza non si è attenuta al principio di diritto sopra esposto, e va cassata.",
    ],
)
def test_a_precedent_or_a_plea_is_not_stated(text):
    assert found(text) == []
