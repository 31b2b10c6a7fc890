"""The asset checks. They warn and never block, since one bad judgment must not hold back the others."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from dagster import AssetCheckResult, AssetCheckSeverity, AssetCheckSpec

from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store import figures as store_figures
from judgments_dagster.store.figures import Figures
from judgments_dagster.store.scope import Scope

_SHOWN = 20
_FEWEST_CITATIONS = 20
_ALWAYS_UNUSUAL = 0.4


class _Check(NamedTuple):
    name: str
    stage: str | None  # None for every stage
    description: str
    findings: Callable[[Pipeline, str, Scope, dict[str, Figures]], list[str]]


def _failures(pipeline: Pipeline, stage: str, scope: Scope, _: dict[str, Figures]) -> list[str]:
    return [f"{row.subject}: {row.cause}" for row in store_figures.failures(pipeline.store, _SHOWN, stage, scope)]


def _counted(figure: str) -> Callable[[Pipeline, str, Scope, dict[str, Figures]], list[str]]:
    return lambda _, __, ___, figures: [f"{key}: {own[figure]}" for key, own in figures.items() if own.get(figure)]


def _unusual_shares(pipeline: Pipeline, _: str, __: Scope, figures: dict[str, Figures]) -> list[str]:
    usual = store_figures.usual_share_removed(pipeline.store)
    findings = []
    for key, own in figures.items():
        citations = sum(own.get(verdict, 0) for verdict in ("kept", "repaired", "removed"))
        if citations >= _FEWEST_CITATIONS:
            share = own["removed"] / citations
            chance = 4 * math.sqrt(usual * (1 - usual) / citations)
            if share > _ALWAYS_UNUSUAL or abs(share - usual) > max(chance, 0.1):
                findings.append(f"{key}: {share:.0%} of {citations} removed, against {usual:.0%} in the corpus")
    return findings


_CHECKS = [
    _Check("no_failed_judgments", None, "No judgment failed at this stage.", _failures),
    _Check(
        "questions_are_well_formed",
        "corrected_texts",
        'Every text is one "Se + congiuntivo" clause.',
        _counted("malformed"),
    ),
    _Check(
        "xml_follows_the_schema",
        "filtered_citations",
        "Every judgment's XML is valid against the XSD.",
        _counted("invalid_xml"),
    ),
    _Check(
        "issues_agree_with_the_ruling",
        "filtered_citations",
        "No judgment's issues all favour the side that lost.",
        _counted("against_ruling"),
    ),
    _Check(
        "usual_share_removed",
        "filtered_citations",
        "No partition's share of removed citations is far from the corpus's, or above 40%.",
        _unusual_shares,
    ),
]


def check_specs(stage: str) -> list[AssetCheckSpec]:
    return [
        AssetCheckSpec(check.name, asset=stage, description=check.description)
        for check in _CHECKS
        if check.stage in (None, stage)
    ]


def evaluate_checks(
    pipeline: Pipeline, stage: str, scope: Scope, figures: dict[str, Figures]
) -> Iterator[AssetCheckResult]:
    for check in _CHECKS:
        if check.stage in (None, stage):
            findings = check.findings(pipeline, stage, scope, figures)[:_SHOWN]
            metadata = {"findings": "\n".join(findings)} if findings else {}
            yield AssetCheckResult(
                check_name=check.name, passed=not findings, severity=AssetCheckSeverity.WARN, metadata=metadata
            )
