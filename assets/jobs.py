"""The jobs. `all_stages` runs the assets on chosen partitions; the others run the same steps on whatever has work.

Those are jobs of ops, because a run on files learns its partitions only as it goes, and because an asset run must
cover a whole rectangle of courts and years: thousands of events for a handful of judgments.
"""

from collections.abc import Iterator
from uuid import uuid4

from dagster import (
    AssetCheckEvaluation,
    AssetKey,
    AssetMaterialization,
    DagsterEvent,
    In,
    JobDefinition,
    Nothing,
    OpDefinition,
    OpExecutionContext,
    Out,
    Output,
    ResourceParam,
    define_asset_job,
    job,
    op,
)
from dagster._core.events import DagsterEventBatchMetadata

from judgments_dagster.orchestration.names import OP_PREFIX, SELECTION_TAG
from judgments_dagster.stages.catalogue import JOB_STAGES, STAGES
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store.scope import Scope, drop_selection

from .partitions import PARTITIONS
from .stages import whitelist_metadata
from .step import StepResult, fail_if_stopped, run_step

# Stages skip what is done, so a retry can simply start over.
_RUN_TAGS = {"dagster/retry_strategy": "ALL_STEPS"}
# The UI has the whole log; the terminal needs only trouble.
_CONFIG = {"loggers": {"console": {"config": {"log_level": "WARNING"}}}}


def _update(stage: str) -> OpDefinition:
    @op(name=OP_PREFIX + stage, ins={"after": In(Nothing)}, out=Out(Nothing), description=f"Brings {stage} up to date.")
    def update(
        context: OpExecutionContext, pipeline: ResourceParam[Pipeline]
    ) -> Iterator[AssetCheckEvaluation | Output[None]]:
        scope = Scope(selection=context.run.tags.get(SELECTION_TAG))
        if "principle_whitelist" in STAGES[stage].sources:
            _log_whitelist_if_changed(context, pipeline)
        result = run_step(context, pipeline, stage, scope)
        _log_materializations(context, stage, result)
        for check in result.checks:
            yield AssetCheckEvaluation(
                AssetKey(stage), check.check_name or "", check.passed, check.metadata, severity=check.severity
            )
        fail_if_stopped(pipeline, stage)
        if stage == pipeline.stages[-1] and context.run.tags.get("dagster/sensor_name"):
            drop_selection(pipeline.store, scope.selection)
        yield Output(None, metadata=result.of_run)

    return update


def _log_whitelist_if_changed(context: OpExecutionContext, pipeline: Pipeline) -> None:
    """Each new event makes the UI show all filtered partitions as unsynced."""
    key = AssetKey("principle_whitelist")
    event = context.instance.get_latest_materialization_event(key)
    latest = event.asset_materialization if event else None
    if not latest or latest.metadata["digest"].value != pipeline.whitelist.digest:
        context.log_event(AssetMaterialization(key, metadata=whitelist_metadata(pipeline)))


def _log_materializations(context: OpExecutionContext, stage: str, result: StepResult) -> None:
    batch = str(uuid4())
    for place, (key, own) in enumerate(result.by_partition.items(), 1):
        event = AssetMaterialization(
            stage, partition=PARTITIONS.get_partition_key_from_str(key), metadata=own | result.of_run
        )
        # `context.log_event` would write each event alone, ten times as slowly.
        is_last = place == len(result.by_partition)
        DagsterEvent.asset_materialization(
            context.get_step_execution_context(), event, DagsterEventBatchMetadata(batch, is_last)
        )


_OPS = {stage: _update(stage) for stage in STAGES}


def _chain(name: str, description: str) -> JobDefinition:
    @job(name=name, description=description, run_tags=_RUN_TAGS, config=_CONFIG)
    def chain() -> None:
        first, *later = JOB_STAGES[name]
        done = _OPS[first]()
        for stage in later:
            done = _OPS[stage](after=done)

    return chain


JOBS = [
    define_asset_job(
        "all_stages",
        list(STAGES),
        description="Brings every stage of the chosen years and courts up to date.",
        run_tags=_RUN_TAGS,
        config=_CONFIG,
    ),
    _chain(
        "process_files",
        "Every stage, on the files of an upload or a command. Launched by hand: on the inbox and the whole store.",
    ),
    _chain(
        "refilter",
        "Redoes the verdicts that are out of date, and the search index and network built on them. Asks no model.",
    ),
]
