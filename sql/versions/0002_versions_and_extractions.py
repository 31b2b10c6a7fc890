"""Versions of a document, extractions side by side, and replies that can be read on their own."""

from pathlib import Path

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for scripts in ("set_aside", "tables_*", "views", "drop_old"):
        for script in sorted(Path(__file__).parent.glob(f"0002_{scripts}.sql")):
            op.get_bind().exec_driver_sql(script.read_text("utf-8"), execution_options={"no_parameters": True})
