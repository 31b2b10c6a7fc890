"""What commands print: results on standard output, and progress and complaints on standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from judgments_dagster.text.printable import UNPRINTABLE

if TYPE_CHECKING:
    from rich.progress import Progress

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def say(text: str = "") -> None:
    print(UNPRINTABLE.sub(" ", text))


def warn(text: str) -> None:
    print(UNPRINTABLE.sub(" ", text), file=sys.stderr)


def print_json(record: Mapping[str, Any]) -> None:
    print(json.dumps(record, ensure_ascii=False, default=str))


def print_rows(
    rows: Iterable[Mapping[str, Any]], *, as_json: bool, title: str | None = None, hidden: tuple[str, ...] = ()
) -> None:
    """A table for a person, without the `hidden` columns, or all columns as JSON."""
    if as_json:
        for row in rows:
            print_json(row)
        return
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    columns = [name for name in dict.fromkeys(name for row in rows for name in row) if name not in hidden]
    table = Table(
        title=title and Text(UNPRINTABLE.sub(" ", title)), title_justify="left", box=SIMPLE_HEAD, pad_edge=False
    )
    for name in columns:
        is_number = any(isinstance(row.get(name), int | float) for row in rows)
        table.add_column(name.replace("_", " "), justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(
            *(Text(UNPRINTABLE.sub(" ", "" if row.get(name) is None else str(row[name]))) for name in columns)
        )
    Console(width=None if sys.stdout.isatty() else 160).print(table if rows else Text(f"{title or 'Results'}: none"))


class Complaints:
    """Names each bad input as it is met, and sets the exit status at the end."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, subject: str, cause: str) -> None:
        self.count += 1
        warn(f"Failed: {subject}: {cause}")

    def exit(self) -> None:
        if self.count:
            raise typer.Exit(1)


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int | None], None]]:
    """A bar for each stage on a terminal. In a log, a line now and then."""
    bars: Progress | None = None
    tasks, logged_at = {}, time.monotonic()
    with ExitStack() as shown:

        def show(stage: str, done: int, total: int | None) -> None:
            nonlocal bars, logged_at
            if sys.stderr.isatty():
                bars = bars or shown.enter_context(_bars())
                if stage not in tasks:
                    tasks[stage] = bars.add_task(stage, total=total)
                bars.update(tasks[stage], completed=done)
            elif time.monotonic() - logged_at > 10:
                logged_at = time.monotonic()
                warn(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))

        yield show


def _bars() -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    return Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True)
