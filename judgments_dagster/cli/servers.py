"""The commands that keep running: `ui` and `worker`."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec

import typer

from judgments_dagster.cli.output import warn
from judgments_dagster.cli.ports import LOOPBACK, Port, check_free
from judgments_dagster.errors import JudgmentsError

app = typer.Typer()


@app.command()
def ui(port: Port = 3000) -> None:
    """Open the Dagster UI and its daemon, on the same store and run history."""
    check_free(port)
    _run_with_dagster(
        "dagster",
        "dev",
        "-m",
        "judgments_dagster.definitions",
        "-h",
        LOOPBACK,
        "-p",
        str(port),
        "--log-level",
        "warning",
        announcement=f"The UI is starting at http://{LOOPBACK}:{port}",
    )


@app.command()
def worker() -> None:
    """Take runs from the UI's queue, through Celery. Needs JUDGMENTS_CELERY_BROKER."""
    from judgments_dagster.settings import load_settings

    if not load_settings().celery_broker:
        raise JudgmentsError("Set JUDGMENTS_CELERY_BROKER to the broker's URL, such as redis://host:6379/0")
    # One run at a time, since a run uses every core. The default pool would not let it start processes.
    options = (
        "--queues=dagster",
        "--pool=threads",
        "--concurrency=1",
        "--prefetch-multiplier=1",
        f"--hostname={os.getpid()}@%h",
    )
    _run_with_dagster(
        "celery", "-A", "judgments_dagster.resources.celery", "worker", *options, announcement="Waiting for runs"
    )


def _run_with_dagster(module: str, *arguments: str, announcement: str) -> None:
    from sqlalchemy.exc import DBAPIError

    from judgments_dagster.orchestration.instance import dagster_environment, open_instance
    from judgments_dagster.settings import load_settings
    from judgments_dagster.store.database import open_store

    settings = load_settings()
    if settings.celery_broker and not find_spec("dagster_celery"):
        raise JudgmentsError(
            "JUDGMENTS_CELERY_BROKER needs the celery extra. In the project's folder: pip install '.[celery]'"
        )
    with open_store(settings) as store:
        environment = os.environ | dagster_environment(settings, store)
        open_instance(settings, store).dispose()
        warn(f"{announcement}. Files put in {settings.inbox} are processed by themselves. Ctrl-C stops.")
        # A shell ignores SIGINT in a background job, and the child would inherit that and never stop.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Dagster works in its own folder, where no dagster.yaml or .env of another project can reach it.
        command = [sys.executable, "-W", "ignore", "-m", module, *arguments]
        with subprocess.Popen(command, cwd=environment["DAGSTER_HOME"], env=environment) as process:
            signal.signal(signal.SIGTERM, lambda *_: process.send_signal(signal.SIGINT))
            while process.poll() is None:
                try:
                    process.wait(2)
                except subprocess.TimeoutExpired:
                    with suppress(DBAPIError):
                        store.query("select")  # starts the embedded server again if it was killed
                except KeyboardInterrupt:
                    process.send_signal(signal.SIGINT)
        raise typer.Exit(max(process.returncode, 0))
