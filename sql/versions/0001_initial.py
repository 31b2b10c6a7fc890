"""The tables and the views."""

from pathlib import Path

from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    for script in ("0001_tables.sql", "0001_views.sql"):
        op.get_bind().exec_driver_sql(
            Path(__file__).with_name(script).read_text("utf-8"), execution_options={"no_parameters": True}
        )
