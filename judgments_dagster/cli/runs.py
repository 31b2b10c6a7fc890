"""The commands that run stages: `run`, `refilter` and `import`; and `metadata`."""

from pathlib import Path
from typing import Annotated
from uuid import uuid4

import typer

from judgments_dagster.cli.documents import Files
from judgments_dagster.cli.output import AsJson, Complaints, print_json, say
from judgments_dagster.cli.verify import Extractions, Judgments
from judgments_dagster.errors import BadInput, JudgmentsError

app = typer.Typer()
FileLimit = Annotated[int | None, typer.Option(min=1, help="Take only the first N files.", metavar="N")]
Refresh = Annotated[
    bool, typer.Option("--refresh", help="Also redo, and pay for, what an earlier model, prompt or parser made.")
]


@app.command()
def run(
    paths: Files,
    out: Annotated[Path | None, typer.Option(help="Write one XML file for each judgment to this folder.")] = None,
    limit: FileLimit = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Read the files and estimate requests and cost. Sends nothing.")
    ] = False,
    refresh: Refresh = False,
    as_json: AsJson = False,
) -> None:
    """Take in judgments and run every stage on them."""
    from judgments_dagster.cli.session import execute, open_pipeline, summarize
    from judgments_dagster.operations.exports import export_xml

    if dry_run:
        return _estimate(paths, limit, refresh=refresh, as_json=as_json)
    if out:
        out.mkdir(parents=True, exist_ok=True)
    with open_pipeline(paths, limit=limit, refresh=refresh) as (pipeline, scope):
        execute(pipeline, scope)
        masked = pipeline.settings.mask_personal_data
        written = f"{export_xml(pipeline.store, out, scope, masked=masked):,} XML files in {out}" if out else None
        return summarize(pipeline, scope, as_json=as_json, written=written)


def _estimate(paths: list[Path], limit: int | None, *, refresh: bool, as_json: bool) -> None:
    from judgments_dagster.cli.session import execute, open_pipeline, report_problems
    from judgments_dagster.operations.estimate import Estimate
    from judgments_dagster.settings import load_settings
    from judgments_dagster.stages.tables import UP_TO_THE_FILTER
    from judgments_dagster.store.figures import spending

    estimate = Estimate()
    if not load_settings().model:
        raise JudgmentsError(
            "No model is set, so a run costs nothing. Set JUDGMENTS_MODEL to estimate what one would cost."
        )
    with open_pipeline(paths, stages=UP_TO_THE_FILTER, limit=limit, refresh=refresh, offline=estimate.add) as (
        pipeline,
        scope,
    ):
        execute(pipeline, scope)
        failures, cap = report_problems(pipeline), pipeline.settings.budget_usd
        judgments = sum(report.postponed for report in pipeline.reports.values())
        left = max(0, cap - spending(pipeline.store)["cost_usd"])
        if as_json:
            rounded = {
                name: round(value, 4) if "usd" in name else round(value) for name, value in vars(estimate).items()
            }
            print_json({"judgments": judgments, **rounded, "budget_left_usd": round(left, 4)})
        else:
            say(
                f"{judgments:,} judgments would take about {estimate.requests:,.0f} requests and "
                f"{estimate.cost_usd:,.4f} USD"
            )
            say(
                f"({estimate.cost_usd_without_cache:,.4f} USD if the provider's cache serves nothing). "
                "Nothing was sent."
            )
            say(f"{left:,.2f} USD is left of the cap of {cap:g} USD (JUDGMENTS_BUDGET_USD).")
    raise typer.Exit(bool(failures))


@app.command()
def refilter(as_json: AsJson = False) -> None:
    """Redo the verdicts that a new whitelist or parser has outdated. Asks no model."""
    from judgments_dagster.cli.session import execute, open_pipeline, summarize
    from judgments_dagster.stages.tables import JOB_STAGES

    with open_pipeline(None, stages=JOB_STAGES["refilter"]) as (pipeline, scope):
        # The filter's evidence must be current too, after an upgrade that changed the parser.
        for stages in (("extracted_text", "source_citations"), JOB_STAGES["refilter"]):
            pipeline.stages, pipeline.run_id = stages, str(uuid4())
            execute(pipeline, scope)
        summarize(pipeline, scope, as_json=as_json)


@app.command("import")
def import_extractions(judgments: Judgments, extractions: Extractions, as_json: AsJson = False) -> None:
    """Store extractions made elsewhere, paired with their judgments by file stem, and filter them."""
    from judgments_dagster.cli.session import execute, open_pipeline, summarize
    from judgments_dagster.exchange.pairing import pair_files, read_extraction

    complain, imports = Complaints(), {}
    for judgment, extraction in pair_files(judgments, extractions, complain).items():
        try:
            read_extraction(extraction.path)
            imports[judgment.path] = extraction.path
        except BadInput as error:
            complain(extraction.path, str(error))
    if not imports:
        raise JudgmentsError("Nothing to import.")
    with open_pipeline(imports, imports=imports) as (pipeline, scope):
        execute(pipeline, scope)
        summarize(pipeline, scope, as_json=as_json, earlier_failures=complain.count)


@app.command()
def metadata(
    file: Annotated[Path, typer.Argument(help="The portal's table, as CSV or Excel.", show_default=False)],
    as_json: AsJson = False,
) -> None:
    """Load the portal's metadata: subject, value, outcome and link."""
    from judgments_dagster.exchange.metadata import read_metadata
    from judgments_dagster.settings import load_settings
    from judgments_dagster.store.database import open_store
    from judgments_dagster.store.portal import save_metadata

    with open_store(load_settings()) as store:
        count = save_metadata(store, read_metadata(file))
    if as_json:
        print_json({"judgments": count})
    else:
        say(f"Loaded the metadata of {count:,} judgments.")
