"""The one resource: a pipeline for the length of a run. Keys stay in the environment, out of Dagster's pages."""

from collections.abc import Iterator
from contextlib import closing

from dagster import InitResourceContext, resource

from judgments_dagster.orchestration.names import OP_PREFIX
from judgments_dagster.settings import load_settings
from judgments_dagster.stages.catalogue import JOB_STAGES, STAGES
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store.database import open_store
from judgments_dagster.store.live_runs import present

REFRESH_TAG = "judgments/refresh"


@resource(description="The store, the extractor and the whitelist, as the JUDGMENTS_* variables set them.")
def pipeline_resource(context: InitResourceContext) -> Iterator[Pipeline]:
    run = context.run
    assert run
    selected = {key.to_user_string() for key in run.asset_selection or ()} or set(JOB_STAGES.get(run.job_name, STAGES))
    steps = {step.removeprefix(OP_PREFIX) for step in run.step_keys_to_execute or run.resolved_op_selection or STAGES}
    stages = tuple(stage for stage in STAGES if stage in steps and stage in selected)
    settings = load_settings()
    with open_store(settings) as store, present(store, run.run_id):
        pipeline = Pipeline(store, settings, stages, run.run_id, refresh=run.tags.get(REFRESH_TAG) == "true")
        with closing(pipeline):
            yield pipeline
