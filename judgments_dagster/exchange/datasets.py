"""Writes issues as a dataset: one row each, in JSON Lines, CSV or Parquet, one file for each split."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from judgments_dagster.documents.identity import Identity
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.exchange.columns import TEXT, Columns, arrow_schema, as_read, card_features
from judgments_dagster.issues import Issue
from judgments_dagster.runtime.private_files import make_private, private

Row = dict[str, Any]
Writer = Callable[[Row], object]

SPLITS = ("train", "validation", "test")
_ROW_GROUP = 1000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def issue_rows(
    name: str, identity: Identity, extractor: str, issues: list[Issue], metadata: dict[str, Any]
) -> Iterator[Row]:
    """With the court's references alone."""
    known = identity._asdict() | {"filed_on": identity.filed_on and identity.filed_on.isoformat()}
    for issue in issues:
        fields = issue.published()
        fields["references"] = [own for own in fields["references"] if own["cited_by"] in ("court", None)]
        yield {"judgment": name, "issue": fields.pop("id"), **known, "extractor": extractor, **fields, **metadata}


def write_dataset(
    folder: Path, file_format: str, columns: Columns, rows: Iterable[tuple[str, Row]], provenance: dict[str, str]
) -> Counter[str]:
    """Takes (split, row). Returns the number of rows in each split; one with none has no file."""
    folder.mkdir(parents=True, exist_ok=True)
    card = folder / "README.md"
    if card.exists() and "judgments export" not in card.read_text("utf-8", errors="replace"):
        raise JudgmentsError(
            f"{card} is not a dataset card of ours, and would be overwritten. Export to an empty folder."
        )
    counts, extractors = Counter[str](), Counter[str]()
    whole_numbers, with_gaps = [name for name, type_ in columns.items() if type_ == "int64"], set[str]()
    with ExitStack() as stack:
        writers: dict[str, Writer] = {}
        for split, row in rows:
            if split not in writers:
                writers[split] = stack.enter_context(_WRITERS[file_format](folder / f"{split}.{file_format}", columns))
            writers[split]({name: row[name] for name in columns})
            counts[split] += 1
            extractors[row["extractor"]] += 1
            with_gaps.update(name for name in whole_numbers if row[name] is None)
    for split in set(SPLITS) - set(counts) if card.exists() else ():
        (folder / f"{split}.{file_format}").unlink(missing_ok=True)  # from an earlier export
    present = [split for split in SPLITS if counts[split]]
    template = (files(__package__) / "dataset_card.md").read_text("utf-8")
    card.write_text(
        template.format(
            features=card_features(as_read(columns, file_format, with_gaps)),
            data_files="".join(f"\n  - split: {split}\n    path: {split}.{file_format}" for split in present) or " []",
            counts=", ".join(f"{counts[split]:,} in {split}" for split in present) or "none",
            extractors=", ".join(
                f"`{extractor}` ({count:,} issues)" for extractor, count in sorted(extractors.items())
            ),
            **provenance,
        ),
        "utf-8",
    )
    return counts


def _cell(column: str, value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    if isinstance(value, list | dict):
        return to_json(value).decode()
    if isinstance(value, str) and _FORMULA.match(value):
        # In a judgment's text it takes the place of the first character, so that offsets hold.
        return "'" + (value[1:] if column == TEXT else value)
    return value


@contextmanager
def _json_lines(path: Path, _: Columns) -> Iterator[Writer]:
    with open(path, "wb", opener=private) as file:
        yield lambda row: file.write(to_json(row) + b"\n")


@contextmanager
def _csv(path: Path, columns: Columns) -> Iterator[Writer]:
    # With the mark by which Excel knows UTF-8.
    with open(path, "w", encoding="utf-8-sig", newline="", opener=private) as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(columns)
        yield lambda row: writer.writerow(map(_cell, row, row.values()))


@contextmanager
def _parquet(path: Path, columns: Columns) -> Iterator[Writer]:
    try:
        from pyarrow import Table
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise JudgmentsError("Parquet needs pyarrow: pip install pyarrow") from None
    group: list[Row] = []
    with ParquetWriter(make_private(path), arrow_schema(columns), compression="zstd") as writer:

        def flush() -> None:
            writer.write_table(Table.from_pylist(group, writer.schema))
            group.clear()

        def write(row: Row) -> None:
            if len(group) == _ROW_GROUP:
                flush()
            group.append(row)

        yield write
        flush()


_WRITERS: dict[str, Callable[[Path, Columns], AbstractContextManager[Writer]]] = {
    "jsonl": _json_lines,
    "csv": _csv,
    "parquet": _parquet,
}
