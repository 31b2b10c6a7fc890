from judgments_dagster.issues import Issue, Reference
from judgments_dagster.privacy import Masker
from judgments_dagster.verification.masking import masked_issues


def test_a_name_in_any_one_field_is_masked():
    issue = Issue(id="Q1", facts=[""], references=[Reference(id="D1", type="principle", ref="")])
    fields = []
    issue.rewrite_prose(lambda field, prose: fields.append(field) or prose)
    planted = [issue.rewrite_prose(lambda field, _, one=one: "Zanolla" * (field == one)) for one in fields]
    planted.append(Issue(id="Q1", references=[Reference(id="D1", type="principle", ref="Zanolla")]))
    for one in planted:
        assert str(masked_issues([one], Masker("iside zanolla"))) == str([one]).replace("Zanolla", "[A]")
