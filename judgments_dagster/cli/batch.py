"""`batch`: requests and replies as files in the OpenAI Batch format."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from judgments_dagster.cli.output import AsJson, print_json, say, warn
from judgments_dagster.cli.runs import FileLimit, Refresh
from judgments_dagster.errors import JudgmentsError

app = typer.Typer(help="Use a Batch API, or a GPU cluster with no network.")
_NEEDS_MODEL = "Set JUDGMENTS_MODEL to the model that answers the batch."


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
    from contextlib import closing

    from judgments_dagster.cli.session import execute, open_pipeline, report_problems
    from judgments_dagster.operations.batch_files import BatchWriter
    from judgments_dagster.provider.request import Request

    def export(request: Request[Any]) -> None:
        writer.add(request)

    with open_pipeline(paths or None, limit=limit, refresh=refresh, offline=export) as (pipeline, scope):
        if not pipeline.endpoint:
            raise JudgmentsError(_NEEDS_MODEL)
        with closing(BatchWriter(pipeline.store, folder)) as writer:
            execute(pipeline, scope)
        failures = report_problems(pipeline)
    if as_json:
        print_json({"requests": len(writer.keys), "files": writer.files})
    else:
        say(
            f"Wrote {len(writer.keys):,} requests to {', '.join(map(str, writer.files))}"
            if writer.files
            else "No request is pending."
        )
    raise typer.Exit(bool(failures))


@app.command("import")
def import_replies(
    files: Annotated[
        list[Path], typer.Argument(help="Results files, in any order.", exists=True, dir_okay=False, show_default=False)
    ],
    refresh: Annotated[bool, typer.Option("--refresh", help="The requests were exported with --refresh.")] = False,
    as_json: AsJson = False,
) -> None:
    """Store a batch's results, and run the stages as far as they reach. Sends nothing."""
    from judgments_dagster.cli.session import execute, open_pipeline, summarize
    from judgments_dagster.operations.batch_files import import_results

    with open_pipeline(None, refresh=refresh, offline=lambda _: None) as (pipeline, scope):
        if not pipeline.endpoint:
            raise JudgmentsError(_NEEDS_MODEL)
        failed = Counter[str]()
        for file in files:
            stored, causes = import_results(pipeline.store, file, pipeline.endpoint, pipeline.run_id)
            warn(f"{file}: {stored:,} replies stored, {causes.total():,} lines failed")
            failed += causes
        for cause, count in failed.most_common(10):
            warn(f"Failed: {count:,} lines: {cause}")
        execute(pipeline, scope)
        if any(report.postponed for report in pipeline.reports.values()):
            warn("Follow-up requests are pending, and so are the failed ones. Run `judgments batch export` again.")
        summarize(pipeline, scope, as_json=as_json, earlier_failures=failed.total())
