"""One stage as a Dagster step, whether an asset runs it on partitions or an op runs it on what has work."""

from typing import Any, NamedTuple

from dagster import AssetCheckResult, AssetExecutionContext, Failure, MetadataValue, OpExecutionContext
from sqlalchemy.exc import DBAPIError

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.privacy import mask
from judgments_dagster.stages.catalogue import STAGES
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store.database import explain
from judgments_dagster.store.figures import by_partition, samples
from judgments_dagster.store.scope import Scope

from .checks import evaluate_checks


class StepResult(NamedTuple):
    by_partition: dict[str, dict[str, Any]]  # the metadata of those that were selected, or else had work
    of_run: dict[str, int]
    checks: list[AssetCheckResult]


def run_step(
    context: AssetExecutionContext | OpExecutionContext, pipeline: Pipeline, stage: str, scope: Scope
) -> StepResult:
    try:
        report = pipeline.materialize(stage, scope)
    except (JudgmentsError, DBAPIError) as error:
        raise Failure(str(explain(error) if isinstance(error, DBAPIError) else error)) from error
    of_run = {"computed in this run": report.computed, "failed in this run": report.failed}
    if report.changes:
        of_run["verdicts changed in this run"] = report.changes
    context.log.info(", ".join(f"{name}: {count}" for name, count in of_run.items()))

    partitions = sorted(report.partitions) if scope.partitions is None else scope.partitions
    # A stage that follows the paid ones shows what they cost together.
    paid = [name for name, other in STAGES.items() if other.is_paid]
    paid_at = [stage] if stage in paid else paid if paid[-1] in STAGES[stage].sources else []
    figures = by_partition(pipeline.store, stage, Scope(partitions), paid_at)
    metadata: dict[str, dict[str, Any]] = {key: dict(figures.get(key, {"judgments": 0})) for key in partitions}
    for key, (name, data) in samples(pipeline.store, stage, list(figures), STAGES[stage].sample).items():
        # As plain text, so that nothing in a judgment is rendered.
        metadata[key]["sample"] = MetadataValue.text(f"{name}: {mask(data)}")
    return StepResult(metadata, of_run, list(evaluate_checks(pipeline, stage, scope, figures)))


def fail_if_stopped(pipeline: Pipeline, stage: str) -> None:
    """Only the run's last stage fails, so that the ones before it finish what was paid for."""
    if pipeline.stopped and stage == pipeline.stages[-1]:
        raise Failure(str(pipeline.stopped)) from pipeline.stopped
