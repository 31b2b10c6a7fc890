"""Which of some names are judgments that can be read here, and what became of each."""

from collections.abc import Iterable

from judgments_dagster.store.database import Store
from judgments_dagster.store.fates import Fate, fate_sql
from judgments_dagster.store.results import TABLES

_STORED = f"select j.name, {fate_sql('j.id')} as fate from {TABLES} where e.is_current and j.name = any(:names)"


def standings(store: Store, names: Iterable[str]) -> dict[str, Fate | None]:
    return {row.name: Fate(**row.fate) if row.fate else None for row in store.query(_STORED, names=list(names))}
