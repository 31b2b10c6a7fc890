"""Takes what Dagster's history says of a judgment out of it. Dagster can only delete whole runs, so this edits rows."""

import json
from functools import partial
from typing import Any

from sqlalchemy import Connection

from judgments_dagster.store.database import run

_ERASED = "(removed)"
# The columns that hold events, as JSON.
_EVENTS = {
    "dagster.event_logs": "event",
    "dagster.asset_keys": "last_materialization",
    "dagster.asset_check_executions": "evaluation_event",
}


def erase_from_history(connection: Connection, subjects: list[str]) -> None:
    """Samples and the checks' findings start with their subject: a judgment's name, or the path of its file."""
    openings = tuple(f"{subject}: " for subject in subjects)
    as_stored = [json.dumps(opening)[1:-1] for opening in openings]
    for table, column in _EVENTS.items():
        if not run(connection, "select to_regclass(:table)", table=table)[0][0]:
            continue
        mentions = f"""select id, {column} as event from {table}
            where exists (select from unnest(cast(:openings as text[])) o where strpos({column}, o) > 0)"""
        for row in run(connection, mentions, openings=as_stored):
            event = json.dumps(json.loads(row.event, object_hook=partial(_erase, openings)))
            run(connection, f"update {table} set {column} = :event where id = :id", event=event, id=row.id)


def _erase(openings: tuple[str, ...], entry: dict[str, Any]) -> dict[str, Any]:
    value = entry.get("entry_data")
    if isinstance(value, dict) and isinstance(text := value.get("text"), str):
        parts = [text] if entry.get("label") == "sample" else text.split("\n")
        value["text"] = "\n".join(_ERASED if part.startswith(openings) else part for part in parts)
    return entry
