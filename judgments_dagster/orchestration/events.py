"""Logs many events of a step at once. `context.log_event` would write each alone, ten times as slowly."""

from collections.abc import Sequence
from uuid import uuid4

from dagster import AssetMaterialization, AssetObservation, DagsterEvent, OpExecutionContext
from dagster._core.events import DagsterEventBatchMetadata


def log_in_batches(context: OpExecutionContext, events: Sequence[AssetMaterialization | AssetObservation]) -> None:
    """The events are of one asset."""
    step = context.get_step_execution_context()
    for kind in (AssetMaterialization, AssetObservation):
        own, batch_id = [event for event in events if isinstance(event, kind)], str(uuid4())
        for place, event in enumerate(own, 1):
            batch = DagsterEventBatchMetadata(batch_id, place == len(own))
            if isinstance(event, AssetMaterialization):
                DagsterEvent.asset_materialization(step, event, batch)
            else:
                DagsterEvent.asset_observation(step, event, batch)
