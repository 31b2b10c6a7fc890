"""Applies the verdicts to an extraction: its references first, then its prose."""

import re
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from judgments_dagster.citations import Citation, Provision, Source, find_citations
from judgments_dagster.citations.resolve import GENERIC_TYPES
from judgments_dagster.issues import Issue, Reference, ReferenceType
from judgments_dagster.verification.acts import judge_act
from judgments_dagster.verification.decisions import judge_decision
from judgments_dagster.verification.evidence import DIGITS, Evidence
from judgments_dagster.verification.proximity import find_words
from judgments_dagster.verification.verdict import Finding, Verdict, removed
from judgments_dagster.verification.whitelist import Whitelist, load_whitelist

MARKER = "[citazione rimossa]"
_GLOSS = re.compile(r"\([^()]*\)")
_NAMES_A_PRINCIPLE = re.compile(r"\W*principi[oi]?\b(?! di diritto)", re.IGNORECASE)
_NAMES_AN_ACT = re.compile(
    r"\b(?:legge|decreto|codice|statuto|regolamento|convenzione|trattato|direttiva|circolare|delibera"
    r"|testo unico|tariffa|costituzione|cedu|ccnl)",
    re.IGNORECASE,
)
_NAMES_A_COURT = re.compile(
    r"\b(?:cass|corte|c\.?t\.?[prc]|cgt|cgue|commissione|tribunale|tar|consiglio|sezioni|ss\.?uu)", re.IGNORECASE
)
_SENTENCE_ENDS = re.compile(r"\s*$|\s+[A-ZÈ]")
# A corpus cites the same few thousand sources again and again.
_parse_reference = lru_cache(maxsize=8192)(find_citations)


class Verified(NamedTuple):
    issues: list[Issue]
    verdicts: list[Verdict]


class _Judged(NamedTuple):
    type: ReferenceType
    text: str
    id: str | None
    finding: Finding


def verify(
    text: str,
    issues: list[Issue],
    whitelist: Whitelist | None = None,
    *,
    citations: list[Citation] | None = None,
    own_number: tuple[int | None, int | None] | None = None,
    reasons_start: int = 0,
    earlier: Verified | None = None,
) -> Verified:
    """The issues with only the citations that `text` supports, and a verdict on each citation that they had.

    `citations` saves parsing the text again. `own_number` is the judgment's number and year, if its text lacks them.
    A source that is cited more than once is shown after `reasons_start`, in the judge's words rather than a party's.
    `earlier` is the result for the same text and issues under another whitelist. What still holds of it is reused.
    """
    citations = find_citations(text) if citations is None else citations
    evidence = Evidence(text, sorted(citations, key=lambda citation: citation.start < reasons_start), own_number)
    issue_filter = _IssueFilter(evidence, whitelist or load_whitelist())
    # Verdicts are told apart by their issue's id.
    if earlier and len({issue.id for issue in issues}) == len(issues):
        filtered = [issue_filter.reapply(*pair, earlier.verdicts) for pair in zip(issues, earlier.issues, strict=True)]
    else:
        filtered = [issue_filter.apply(issue) for issue in issues]
    return Verified(filtered, issue_filter.verdicts)


def claims_a_principle(reference: Reference) -> bool:
    return reference.type == "principle" or bool(_NAMES_A_PRINCIPLE.match(reference.ref))


class _IssueFilter:
    def __init__(self, evidence: Evidence, whitelist: Whitelist) -> None:
        self.evidence, self.whitelist = evidence, whitelist
        self.verdicts: list[Verdict] = []
        self._judged_acts: dict[tuple[Source, Provision], Finding] = {}

    def apply(self, issue: Issue) -> Issue:
        kept: dict[str, Reference] = {}
        for reference in issue.references:
            supported = {}
            for judged in self._judge_reference(reference):
                self._record(issue, "legal_references", reference.id, judged)
                if judged.finding.verdict != "removed":
                    supported[judged.finding.ref] = judged
            for place, (ref, judged) in enumerate(supported.items(), 1):
                finding = judged.finding
                if earlier := kept.get(ref):
                    earlier.reason += "" if reference.reason in earlier.reason else f" {reference.reason}"
                    continue
                member_id = f"{reference.id}.{place}" if len(supported) > 1 else reference.id
                kept[ref] = Reference(
                    id=member_id,
                    type=judged.type,
                    ref=ref,
                    reason=reference.reason,
                    urn=finding.source_id,
                    start=finding.start,
                    end=finding.end,
                    cited=finding.cited,
                )
        issue = issue.model_copy(update={"references": list(kept.values())})
        # The members of a bundle share their reason, which is judged once.
        return issue.rewrite_prose(cache(partial(self._clean_prose, issue)))

    def reapply(self, issue: Issue, filtered: Issue, verdicts: list[Verdict]) -> Issue:
        """An issue whose principles were all removed, and still are, can only have new reasons."""
        own = []
        for verdict in verdicts:
            if verdict.issue != issue.id:
                continue
            if verdict.type == "principle":
                finding = self.whitelist.judge(verdict.text, self.evidence)
                if {verdict.verdict, finding.verdict} != {"removed"}:
                    return self.apply(issue)
                verdict = verdict.model_copy(update={"reason": finding.reason})
            own.append(verdict)
        self.verdicts += own
        return filtered

    def _record(self, issue: Issue, field: str, reference_id: str | None, judged: _Judged) -> None:
        finding = judged.finding
        self.verdicts.append(
            Verdict(
                issue=issue.id,
                field=field,
                reference=reference_id,
                type=judged.type,
                text=judged.text,
                id=judged.id,
                verdict=finding.verdict,
                source_id=finding.source_id,
                reason=finding.reason,
                start=finding.start,
                end=finding.end,
            )
        )

    def _judge_reference(self, reference: Reference) -> list[_Judged]:
        words = reference.ref
        claims = _claims_of(reference)
        judged = self._judge_claims(claims, words, in_prose=False)
        if len(judged) == 1:
            judged = [judged[0]._replace(text=words)]
        if claims_a_principle(reference) and (not claims or claims[0].start > 10):
            return [_Judged("principle", words, None, self.whitelist.judge(words, self.evidence)), *judged]
        return judged or [_Judged(reference.type, words, None, self._judge_unreadable(reference))]

    def _judge_unreadable(self, reference: Reference) -> Finding:
        words = " ".join(_GLOSS.sub(" ", reference.ref).split())
        names_a_source = DIGITS.search(words) or (reference.type != "case_law" and _NAMES_AN_ACT.search(words))
        if (
            names_a_source
            and (span := find_words(words, self.evidence))
            and (reference.type != "case_law" or _NAMES_A_COURT.search(words))
        ):
            return Finding("kept", "its words stand together in the text", words, None, *span)
        return removed("names no source that the judgment cites")

    def _judge_claims(self, claims: list[Citation], words: str, *, in_prose: bool) -> list[_Judged]:
        parsed = {number for claim in claims for number in _parsed_numbers(claim)}
        return [self._judge_claim(claim, words, parsed, in_prose=in_prose) for claim in claims]

    def _judge_claim(self, claim: Citation, words: str, parsed: set[str], *, in_prose: bool) -> _Judged:
        written = words[claim.start : claim.end]
        if claim.kind == "case_law":
            finding = judge_decision(claim, self.evidence, in_prose=in_prose)
        else:
            finding = self._judge_act(claim)
            if finding.verdict == "removed" and claim.from_context and claim.article and in_prose:
                # The act was the parser's inference, not the model's word.
                finding = self._judge_act(replace(claim, source=Source("act")))
        # A section, a second date or an impossible year, which the standard form leaves out.
        unparsed = [
            number
            for digits in DIGITS.findall(written if in_prose else words)
            if (number := digits.lstrip("0")) not in parsed
        ]
        if finding.verdict == "kept" and (
            foreign := [number for number in unparsed if number not in self.evidence.numbers]
        ):
            finding = finding._replace(verdict="repaired", reason=f"the judgment does not have its number {foreign[0]}")
        return _Judged(claim.kind, written, claim.id, finding)

    def _judge_act(self, claim: Citation) -> Finding:
        if (key := (claim.source, claim.provision)) not in self._judged_acts:
            self._judged_acts[key] = judge_act(claim, self.evidence)
        return self._judged_acts[key]

    def _clean_prose(self, issue: Issue, field: str, prose: str) -> str:
        pieces, done = [], 0
        for _, members in groupby(find_citations(prose), key=lambda claim: claim.phrase):
            claims = list(members)
            judged = self._judge_claims(claims, prose, in_prose=True)
            for member in judged:
                self._record(issue, field, None, member)
            if all(member.finding.verdict == "kept" for member in judged):
                continue
            # A list's members share their words, so the whole phrase is written anew.
            start, end = min(claim.start for claim in claims), max(claim.end for claim in claims)
            if prose[end - 1] == "." and _SENTENCE_ENDS.match(prose, end):
                end -= 1
            rewritten = "; ".join(dict.fromkeys(member.finding.ref or MARKER for member in judged))
            pieces += [prose[done:start], rewritten.removesuffix(".") if prose.startswith(".", end) else rewritten]
            done = end
        return "".join([*pieces, prose[done:]])


def _claims_of(reference: Reference) -> list[Citation]:
    words = reference.ref
    if cited := reference.parsed:
        return [Citation(cited.source, cited.provision, start=0, end=len(words), phrase=0)]
    # An article of something that the parser cannot name must be found with that name.
    return [
        claim
        for claim in _parse_reference(words)
        if claim.source.type not in GENERIC_TYPES or claim.source.number or len(words) - claim.end + claim.start < 4
    ]


def _parsed_numbers(claim: Citation) -> list[str]:
    source = claim.source
    parts = f"{source.number} {source.year} {(source.year or 0) % 100} {source.date} {claim.provision}"
    return [digits.lstrip("0") for digits in DIGITS.findall(parts)]
