"""The `judgments` command. Each command imports what it needs when it runs, so that the light ones start fast."""

import io
import os
import sys
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import typer


def application() -> "typer.Typer":
    import typer

    from judgments_dagster.cli import (
        assistant,
        backup,
        batch,
        documents,
        evaluate,
        export,
        model,
        network,
        remove,
        runs,
        search,
        serve,
        servers,
        status,
        verify,
    )

    app = typer.Typer(
        help="Splits Italian tax judgments into their legal issues, and keeps only the citations that the "
        "judgment supports.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in (runs, model, status, servers, serve, assistant, documents, verify, search, remove, backup):
        app.add_typer(module.app)
    for name, module in {"export": export, "network": network, "batch": batch, "evaluate": evaluate}.items():
        app.add_typer(module.app, name=name, no_args_is_help=True)
    return app


def main() -> None:
    from judgments_dagster.errors import JudgmentsError
    from judgments_dagster.runtime.garbage import collect_seldom
    from judgments_dagster.text.printable import UNPRINTABLE

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    collect_seldom()
    warnings.filterwarnings("ignore", module="dagster")
    try:
        application()()
    except JudgmentsError as error:
        sys.exit(UNPRINTABLE.sub(" ", f"Error: {error}"))
    except OSError as error:
        sys.exit(f"Error: {os.fsdecode(error.filename) + ': ' if error.filename else ''}{error.strerror or error}")
