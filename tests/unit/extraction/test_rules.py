from judgments_dagster.citations import find_citations
from judgments_dagster.documents.judgment import structure
from judgments_dagster.extraction.rules import extract_by_rules
from judgments_dagster.verification import filter as issue_filter
from tests.support import portal


def test_the_rules_references_pass_the_filter_without_being_parsed_again(monkeypatch):
    text = portal.as_text(portal.LONG)
    claimed = extract_by_rules(structure(text, [0]), find_citations(text)).issues
    monkeypatch.delattr(issue_filter, "_parse_reference")
    filtered = issue_filter.verify(text, claimed).issues
    before, after = ([r.cited for issue in issues for r in issue.references] for issues in (claimed, filtered))
    assert len(before) > 2
    assert after == before
