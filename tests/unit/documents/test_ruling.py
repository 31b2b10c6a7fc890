import pytest

from judgments_dagster.documents.ruling import read_ruling
from judgments_dagster.text.folding import fold

T, A, O = "taxpayer", "tax_authority", "other"  # noqa: E741


def read(ruling, degree, appellant):
    return read_ruling(fold(f"P.Q.M. La Corte {ruling}.\nCosì deciso in Roma."), degree, appellant)


@pytest.mark.parametrize(
    ("ruling", "winner"),
    [
        ("respinta ogni altra istanza, accoglie il ricorso", T),
        ("disattesa e respinta ogni contraria istanza, eccezione e deduzione, accoglie il ricorso", T),
        ("rigetta l'eccezione di inammissibilità e accoglie il ricorso", T),
        ("pronunciando sul ricorso, lo dichiara inammissibile", A),
        ("annulla l'avviso impugnato", T),
        ("rigetta il ricorso e dichiara legittimo l'atto", A),
        ("accoglie il ricorso e annulla l'avviso. Condanna il Comune alle spese, ridotte della metà", T),
        ("accoglie in parte il ricorso", O),
        ("rigetta il ricorso e riduce le sanzioni", O),
        ("accoglie il ricorso per il 2015 e rigetta il ricorso per il 2016", O),
        ("dichiara inammissibile il ricorso per difetto di giurisdizione", O),
        ("dichiara estinto il giudizio e condanna il Comune alle spese", O),
    ],
)
def test_first_degree(ruling, winner):
    assert read(ruling, 1, T).outcome == winner


@pytest.mark.parametrize(
    ("ruling", "appellant", "winner", "result"),
    [
        ("accoglie l'appello e, in riforma, rigetta il ricorso introduttivo", A, A, "quashed"),
        ("rigetta l'appello e conferma la sentenza. Spese in parte compensate", A, T, "upheld"),
        ("rigetta l'appello e conferma la sentenza di annullamento dell'avviso", A, T, "upheld"),
        ("rigetta l'appello principale e accoglie l'appello incidentale", T, A, "quashed"),
        ("rigetta l'appello principale, assorbito quello incidentale", T, A, "upheld"),
        ("rigetta l'appello principale e quello incidentale. Compensa le spese", T, O, "upheld"),
        ("accoglie l'appello principale e respinge quello incidentale", T, T, "quashed"),
        ("dichiara l'appello inammissibile", A, T, "upheld"),
        ("conferma la decisione impugnata", A, T, "upheld"),
        ("in riforma della sentenza impugnata, accoglie il ricorso", T, T, "quashed"),
        ("in accoglimento dell'appello dichiara inammissibile il ricorso di primo grado", A, A, "quashed"),
        ("dichiara la nullità della sentenza e rimette la causa al primo giudice", T, O, "quashed"),
        ("dichiara cessata la materia del contendere", A, O, "ended"),
        ("in riforma della sentenza, dichiara cessata la materia del contendere", A, O, "ended"),
        ("rigetta l'appello", O, O, "upheld"),
        ("rigetta l'appello dell'Ufficio", O, T, "upheld"),
        ("rigetta l'appello della società contribuente contro l'Ufficio", A, A, "upheld"),
        ("respinge l'appello. Condanna l'Agenzia appellante alle spese", O, T, "upheld"),
        ("respinge l'appello e condanna l'appellante a rifondere al Comune le spese", O, A, "upheld"),
        ("accoglie l'appello e conferma l'avviso di accertamento", O, A, "quashed"),
        ("rigetta l'appello e condanna l'Ufficio alle spese", T, O, "upheld"),
        ("accoglie l'appello e dichiara dovuto il rimborso da parte dell'Ufficio", T, T, "quashed"),
        ("decide come in motivazione", T, O, None),
    ],
)
def test_appeals(ruling, appellant, winner, result):
    assert read(ruling, 2, appellant)[:3] == (winner, result, False)


@pytest.mark.parametrize(
    "ruling",
    [
        "in parziale riforma, riduce le sanzioni",
        "rigetta l'appello e riduce le sanzioni al minimo",
        "accoglie l'appello quanto alle sanzioni",
        "accoglie l'appello limitatamente all'IRAP. Conferma nel resto",
    ],
)
def test_a_partial_reversal_has_no_winner(ruling):
    assert read(ruling, 2, T)[:3] == (O, "quashed", True)


@pytest.mark.parametrize(
    ("ruling", "appellant", "winner", "result", "in_part"),
    [
        (
            "rigetta il ricorso e condanna il ricorrente a pagare 1.000 euro alla cassa delle ammende",
            T,
            A,
            "upheld",
            False,
        ),
        (
            "dichiara inammissibile il ricorso. Dà atto della sussistenza dei presupposti, se accolto",
            A,
            T,
            "upheld",
            False,
        ),
        ("dichiara inammissibile il primo motivo e rigetta il secondo", T, A, "upheld", False),
        (
            "accoglie il primo motivo, assorbiti gli altri; cassa la sentenza e rinvia alla Corte",
            T,
            T,
            "quashed",
            False,
        ),
        ("accoglie il secondo motivo di ricorso, rigettato il primo; cassa e rinvia", A, A, "quashed", True),
        ("rigetta il primo motivo, accoglie il secondo, cassa la sentenza impugnata", A, A, "quashed", True),
        ("accoglie il ricorso nei limiti di cui in motivazione, cassa e rinvia", T, T, "quashed", True),
        (
            "accoglie il ricorso, cassa e, decidendo nel merito, rigetta il ricorso della società",
            A,
            A,
            "quashed",
            False,
        ),
        (
            "accoglie il ricorso, cassa e, decidendo nel merito, rigetta l'originaria domanda di rimborso",
            A,
            A,
            "quashed",
            False,
        ),
        ("accoglie il ricorso, cassa e, decidendo nel merito, rigetta l'appello dell'Ufficio", T, T, "quashed", False),
        ("accoglie il ricorso, cassa senza rinvio e dichiara inammissibile l'appello", T, T, "quashed", False),
        (
            "accoglie il ricorso; cassa la sentenza impugnata e rinvia alla Corte della Regione Lazio",
            T,
            T,
            "quashed",
            False,
        ),
        ("rigetta il ricorso principale, accoglie l'incidentale, cassa e rinvia", T, A, "quashed", True),
        (
            "accoglie il primo motivo del ricorso incidentale, assorbito il ricorso principale; cassa",
            A,
            T,
            "quashed",
            False,
        ),
        ("accoglie il ricorso principale e quello incidentale, cassa e rinvia", T, O, "quashed", False),
        (
            "rigetta il ricorso principale e dichiara assorbito il ricorso incidentale condizionato",
            A,
            T,
            "upheld",
            False,
        ),
        ("pronunciando sul ricorso, dichiara la nullità dell'intero giudizio, cassa e rinvia", A, O, "quashed", False),
        ("dichiara estinto il giudizio. Condanna la ricorrente alle spese", A, O, "ended", False),
        ("dichiara inammissibile il ricorso per sopravvenuta carenza di interesse", T, O, "ended", False),
        ("dichiara estinto il giudizio quanto al 2010; rigetta nel resto il ricorso", T, O, "upheld", False),
        (
            "accoglie l'incidentale, assorbito il principale; cassa in relazione al motivo accolto",
            T,
            A,
            "quashed",
            False,
        ),
        ("rigetta il ricorso principale e dichiara inammissibile quello incidentale", T, A, "upheld", False),
        ("accoglie il ricorso, cassa e, nel merito, accoglie in parte l'originario ricorso", A, A, "quashed", True),
        ("rinvia la causa a nuovo ruolo", T, O, "referred", False),
        ("rinvia a nuovo ruolo in attesa dell'estinzione del giudizio", T, O, "referred", False),
        ("rigetta il primo motivo e rimette gli atti al Primo Presidente", T, O, "referred", False),
    ],
)
def test_the_cassazione(ruling, appellant, winner, result, in_part):
    assert read(ruling, 3, appellant)[:3] == (winner, result, in_part)
