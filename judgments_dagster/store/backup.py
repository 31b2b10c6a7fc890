"""Backs up and restores the product's schema with PostgreSQL's own tools."""

import os
import subprocess
from pathlib import Path

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.store.database import SCHEMA, Store
from judgments_dagster.store.server.embedded import program_folder


def dump(store: Store, file: Path) -> None:
    # Written aside, so that a backup that fails leaves the previous one whole.
    draft = file.with_name(f"{file.name}.part")
    try:
        draft.touch(mode=0o600)
        _call(store, "pg_dump", "--format=custom", f"--schema={SCHEMA}", f"--file={draft}")
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def load(store: Store, file: Path) -> int:
    if store.query(
        """(select 1 from judgments limit 1) union all (select 1 from replies limit 1)
        union all (select 1 from portal_metadata limit 1)"""
    ):
        raise JudgmentsError(
            "This store is not empty. Restore into a new one: set JUDGMENTS_HOME or JUDGMENTS_DATABASE_URL."
        )
    # If the restore fails, the next command creates the empty schema again.
    store.query(f"drop schema {SCHEMA} cascade")
    _call(store, "pg_restore", "--single-transaction", "--no-owner", "--no-privileges", str(file.absolute()))
    store.query("analyze")
    return int(store.query("select count(*) from judgments")[0][0])


def _call(store: Store, program: str, *arguments: str) -> None:
    url = store.url._replace(drivername="postgresql", password=None).render_as_string()
    # The password goes by the environment, where other users cannot see it.
    environment = os.environ | ({"PGPASSWORD": store.url.password} if store.url.password else {})
    result = subprocess.run(
        [program_folder() / program, "--no-password", f"--dbname={url}", *arguments],
        capture_output=True,
        env=environment,
    )
    if result.returncode:
        raise JudgmentsError(result.stderr.decode(errors="replace").strip())
