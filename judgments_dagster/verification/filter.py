"""Takes a judgment's issues through the whole filter: references, then prose, then passages."""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from judgments_dagster.citations import Citation, find_citations
from judgments_dagster.documents.furniture import blank_furniture
from judgments_dagster.documents.identity import read_identity
from judgments_dagster.documents.judgment import Judgment, structure
from judgments_dagster.issues import Issue, Passages, Reference, main_first
from judgments_dagster.verification.claims import ClaimJudge
from judgments_dagster.verification.echoes import Echoes
from judgments_dagster.verification.evidence import Evidence, OwnNumber
from judgments_dagster.verification.mentions import credits_the_judge
from judgments_dagster.verification.passages import Aligner
from judgments_dagster.verification.prose import ProseFilter
from judgments_dagster.verification.stated import attach, stated_principles
from judgments_dagster.verification.verdict import Judged, Verdict, removed
from judgments_dagster.verification.whitelist import Whitelist, load_whitelist

REFERENCES = "legal_references"  # the field of a verdict that is not about prose


class Verified(NamedTuple):
    issues: list[Issue]
    verdicts: list[Verdict]


def verify(
    text: str,
    issues: list[Issue],
    whitelist: Whitelist | None = None,
    *,
    citations: list[Citation] | None = None,
    own_number: OwnNumber | None = None,
) -> Verified:
    """`verify_judgment` for a bare text. `own_number` is the judgment's number and year, if its text lacks them."""
    identity = read_identity(text, "")
    own_number = own_number or (identity.number, identity.year)
    return verify_judgment(
        structure(text, [0], identity), issues, whitelist, citations=citations, own_number=own_number
    )


def verify_judgment(
    judgment: Judgment,
    issues: list[Issue],
    whitelist: Whitelist | None = None,
    *,
    citations: list[Citation] | None = None,
    own_number: OwnNumber | None = None,
) -> Verified:
    """The issues, main ones first, with only what the judgment supports and with their passages, and the verdicts.

    `citations` saves parsing the text again.
    """
    if citations is None:
        citations = find_citations(blank_furniture(judgment.text))
    evidence = Evidence(judgment, citations, own_number)
    return _Filter(evidence, whitelist or load_whitelist()).apply(main_first(issues))


class _Filter:
    def __init__(self, evidence: Evidence, whitelist: Whitelist) -> None:
        self._evidence, self._whitelist = evidence, whitelist
        self._judge = ClaimJudge(evidence, whitelist)
        self._stated = stated_principles(evidence)

    def apply(self, issues: list[Issue]) -> Verified:
        verdicts: list[list[Verdict]] = [[] for _ in issues]
        issues = [self._with_supported_references(*pair) for pair in zip(issues, verdicts, strict=True)]
        # What one issue's list loses is gone from the prose of all.
        echoes = Echoes([verdict for own in verdicts for verdict in own], self._evidence, self._whitelist)
        prose_filter = ProseFilter(self._judge, echoes)
        issues = [_with_clean_prose(*pair, prose_filter) for pair in zip(issues, verdicts, strict=True)]
        for issue in issues:
            self._place(issue)
        attach(self._stated, issues)
        return Verified(issues, [verdict for own in verdicts for verdict in own])

    def _with_supported_references(self, issue: Issue, verdicts: list[Verdict]) -> Issue:
        kept: dict[str, Reference] = {}
        for reference in issue.references:
            findings = self._judge_reference(reference)
            verdicts += [Verdict.on(judged, issue.id, REFERENCES, reference.id) for judged in findings]
            for member in _members(reference, findings):
                if earlier := kept.get(member.ref):
                    earlier.reason = (
                        earlier.reason
                        if member.reason in earlier.reason
                        else f"{earlier.reason} {member.reason}".strip()
                    )
                else:
                    kept[member.ref] = member
        return issue.model_copy(update={"references": list(kept.values())})

    def _judge_reference(self, reference: Reference) -> list[Judged]:
        if not reference.stated:
            return self._judge.judge_reference(reference)
        # Those that the court does state are attached afresh.
        if any(reference.ref == principle.ref for principle in self._stated):
            return []
        return [
            Judged("principle", reference.ref, None, removed("the court does not state a principle in these words"))
        ]

    def _place(self, issue: Issue) -> None:
        aligner = self._aligner
        reasoning = aligner.reasoning(issue.reasoning)
        facts = [aligner.fact(fact) for fact in issue.facts]
        issue.passages = Passages(outcome=aligner.outcome(issue.outcome, reasoning), facts=facts, reasoning=reasoning)
        for reference in issue.references:
            if reference.reason:
                mentions = [reference.start or 0, *(c.start for c in self._judge.mentions.of(reference.cited))]
                is_the_courts = reference.cited_by == "court"
                reference.reason_passage = aligner.reason(reference.reason, mentions, is_the_courts=is_the_courts)

    @cached_property
    def _aligner(self) -> Aligner:
        return Aligner(self._evidence)


def _members(reference: Reference, findings: list[Judged]) -> Iterator[Reference]:
    """What is supported of a reference, which may be a bundle."""
    supported = {judged.finding.ref: judged for judged in findings if judged.finding.verdict != "removed"}
    for place, (ref, (type_, _, _, finding)) in enumerate(supported.items(), 1):
        is_misleading = finding.cited_by != "court" and credits_the_judge(reference.reason)
        yield Reference(
            id=f"{reference.id}.{place}" if len(supported) > 1 else reference.id,
            type=type_,  # type: ignore[arg-type]  # only prose has particulars
            ref=ref,
            reason="" if is_misleading else reference.reason,
            urn=finding.source_id,
            start=finding.start,
            end=finding.end,
            cited_by=finding.cited_by,
            cited=finding.cited,
        )


def _with_clean_prose(issue: Issue, verdicts: list[Verdict], prose_filter: ProseFilter) -> Issue:
    @cache  # the members of a bundle share their reason, which is judged once
    def clean(field: str, prose: str) -> str:
        if not prose:
            return prose
        cleaned, findings = prose_filter.clean(prose)
        verdicts.extend(Verdict.on(judged, issue.id, field) for judged in findings)
        return cleaned

    return issue.rewrite_prose(clean)
