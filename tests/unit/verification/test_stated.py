from dataclasses import replace

from judgments_dagster.documents.judgment import structure
from judgments_dagster.issues import Issue, Reference
from judgments_dagster.verification import Whitelist, verify_judgment
from tests.unit.verification.claims import judgment

PRINCIPLE = "La notifica al portiere è nulla\nse non segue la raccomandata informativa"
TEXT = judgment(reasons=f"La tassa si prescrive in tre anni. Va enunciato il principio: «{PRINCIPLE}».")
START = TEXT.index(PRINCIPLE)
RULING = replace(structure(TEXT, [0]), principles=[(START, START + len(PRINCIPLE))])
ISSUES = [
    Issue(id="Q1", text="Se la tassa si prescriva in tre anni."),
    Issue(id="Q2", text="Se la notifica al portiere richieda una raccomandata."),
]


def test_a_stated_principle_goes_word_for_word_to_its_issue_under_any_whitelist():
    first, second = verify_judgment(RULING, ISSUES, Whitelist([])).issues
    (principle,) = second.references
    assert not first.references
    assert (principle.ref, principle.stated, principle.cited_by) == (" ".join(PRINCIPLE.split()), True, "court")
    assert TEXT[principle.start : principle.end] == PRINCIPLE


def test_it_is_attached_once_however_often_the_issues_are_filtered():
    once = verify_judgment(RULING, ISSUES)
    assert verify_judgment(RULING, once.issues) == once
    assert verify_judgment(RULING, ISSUES, earlier=once) == once


def test_an_extractor_cannot_state_one():
    invented = Reference(id="P1", type="principle", ref="La notifica è sempre valida", stated=True)
    (issue,), (verdict,) = verify_judgment(RULING, [Issue(id="Q1", references=[invented])])
    assert verdict.verdict == "removed"
    assert [reference.start for reference in issue.references] == [START]
