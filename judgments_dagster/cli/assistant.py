"""The command `mcp`."""

from importlib.util import find_spec

import typer

from judgments_dagster.cli.session import open_corpus
from judgments_dagster.errors import JudgmentsError

app = typer.Typer()


@app.command()
def mcp() -> None:
    """Serve the corpus to an assistant: a read-only MCP server on standard input and output."""
    if not find_spec("mcp"):
        raise JudgmentsError("This needs the MCP SDK: pip install 'mcp>=2.4,<3', or install with the extra [mcp].")
    from judgments_dagster.web.assistant import assistant_server

    with open_corpus() as corpus:
        assistant_server(corpus).run()
