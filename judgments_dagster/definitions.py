"""Wires the assets to their resources. The command line and the UI both run these definitions."""

from dagster import Definitions, in_process_executor

from judgments_dagster.assets.jobs import JOBS
from judgments_dagster.assets.sensors import SENSORS
from judgments_dagster.assets.stages import ASSETS
from judgments_dagster.assets.status import corpus_status, store_state
from judgments_dagster.resources.pipeline import PipelineResource

defs = Definitions(
    assets=[*ASSETS, corpus_status],
    jobs=JOBS,
    sensors=[*SENSORS, store_state],
    resources={"pipeline": PipelineResource()},
    # The stages form a chain, and each spreads its own work over the cores.
    executor=in_process_executor,
)
