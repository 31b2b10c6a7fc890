"""The command `serve`."""

import typer

from judgments_dagster.cli.output import warn
from judgments_dagster.cli.ports import LOOPBACK, Port, check_free
from judgments_dagster.cli.session import open_corpus

app = typer.Typer()


@app.command()
def serve(port: Port = 8000) -> None:
    """Open the reading room: a read-only site for searching and reading the issues."""
    import uvicorn

    from judgments_dagster.web.app import reading_room

    check_free(port)
    with open_corpus() as corpus:
        warn(f"The reading room is at http://{LOOPBACK}:{port}")
        uvicorn.run(reading_room(corpus), host=LOOPBACK, port=port, log_level="warning")
