"""Logs many events of one asset at once. Dagster's own calls would write each alone, ten times as slowly."""

from collections.abc import Iterator, Sequence
from uuid import uuid4

from dagster import (
    AssetMaterialization,
    AssetObservation,
    DagsterEvent,
    DagsterEventType,
    DagsterInstance,
    OpExecutionContext,
)
from dagster._core.events import AssetObservationData, DagsterEventBatchMetadata, StepMaterializationData
from dagster._core.instance.utils import RUNLESS_JOB_NAME, RUNLESS_RUN_ID

Event = AssetMaterialization | AssetObservation


def log_in_batches(context: OpExecutionContext, events: Sequence[Event]) -> None:
    step = context.get_step_execution_context()
    for event, batch in _batched(events):
        if isinstance(event, AssetMaterialization):
            DagsterEvent.asset_materialization(step, event, batch)
        else:
            DagsterEvent.asset_observation(step, event, batch)


def log_outside_runs(instance: DagsterInstance, events: Sequence[Event]) -> None:
    for event, batch in _batched(events):
        kind, data = (
            (DagsterEventType.ASSET_MATERIALIZATION, StepMaterializationData(event))
            if isinstance(event, AssetMaterialization)
            else (DagsterEventType.ASSET_OBSERVATION, AssetObservationData(event))
        )
        logged = DagsterEvent(kind.value, RUNLESS_JOB_NAME, event_specific_data=data)
        instance.report_dagster_event(logged, RUNLESS_RUN_ID, batch_metadata=batch)


def _batched(events: Sequence[Event]) -> Iterator[tuple[Event, DagsterEventBatchMetadata]]:
    for kind in (AssetMaterialization, AssetObservation):
        own, batch_id = [event for event in events if isinstance(event, kind)], str(uuid4())
        for place, event in enumerate(own, 1):
            yield event, DagsterEventBatchMetadata(batch_id, place == len(own))
