"""The loop that every stage shares: select the outdated rows, compute them in batches, write, record failures."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from judgments_dagster.errors import BadInput, as_bad_input
from judgments_dagster.store import rows
from judgments_dagster.store.database import Store
from judgments_dagster.store.rows import Result, Table, Work

# A row, the cause of a failure, or None for work that must wait for a model.
Outcome = Result | BadInput | None
Progress = Callable[[str, int, int | None], None]  # stage, done, total

_FAILURES_SHOWN = 20


class Executor(NamedTuple):
    submit: Callable[[list[Work]], Future[list[Outcome]]]
    batch_size: int
    batches_at_once: int
    is_stopped: Callable[[], bool] = lambda: False


@dataclass
class Report:
    """What one stage did in one run."""

    partitions: set[str] = field(default_factory=set)
    computed: int = 0
    postponed: int = 0
    changes: int = 0
    failed: int = 0
    failures: list[tuple[str, str]] = field(default_factory=list)  # the first few; the store has them all

    def absorb(self, other: "Report") -> None:
        self.partitions |= other.partitions
        self.failures = (self.failures + other.failures)[:_FAILURES_SHOWN]
        for count in ("computed", "postponed", "changes", "failed"):
            setattr(self, count, getattr(self, count) + getattr(other, count))

    def note_failure(self, subject: str, cause: str) -> None:
        self.failed += 1
        if len(self.failures) < _FAILURES_SHOWN:
            self.failures.append((subject, cause))


def compute_each(compute: Callable[[Work], Result | None], batch: list[Work]) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for work in batch:
        try:
            outcomes.append(compute(work))
        except Exception as error:
            outcomes.append(as_outcome(error))
    return outcomes


def as_outcome(error: Exception) -> BadInput:
    """The database's errors are no judgment's fault."""
    if isinstance(error, SQLAlchemyError):
        raise error
    return as_bad_input(error)


def run_stage(
    store: Store, table: Table, ids: list[int], executor: Executor, *, refresh: bool, progress: Progress
) -> Report:
    report = Report()
    waiting = deque(ids)
    running: dict[Future[list[Outcome]], tuple[list[int], list[Work]]] = {}
    with store.engine.connect() as connection:
        try:
            while running or (waiting and not executor.is_stopped()):
                claimed = []
                if waiting and len(running) < executor.batches_at_once and not executor.is_stopped():
                    wanted = [waiting.popleft() for _ in range(min(executor.batch_size, len(waiting)))]
                    with connection.begin():
                        claimed = rows.claim(connection, table, wanted)
                        batch = rows.load(connection, table, claimed, refresh=refresh) if claimed else []
                    # Another run has the rest. They come round again, so that this run ends only when they are done.
                    waiting.extend(sorted(set(wanted) - set(claimed)))
                    if claimed:
                        running[executor.submit(batch)] = claimed, batch
                    else:
                        time.sleep(0.02)
                is_full = not waiting or len(running) >= executor.batches_at_once or executor.is_stopped()
                for future in wait(running, timeout=None if is_full else 0, return_when=FIRST_COMPLETED).done:
                    _finish(connection, table, *running.pop(future), future.result(), report)
                    progress(
                        table.name, len(ids) - len(waiting) - sum(len(held) for held, _ in running.values()), len(ids)
                    )
        finally:
            connection.invalidate()  # ends this run's claims
    report.postponed += len(waiting)
    return report


def _finish(
    connection: Connection, table: Table, claimed: list[int], batch: list[Work], outcomes: list[Outcome], report: Report
) -> None:
    results = []
    with connection.begin():
        for work, outcome in zip(batch, outcomes, strict=True):
            if outcome is None:
                report.postponed += 1
                continue
            report.partitions.add(work.partition)
            if isinstance(outcome, BadInput):
                rows.record_failure(connection, table.name, work.name, work.id, str(outcome))
                report.note_failure(work.name, str(outcome))
            else:
                results.append((work.id, work.inputs, outcome))
                report.changes += outcome.changes
        rows.write(connection, table, results)
    report.computed += len(results)
    with connection.begin():
        rows.release(connection, table, claimed)
