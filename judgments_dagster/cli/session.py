"""What the commands that run stages share: the store, the Dagster run and the closing summary."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import typer
from sqlalchemy.exc import DBAPIError

from judgments_dagster.cli.output import print_json, progress_bars, say, warn
from judgments_dagster.errors import RunStopped
from judgments_dagster.settings import load_settings
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store import figures
from judgments_dagster.store.database import open_store
from judgments_dagster.store.scope import EVERYTHING, Scope, drop_selection, select_paths

_SHOWN = 10


@contextmanager
def open_pipeline(paths: Iterable[Path | str] | None, **options: Any) -> Iterator[tuple[Pipeline, Scope]]:
    """A pipeline on these files, or with None on the whole store."""
    settings = load_settings()
    with open_store(settings) as store, closing(Pipeline(store, settings, **options)) as pipeline:
        # Before anything is spent.
        pipeline.whitelist  # noqa: B018
        if pipeline.endpoint and not pipeline.offline and "issue_lists" in pipeline.stages:
            pipeline.endpoint.check_usable()
        scope = EVERYTHING if paths is None else select_paths(store, [Path(path).absolute() for path in paths])
        try:
            yield pipeline, scope
        finally:
            with suppress(DBAPIError):  # the first error is the one to tell
                drop_selection(store, scope.selection)


def execute(pipeline: Pipeline, scope: Scope) -> None:
    try:
        # With nothing to do there is no run, and Dagster is not even imported.
        if pipeline.has_work(scope):
            from judgments_dagster.orchestration.launch import launch

            with progress_bars() as pipeline.progress:
                launch(pipeline, scope)
    except RunStopped:
        pass  # told with the summary
    except KeyboardInterrupt:
        warn("Interrupted. Finished work is kept; run the command again to go on.")
        raise typer.Exit(130) from None


def report_problems(pipeline: Pipeline) -> int:
    """Names what failed in this run, and returns how much did."""
    for stage, report in pipeline.reports.items():
        for subject, cause in report.failures:
            warn(f"Failed: {subject}: {cause}" + ("" if stage == "raw_pdfs" else f" (at {stage})"))
        if report.failed > len(report.failures):
            warn(f"Failed: {report.failed - len(report.failures):,} more at {stage}; `judgments status` lists them")
    return sum(report.failed for report in pipeline.reports.values())


def summarize(
    pipeline: Pipeline, scope: Scope, *, as_json: bool, written: str | None = None, earlier_failures: int = 0
) -> None:
    """Prints the closing summary, and sets the exit status."""
    store, reports = pipeline.store, pipeline.reports
    failures = earlier_failures + report_problems(pipeline)
    for conflict in figures.conflicts(store, scope, _SHOWN) if scope.selection else ():
        warn(
            f"Conflict: {conflict.path} differs from the stored {conflict.claims}, and is kept as {conflict.stored_as}"
        )
    totals = figures.total(figures.by_partition(store, "filtered_citations", scope))
    spent = figures.spending(store, pipeline.run_id)
    summary = {
        **{name: totals[name] for name in ("judgments", "issues", "kept", "repaired", "removed")},
        "verdicts_changed": reports["filtered_citations"].changes if "filtered_citations" in reports else 0,
        "against_ruling": totals["against_ruling"],
        "failures": failures,
        "waiting": sum(report.postponed for report in reports.values()),
        **spent,
    }
    if as_json:
        print_json(summary)
    else:
        _print_summary(pipeline, summary, written)
    if pipeline.stopped:
        raise pipeline.stopped
    if failures:
        raise typer.Exit(1)


def _print_summary(pipeline: Pipeline, summary: dict[str, Any], written: str | None) -> None:
    lines = {
        "Judgments": "{judgments:,}",
        "Issues": "{issues:,}",
        "Citations": "{kept:,} kept, {repaired:,} repaired, {removed:,} removed",
        "Failures": "{failures:,}",
        "Cost": "{cost_usd:.4f} USD in {requests:,} requests",
    }
    if "issue_lists" not in pipeline.stages or summary["verdicts_changed"]:
        lines["Changed"] = "{verdicts_changed:,} verdicts"
    if summary["waiting"]:
        lines["Waiting"] = "{waiting:,} judgments, for a model's replies"
    if summary["against_ruling"]:
        lines["To review"] = (
            "{against_ruling:,} judgments whose issues all favour the side that lost; `judgments status` names them"
        )
    for label, line in lines.items():
        say(f"{label:<10} {line.format(**summary)}")
    if written:
        say(f"{'Written':<10} {written}")
    if pipeline.endpoint and not pipeline.endpoint.price_is_known and summary["requests"]:
        fresh, _, output = pipeline.endpoint.prices
        say(
            f"No price is known for {pipeline.endpoint.model}, so it counts at {fresh:g} USD in and {output:g} "
            "USD out for a million tokens."
        )
        say("Set JUDGMENTS_PRICE_INPUT and JUDGMENTS_PRICE_OUTPUT to its own, or to 0 for a local server.")
    if not pipeline.endpoint and not pipeline.imports and "issue_lists" in pipeline.stages and summary["judgments"]:
        say("No model is set, so new judgments got the rule extractor, which only quotes.")
        say("For a model's issues, set JUDGMENTS_MODEL=deepseek-flash and JUDGMENTS_API_KEY, and run this again.")
