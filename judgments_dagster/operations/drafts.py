"""Holds a text of the user's own against a stored judgment."""

from dataclasses import dataclass

from judgments_dagster.documents.judgment import structure
from judgments_dagster.errors import BadInput
from judgments_dagster.issues import Issue
from judgments_dagster.store.results import StoredJudgment
from judgments_dagster.text.printable import UNPRINTABLE
from judgments_dagster.verification import Verdict, Whitelist, verify_judgment

LONGEST_DRAFT = 100_000  # characters


@dataclass(frozen=True)
class CheckedDraft:
    verdicts: list[Verdict]  # on each citation, and on each date, amount or quotation that the judgment lacks
    corrected: str  # the draft as the filter would leave it


def check_draft(stored: StoredJudgment, draft: str, whitelist: Whitelist) -> CheckedDraft:
    """Against the masked text, so that a verdict cannot confirm a guess at what is hidden."""
    if len(draft) > LONGEST_DRAFT:
        raise BadInput(f"The draft is longer than the limit of {LONGEST_DRAFT:,} characters")
    identity = stored.identity
    (issue,), verdicts = verify_judgment(
        structure(stored.text, stored.page_starts, identity),
        [Issue(id="draft", summary=UNPRINTABLE.sub(" ", draft))],
        whitelist,
        own_number=(identity.number, identity.year),
    )
    return CheckedDraft(verdicts, issue.summary)
