"""Masks the personal data in what the filter gives, before it is shown or written."""

from judgments_dagster.issues import Issue
from judgments_dagster.privacy import mask
from judgments_dagster.verification.verdict import Verdict


def masked_issues(issues: list[Issue]) -> list[Issue]:
    return [issue.rewrite_prose(lambda _, prose: mask(prose)) for issue in issues]


def masked_verdicts(verdicts: list[Verdict]) -> list[Verdict]:
    return [
        verdict.model_copy(update={"text": mask(verdict.text), "reason": mask(verdict.reason)}) for verdict in verdicts
    ]
