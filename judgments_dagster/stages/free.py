"""The stages that cost nothing. Each computes one judgment's row, perhaps in a worker process."""

from collections import Counter

from judgments_dagster.citations import Citation, find_citations
from judgments_dagster.documents.judgment import Judgment, structure
from judgments_dagster.documents.sides import opponent
from judgments_dagster.exchange.xml import schema_error, write_xml
from judgments_dagster.extraction.rules import extract_by_rules
from judgments_dagster.issues import Extraction
from judgments_dagster.stages import versions
from judgments_dagster.stages.contents import CITATIONS, Filtered, StoredText
from judgments_dagster.store.admission import RawPages
from judgments_dagster.store.rows import Result, Work
from judgments_dagster.store.whitelist_effects import WHITELIST_EDITED
from judgments_dagster.verification import Verdict, Whitelist, verify
from judgments_dagster.verification.filter import Verified, claims_a_principle


def judgment_of(work: Work) -> Judgment:
    return StoredText.model_validate_json(work.data["extracted_text"]).judgment


def citations_of(work: Work) -> list[Citation]:
    return CITATIONS.validate_json(work.data["source_citations"])


def extraction_result(version: str, extraction: Extraction, **figures: int) -> Result:
    references = sum(len(issue.references) for issue in extraction.issues)
    return Result(
        version,
        extraction.model_dump_json(exclude_none=True),
        {"issues": len(extraction.issues), "references": references, **figures},
    )


def extract_text(work: Work) -> Result:
    raw = RawPages.model_validate_json(work.data["raw_pdfs"])
    judgment = structure(raw.pages, is_pdf=raw.is_pdf)
    return Result(
        versions.TEXT,
        StoredText(judgment=judgment, outcome=judgment.outcome).model_dump_json(),
        {"characters": len(judgment.text)},
    )


def parse_citations(work: Work) -> Result:
    citations = find_citations(judgment_of(work).text)
    figures = {"citations": len(citations), "identified": sum(bool(citation.id) for citation in citations)}
    return Result(versions.CITATIONS, CITATIONS.dump_json(citations, exclude_defaults=True).decode(), figures)


def list_by_rules(work: Work) -> Result:
    return extraction_result(versions.RULES, extract_by_rules(judgment_of(work), citations_of(work)))


def filter_citations(whitelist: Whitelist, work: Work) -> Result:
    stored = StoredText.model_validate_json(work.data["extracted_text"])
    claimed = Extraction.model_validate_json(work.data["corrected_texts"])
    before = Filtered.model_validate_json(data) if (data := work.data.get("filtered_citations")) else None
    is_reusable = work.earlier_version == versions.FILTER + WHITELIST_EDITED
    issues, verdicts = verify(
        stored.judgment.text,
        claimed.issues,
        whitelist,
        citations=citations_of(work),
        own_number=(work.identity.number, work.identity.year),
        reasons_start=stored.judgment.sections.reasons,
        earlier=Verified(before.extraction.issues, before.verdicts) if before and is_reusable else None,
    )
    extraction = Extraction(extractor=claimed.extractor, issues=issues)
    counts = Counter(verdict.verdict for verdict in verdicts)
    figures = {
        "issues": len(issues),
        **{verdict: counts[verdict] for verdict in ("kept", "repaired", "removed")},
        "invalid_xml": int(bool(schema_error(write_xml(work.name, work.identity, extraction)))),
        "against_ruling": int(
            stored.outcome != "other" and {issue.in_favour_of for issue in issues} == {opponent(stored.outcome)}
        ),
    }
    claims = {
        reference.ref for issue in claimed.issues for reference in issue.references if claims_a_principle(reference)
    }
    principle_claims = [
        {"claim": claim, "bearing": whitelist.bearing(claim), "whitelist": whitelist.digest} for claim in sorted(claims)
    ]
    data = Filtered(extraction=extraction, verdicts=verdicts).model_dump_json()
    return Result(
        versions.FILTER,
        data,
        figures,
        {"principle_claims": principle_claims},
        _changed_verdicts(before.verdicts if before else [], verdicts),
        followed=extraction.model_dump_json(),
    )


def _changed_verdicts(before: list[Verdict], after: list[Verdict]) -> int:
    earlier = {(v.issue, v.field, v.reference, v.text): v.verdict for v in before}
    return sum(earlier.get((v.issue, v.field, v.reference, v.text), v.verdict) != v.verdict for v in after)
