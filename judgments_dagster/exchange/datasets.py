"""Writes issues as a dataset: one row each, in JSON Lines, CSV or Parquet, one file for each split."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from judgments_dagster.documents.identity import Identity
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.issues import Issue

Row = dict[str, Any]
Writer = Callable[[Row], object]

SPLITS = ("train", "validation", "test")
_ROW_GROUP = 5000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def issue_rows(
    name: str, identity: Identity, extractor: str, issues: list[Issue], metadata: dict[str, Any]
) -> Iterator[Row]:
    for issue in issues:
        judgment = {
            "judgment": name,
            "issue": issue.id,
            **identity._asdict(),
            "filed_on": identity.filed_on and identity.filed_on.isoformat(),
        }
        fields = {name: value for name, value in issue.published().items() if name != "id"}
        yield judgment | {"extractor": extractor, **fields, **metadata}


def write_dataset(
    folder: Path, file_format: str, rows: Iterable[tuple[str, Row]], provenance: dict[str, str]
) -> Counter[str]:
    """Takes (split, row). Returns the number of rows in each split; one with none has no file."""
    folder.mkdir(parents=True, exist_ok=True)
    card = folder / "README.md"
    if card.exists() and "judgments export" not in card.read_text("utf-8", errors="replace"):
        raise JudgmentsError(
            f"{card} is not a dataset card of ours, and would be overwritten. Export to an empty folder."
        )
    counts, extractors = Counter[str](), Counter[str]()
    with ExitStack() as stack:
        writers: dict[str, Writer] = {}
        for split, row in rows:
            if split not in writers:
                writers[split] = stack.enter_context(_WRITERS[file_format](folder / f"{split}.{file_format}"))
            writers[split](row)
            counts[split] += 1
            extractors[row["extractor"]] += 1
    for split in set(SPLITS) - set(counts) if card.exists() else ():
        (folder / f"{split}.{file_format}").unlink(missing_ok=True)  # from an earlier export
    present = [split for split in SPLITS if counts[split]]
    template = (files(__package__) / "dataset_card.md").read_text("utf-8")
    card.write_text(
        template.format(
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


def as_text_cell(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    value = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


@contextmanager
def _json_lines(path: Path) -> Iterator[Writer]:
    with path.open("w", encoding="utf-8") as file:
        yield lambda row: file.write(json.dumps(row, ensure_ascii=False) + "\n")


@contextmanager
def _csv(path: Path) -> Iterator[Writer]:
    # With the mark by which Excel knows UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        has_header = False

        def write(row: Row) -> None:
            nonlocal has_header
            writer.writerows([*([] if has_header else [row]), map(as_text_cell, row.values())])
            has_header = True

        yield write


@contextmanager
def _parquet(path: Path) -> Iterator[Writer]:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise JudgmentsError("Parquet needs pyarrow: pip install pyarrow") from None
    text, whole = pa.string(), pa.int64()
    reference = pa.struct(
        {"id": text, "type": text, "ref": text, "reason": text, "urn": text, "start": whole, "end": whole}
    )
    types = {
        "number": whole,
        "year": whole,
        "value_eur": pa.float64(),
        "facts": pa.list_(text),
        "references": pa.list_(reference),
    }
    group: list[Row] = []
    with ExitStack() as stack:
        writers: list[Any] = []

        def flush() -> None:
            schema = pa.schema({column: types.get(column, text) for column in group[0]})
            if not writers:
                writers.append(stack.enter_context(ParquetWriter(path, schema, compression="zstd")))
            writers[0].write_table(pa.Table.from_pylist(group, schema))
            group.clear()

        def write(row: Row) -> None:
            if len(group) == _ROW_GROUP:
                flush()
            group.append(row)

        yield write
        flush()


_WRITERS: dict[str, Callable[[Path], AbstractContextManager[Writer]]] = {
    "jsonl": _json_lines,
    "csv": _csv,
    "parquet": _parquet,
}
