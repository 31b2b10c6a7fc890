from judgments_dagster.issues import Issue, Reference
from judgments_dagster.verification import verify


def judge(source, claim, type_="legislation", whitelist=None, **options):
    return verify(
        source,
        [Issue(id="Q1", references=[Reference(id="D1", type=type_, ref=claim, reason="Perché.")])],
        whitelist,
        **options,
    )
