"""The sheet that experts fill in: writing it as a workbook, and reading it back."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.exchange.tables import Record, read_table
from judgments_dagster.issues import Issue
from judgments_dagster.runtime.private_files import private
from judgments_dagster.text.printable import UNPRINTABLE

SCORES = (
    "text_generality",
    "text_language",
    "summary_correctness",
    "summary_form",
    "summary_completeness",
    "summary_satisfaction",
    "facts",
    "reasoning",
    "outcome",
)
_COUNTS = ("issues_missed", "expert_citations", "model_citations", "matched_citations", "reasons", "faithful_reasons")
_RATED = ("present", *_COUNTS, *SCORES)
_NO_ISSUE = "-"
_CELL_CHARACTERS = 32_000  # Excel's limit, less a margin
_INSTRUCTIONS = {
    "annotator": "Your name or code. If it is empty, the file's name is used.",
    "present": "yes if the judge decided this issue, otherwise no. For no, the citation counts and the "
    "scores stay empty.",
    "issues_missed": "How many issues of the judgment were not extracted. Only on the judgment's first row.",
    "expert_citations": "How many sources the judge relied on for this issue, in your reading.",
    "model_citations": "How many references the issue lists. Already filled in.",
    "matched_citations": "How many of those references are among your sources.",
    "reasons": "How many reasons for a citation the issue gives. Already filled in.",
    "faithful_reasons": "How many of those reasons are faithful to the judgment.",
    "text_generality to outcome": "From 1 (worst) to 5 (best).",
}


class Rating(NamedTuple):
    annotator: str
    judgment: str
    issue: str | None  # None for a judgment from which no issue was extracted
    present: bool
    counts: dict[str, int | None]
    scores: dict[str, int | None]


def write_sheet(path: Path, judgments: Iterable[tuple[str, str, list[Issue]]]) -> int:
    """Takes each judgment's name, text and issues. Returns the number of issues."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    header = ["annotator", "judgment", "issue", "judgment_text", "extracted_issue", *_RATED]
    count, most_parts = 0, 1
    sheet.append(header)
    for name, text, issues in judgments:
        parts = [text[start : start + _CELL_CHARACTERS] for start in range(0, len(text), _CELL_CHARACTERS)]
        count, most_parts = count + len(issues), max(most_parts, len(parts))
        rows: list[Issue | None] = [*issues] or [None]
        for issue in rows:
            given = (
                {"model_citations": len(issue.references), "reasons": sum(bool(r.reason) for r in issue.references)}
                if issue
                else {}
            )
            cells = [
                None,
                name,
                issue.id if issue else _NO_ISSUE,
                parts[0],
                _shown(issue) if issue else "No issue was extracted.",
                *map(given.get, _RATED),
                *parts[1:],
            ]
            sheet.append([UNPRINTABLE.sub(" ", cell) if isinstance(cell, str) else cell for cell in cells])
            sheet.row_dimensions[sheet.max_row].height = 400
    header += [f"judgment_text_{part}" for part in range(2, most_parts + 1)]
    for place, column in enumerate(header, 1):
        letter = get_column_letter(place)
        sheet.cell(1, place, column).font = Font(bold=True)
        sheet.column_dimensions[letter].width = (
            90 if column.startswith(("judgment_text", "extracted")) else 26 if column == "judgment" else len(column) + 3
        )
        for cell in sheet[letter][1:]:
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            if isinstance(cell.value, str):
                cell.data_type, cell.quotePrefix = "s", True  # also when it begins with "="
            if column in _RATED:
                cell.fill = PatternFill("solid", fgColor="FFF8E1")
        if column == "present" or column in SCORES:
            rule = DataValidation(
                "list",
                formula1='"yes,no"' if column == "present" else '"1,2,3,4,5"',
                showErrorMessage=True,
                allow_blank=True,
            )
            rule.add(f"{letter}2:{letter}{max(2, sheet.max_row)}")
            sheet.add_data_validation(rule)
    sheet.title, sheet.freeze_panes = "ratings", "D2"
    help_sheet = book.create_sheet("instructions")
    help_sheet.column_dimensions["A"].width = 28
    for line in _INSTRUCTIONS.items():
        help_sheet.append(line)
    with open(path, "xb", opener=private) as file:  # never over an expert's work
        book.save(file)
    return count


def _shown(issue: Issue) -> str:
    references = [f"{reference.ref}: {reference.reason}" for reference in issue.references]
    parts = {
        "Outcome": [f"{issue.outcome} ({issue.in_favour_of})"],
        "Facts": issue.facts,
        "References": references,
        "Reasoning": [issue.reasoning],
        "Summary": [issue.summary],
    }
    return "\n\n".join([issue.text, *("\n".join([f"{label}:", *lines]) for label, lines in parts.items())])[
        :_CELL_CHARACTERS
    ]


def read_ratings(paths: Iterable[Path]) -> list[Rating]:
    ratings: dict[tuple[str, str, str | None], Rating] = {}
    for path in paths:
        for record, rating in _read_file(path):
            if (key := (rating.annotator, rating.judgment, rating.issue)) in ratings:
                raise record.error("issue", f"of {rating.judgment} is rated twice by {rating.annotator}")
            ratings[key] = rating
    if not ratings:
        raise JudgmentsError("No issue has been rated yet")
    return list(ratings.values())


def _read_file(path: Path) -> Iterator[tuple[Record, Rating]]:
    records = list(read_table(path, ("judgment", "issue", *_RATED)))
    entered = [column for column in _RATED if column not in ("model_citations", "reasons")]
    # A judgment that the expert has not reached yet is left out; one rated in part is an error.
    started = {(r.text("annotator"), r.text("judgment")) for r in records if not all(map(r.is_empty, entered))}
    annotator = path.stem
    for record in records:
        annotator = record.text("annotator") or annotator
        if (record.text("annotator"), record.text("judgment")) in started:
            yield record, _read_row(record, annotator)


def _read_row(record: Record, annotator: str) -> Rating:
    if not record.text("judgment"):
        raise record.error("judgment", "is empty")
    issue = None if record.is_empty("issue") else record.text("issue").upper()
    present = bool(issue) and record.yes_or_no("present")
    counts = {column: record.whole_number(column) for column in _COUNTS}
    for column in ("expert_citations", "model_citations", "matched_citations") if present else ():
        if counts[column] is None:
            raise record.error(column, "is empty, though the issue is present")
    for part, whole in (
        ("matched_citations", "expert_citations"),
        ("matched_citations", "model_citations"),
        ("faithful_reasons", "reasons"),
    ):
        if (counts[part] or 0) > (counts[whole] or 0):
            raise record.error(part, f"is more than {whole}")
    return Rating(
        annotator,
        record.text("judgment"),
        issue,
        present,
        counts,
        {column: record.whole_number(column, 1, 5) for column in SCORES},
    )
