"""Wires the assets to their resources. The command line and the UI both run these definitions."""

from dagster import Definitions, in_process_executor

from judgments_dagster.assets.jobs import JOBS
from judgments_dagster.assets.sensors import SENSORS
from judgments_dagster.assets.stages import ASSETS
from judgments_dagster.resources.pipeline import pipeline_resource

defs = Definitions(
    assets=ASSETS,
    jobs=JOBS,
    sensors=SENSORS,
    resources={"pipeline": pipeline_resource},
    # The stages form a chain, and each spreads its own work over the cores.
    executor=in_process_executor,
)
