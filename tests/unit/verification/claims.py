from judgments_dagster.issues import Issue, Reference
from judgments_dagster.verification import verify


def judge(source, claim, type_="legislation", whitelist=None, **options):
    return verify(
        source,
        [Issue(id="Q1", references=[Reference(id="D1", type=type_, ref=claim, reason="Perché.")])],
        whitelist,
        **options,
    )


def judge_each(source, claims):
    """The set of verdicts on each (claim, type), from one reading of the source."""
    references = [Reference(id=str(place), type=type_, ref=claim) for place, (claim, type_) in enumerate(claims)]
    verdicts = [set() for _ in claims]
    for verdict in verify(source, [Issue(id="Q1", references=references)]).verdicts:
        verdicts[int(verdict.reference)].add(verdict.verdict)
    return verdicts


def judgment(facts="", reasons="", ruling="Rigetta l'appello."):
    return (
        "La Corte di Giustizia Tributaria di secondo grado del PIEMONTE Sezione 1, riunita in udienza il 12/01/2023\n"
        "ha pronunciato la seguente\nSENTENZA\n- sull'appello n. 310/2022 depositato il 04/05/2022\n"
        "SVOLGIMENTO DEL PROCESSO\nLa società impugnava un avviso di accertamento emesso dopo una verifica nei suoi "
        f"locali, e ora ripropone le proprie difese in questo grado. {facts}\n"
        f"MOTIVI DELLA DECISIONE\n{reasons}\nP.Q.M.\n{ruling}\n"
    )
