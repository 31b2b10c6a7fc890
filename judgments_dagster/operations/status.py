"""Where the store stands: what is done, what failed, and what was spent."""

from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

from judgments_dagster.settings import Settings
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store import figures
from judgments_dagster.store.database import Row, Store
from judgments_dagster.store.removal import removed_names
from judgments_dagster.store.scope import EVERYTHING

Records = list[dict[str, Any]]


class Status(NamedTuple):
    """Each record has the keys of its line in `status --json`."""

    stages: Records
    extractors: Records
    failures: Records
    conflicts: Records
    against_ruling: list[str]
    removed: list[str]
    spending: dict[str, Any]


def read_status(store: Store, settings: Settings, limit: int | None) -> Status:
    with closing(Pipeline(store, settings)) as pipeline:
        stages = [{"stage": name, **pipeline.counts(name)} for name in pipeline.stages]
    return Status(
        stages,
        _records(figures.extractors(store, EVERYTHING)),
        _records(figures.failures(store, limit)),
        _records(figures.conflicts(store, EVERYTHING, limit)),
        figures.against_ruling(store, EVERYTHING, limit),
        removed_names(store)[:limit],
        figures.spending(store) | {"budget_usd": settings.budget_usd},
    )


def _records(rows: Iterable[Row]) -> Records:
    return [row._asdict() for row in rows]
