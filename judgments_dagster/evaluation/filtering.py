"""Scores the filter against references that are labelled as supported or not."""

from collections import Counter, defaultdict
from pathlib import Path

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.evaluation.scores import Table, ratio
from judgments_dagster.exchange.tables import read_table
from judgments_dagster.exchange.xml import ITALIAN
from judgments_dagster.verification import Verdict

_TYPES = {italian: type_ for type_, italian in ITALIAN.types.items()}


def filter_tables(labels: Path, verdicts: dict[str, list[Verdict]]) -> list[Table]:
    """A wrong reference counts as kept if any citation in it is, and a valid one as lost if any is removed."""
    by_reference = defaultdict(list)
    for judgment, own in verdicts.items():
        for verdict in own:
            by_reference[judgment.casefold(), verdict.issue.upper(), (verdict.reference or "").upper()].append(verdict)
    judged = {judgment.casefold() for judgment in verdicts}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for record in read_table(labels, ("judgment", "issue", "reference", "type", "supported")):
        if (judgment := record.text("judgment").casefold()) not in judged:
            continue
        if not (own := by_reference[judgment, record.text("issue").upper(), record.text("reference").upper()]):
            raise record.error("reference", "is not in that judgment's extraction")
        supported, wrong_id = record.yes_or_no("supported"), record.text("wrong_id")
        outcome = {
            "references": 1,
            "wrong": int(not supported),
            "wrong_kept": int(not supported and any(v.verdict == "kept" and wrong_id in ("", v.id) for v in own)),
            "repaired": int(any(v.verdict == "repaired" for v in own)),
            "valid_lost": int(supported and any(v.verdict == "removed" for v in own)),
            "left": int(any(v.verdict != "removed" for v in own)),
        }
        type_ = record.text("type").lower()
        for group in (_TYPES.get(type_, type_), "all"):
            counts[group].update(outcome)
    if not counts:
        raise JudgmentsError(f"{labels} labels none of these judgments")
    groups = sorted(counts.items(), key=lambda group: (group[0] == "all", group[0]))
    rates = [
        {
            "type": type_,
            "wrong_before": ratio(c["wrong"], c["references"]),
            "wrong_after": ratio(c["wrong_kept"], c["left"] or 1),
            "lost": ratio(c["valid_lost"], c["references"] - c["wrong"] or 1),
        }
        for type_, c in groups
    ]
    return [
        Table("counts", "References", [{"type": type_, **c} for type_, c in groups], None),
        Table("rates", "Hallucination rate, and valid references lost (%)", rates),
    ]
