import pytest

from tests.unit.verification.claims import judge

NEW_VAT = "art. 56 del T.U. IVA di cui al d.lgs. 19 gennaio 2026, n. 10"


@pytest.mark.parametrize(
    ("cited", "claim", "verdict", "passed_on"),
    [
        ("art. 67 d.lgs. 175/2024", "art. 21 d.lgs. 546/1992", "repaired", ["art. 67 d.lgs. 175/2024"]),
        ("art. 21 d.lgs. 546/1992", "art. 67 d.lgs. 175/2024", "repaired", ["art. 21 d.lgs. 546/1992"]),
        ("art. 67 d.lgs. 175/2024", "art. 67 d.lgs. 546/1992", "removed", []),
        ("art. 21 d.lgs. 546/1992", "art. 21 d.lgs. 175/2024", "removed", []),
        (
            "art. 67 d.lgs. 175/2024 (già art. 21 d.lgs. 546/1992)",
            "art. 21 d.lgs. 546/92",
            "kept",
            ["art. 21 d.lgs. 546/1992"],
        ),
        ("art. 67 d.lgs. 175/2024 (già art. 21 d.lgs. 546/1992)", "art. 21 d.lgs. 175/2024", "removed", []),
        (NEW_VAT, "art. 56 d.P.R. 633/1972", "removed", []),
        (NEW_VAT, "art. 56 T.U. IVA", "kept", ["art. 56 d.lgs. 10/2026"]),
        ("art. 9 TUIR. Dal 2027 vige il d.lgs. 117/2026", "art. 9 d.P.R. 917/1986", "repaired", ["art. 9 TUIR"]),
    ],
)
def test_a_claim_takes_the_number_that_the_judgment_uses(cited, claim, verdict, passed_on):
    (issue,), verdicts = judge(f"Vale l'{cited}.", claim)
    assert [v.verdict for v in verdicts] == [verdict]
    assert [reference.ref for reference in issue.references] == passed_on
