"""`batch`: requests and replies as files in the OpenAI Batch format."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from judgments_dagster.cli.output import AsJson, print_json, say, warn
from judgments_dagster.cli.runs import FileLimit, Refresh
from judgments_dagster.cli.session import running
from judgments_dagster.cli.summary import name_failures, run_and_summarize

if TYPE_CHECKING:
    from judgments_dagster.corpus import Corpus
    from judgments_dagster.operations.summary import RunSummary
    from judgments_dagster.stages.run import Progress

app = typer.Typer(help="Use a Batch API, or a GPU cluster with no network.")


@app.command("export")
def export_requests(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where to write the request files.", show_default=False)
    ],
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Judgments to take in first. Without any, the whole store.", show_default=False),
    ] = None,
    limit: FileLimit = None,
    refresh: Refresh = False,
    as_json: AsJson = False,
) -> None:
    """Write the pending requests. Sends nothing."""
    with running() as (corpus, progress):
        requests, files, failed = corpus.export_requests(
            folder, paths or None, limit=limit, refresh=refresh, progress=progress
        )
    name_failures(failed)
    if as_json:
        print_json({"requests": requests, "files": files})
    else:
        say(f"Wrote {requests:,} requests to {', '.join(map(str, files))}" if files else "No request is pending.")
    raise typer.Exit(bool(failed))


@app.command("import")
def import_replies(
    files: Annotated[
        list[Path], typer.Argument(help="Results files, in any order.", exists=True, dir_okay=False, show_default=False)
    ],
    refresh: Annotated[bool, typer.Option("--refresh", help="The requests were exported with --refresh.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store a batch's results, and run the stages as far as they reach. Sends nothing."""

    def work(corpus: "Corpus", progress: "Progress") -> "RunSummary":
        results, summary = corpus.import_replies(files, refresh=refresh, progress=progress)
        for file in results:
            warn(f"{file.path}: {file.stored:,} replies stored, {file.failed:,} lines failed")
        if summary.waiting:
            warn("Follow-up requests are pending, and so are the failed ones. Run `judgments batch export` again.")
        return summary

    run_and_summarize(work, as_json=as_json)
