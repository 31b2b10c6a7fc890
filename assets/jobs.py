"""The jobs. `all_stages` runs the assets on chosen partitions; the others run the assets' steps on whatever has work.

Those are jobs of ops, because a run on files learns its partitions only as it goes, and because an asset run must
cover a whole rectangle of courts and years: thousands of events for a handful of judgments.
"""

from collections.abc import Iterator

from dagster import (
    AssetCheckEvaluation,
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

from judgments_dagster.orchestration.events import log_in_batches
from judgments_dagster.orchestration.names import OP_PREFIX, SELECTION_TAG
from judgments_dagster.stages.catalogue import JOB_STAGES, STAGES
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store.scope import Scope

from .step import run_step

# Stages skip what is done, so a retry can simply start over.
_RUN_TAGS = {"dagster/retry_strategy": "ALL_STEPS"}


def _update(stage: str) -> OpDefinition:
    @op(name=OP_PREFIX + stage, ins={"after": In(Nothing)}, out=Out(Nothing), description=f"Brings {stage} up to date.")
    def update(
        context: OpExecutionContext, pipeline: ResourceParam[Pipeline]
    ) -> Iterator[AssetCheckEvaluation | Output[None]]:
        if stage not in pipeline.stages:  # held work goes on only through the stages that were asked for
            yield Output(None)
            return
        result = run_step(context, pipeline, stage, Scope(selection=context.run.tags.get(SELECTION_TAG)))
        log_in_batches(context, result.events or [])
        yield from result.checks
        yield Output(None, metadata=result.of_run)

    return update


_OPS = {stage: _update(stage) for stage in STAGES}


def _chain(name: str, description: str) -> JobDefinition:
    @job(name=name, description=description, run_tags=_RUN_TAGS)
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
    ),
    _chain(
        "process_files",
        "Every stage, on the files of an upload or a command. Launched by hand: on the inbox and the whole store.",
    ),
    _chain(
        "refilter",
        "Brings every free stage up to date, after a whitelist edit or an upgrade. Takes in no file and asks no model.",
    ),
]
