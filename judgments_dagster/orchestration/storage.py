"""Dagster's PostgreSQL storage, with the corrections that no definition can make. Dagster is pinned for their sake."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from datetime import datetime
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, Any, Self

from dagster import (
    AssetKey,
    DagsterEvent,
    DagsterEventType,
    DagsterRun,
    DagsterRunStatus,
    EventLogEntry,
    PartitionsDefinition,
    RunsFilter,
)
from dagster._core.execution.backfill import BulkActionStatus, PartitionBackfill
from dagster._core.execution.retries import auto_reexecution_should_retry_run
from dagster._core.loader import LoadingContext
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin
from dagster._core.scheduler.instigation import InstigatorTick
from dagster._core.storage.event_log.schema import SqlEventLogStorageTable
from dagster._core.storage.partition_status_cache import AssetStatusCacheValue
from dagster._core.storage.tags import WILL_RETRY_TAG
from dagster._serdes import ConfigurableClassData
from dagster_postgres import PostgresEventLogStorage, PostgresRunStorage, PostgresScheduleStorage
from dagster_postgres.utils import pg_url_from_config
from dagster_shared.error import SerializableErrorInfo

from judgments_dagster.orchestration.names import COMMAND_TAG, LOCATION, STATE_TAG

if TYPE_CHECKING:
    from judgments_dagster.orchestration.lookout import Colours


class _OwnClass:
    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Any) -> Self:
        """Dagster's own makes its base class."""
        return cls(pg_url_from_config(config_value), inst_data=inst_data)  # type: ignore[call-arg]


class EventLog(_OwnClass, PostgresEventLogStorage):
    colours: Callable[[], Mapping[str, "Colours"]] | None = None  # set by the webserver

    def get_asset_status_cache_values(
        self, partitions_defs_by_key: Iterable[tuple[AssetKey, PartitionsDefinition | None]], context: LoadingContext
    ) -> Sequence[AssetStatusCacheValue | None]:
        """Colours partitions by the store. By events alone, one stays green when it gains work, until a run fails."""
        assets = list(partitions_defs_by_key)
        values = super().get_asset_status_cache_values(assets, context)
        colours = self.colours() if self.colours else {}
        return [
            _coloured(value, partitions, colours[key.to_user_string()])
            if partitions and key.to_user_string() in colours
            else value
            for (key, partitions), value in zip(assets, values, strict=True)
        ]

    def get_asset_keys_for_run(
        self, run_id: str, of_type: DagsterEventType | set[DagsterEventType] | None = None
    ) -> AbstractSet[AssetKey]:
        """Re-executing from an asset's failure would skip an asset of which the run finished even one partition."""
        keys = super().get_asset_keys_for_run(run_id, of_type)
        if of_type != DagsterEventType.ASSET_MATERIALIZATION:
            return keys
        failures = self.get_logs_for_run(run_id, of_type=DagsterEventType.STEP_FAILURE)
        unfinished = super().get_asset_keys_for_run(run_id, DagsterEventType.ASSET_OBSERVATION)
        return keys - unfinished - {AssetKey(event.step_key) for event in failures if event.step_key}

    def get_logs_for_all_runs_by_log_id(self, *args: Any, **options: Any) -> Mapping[int, EventLogEntry]:
        """The retry daemon reads a failure once, and would pass over one that its run does not show yet."""
        events = super().get_logs_for_all_runs_by_log_id(*args, **options)
        if not events:
            return events
        runs = self._instance.get_runs(RunsFilter(run_ids=list({event.run_id for event in events.values()})))
        ending = {run.run_id for run in runs if not run.is_finished}
        return dict(takewhile(lambda item: item[1].run_id not in ending, events.items()))

    def get_asset_tags_to_index(self, tag_keys: set[str]) -> set[str]:
        return super().get_asset_tags_to_index(tag_keys) | (tag_keys & {STATE_TAG})

    def has_table(self, table_name: str) -> bool:
        """Dagster asks for every asset event, of a table that it made when the store was first opened."""
        return table_name == "asset_event_tags" or super().has_table(table_name)

    def store_event(self, event: EventLogEntry) -> None:
        super().store_event(_without_trace(event))

    def store_event_batch(self, events: Sequence[EventLogEntry]) -> None:
        """A backfill plans an event for each asset and partition, which Dagster would write one by one."""
        for (kind, _), alike in groupby(events, lambda e: (e.dagster_event_type, e.get_dagster_event().asset_key)):
            own = list(alike)
            if kind != DagsterEventType.ASSET_MATERIALIZATION_PLANNED:
                super().store_event_batch(own)
                continue
            if own[:-1]:
                with self.index_connection() as connection:
                    connection.execute(SqlEventLogStorageTable.insert(), [self._event_to_row(e) for e in own[:-1]])
            self.store_event(own[-1])


def _coloured(
    by_events: AssetStatusCacheValue | None, partitions: PartitionsDefinition, colours: "Colours"
) -> AssetStatusCacheValue:
    """An empty partition is never red, and is green once a run has covered it."""
    value = by_events or AssetStatusCacheValue(0, partitions.get_serializable_unique_identifier())
    covered = set(value.deserialize_materialized_partition_subsets(partitions).get_partition_keys())
    green, red = (
        partitions.subset_with_partition_keys(partitions.filter_valid_partition_keys(keys)).serialize()
        for keys in (colours.green | (covered - colours.with_judgments), colours.red)
    )
    return value._replace(serialized_materialized_partition_subset=green, serialized_failed_partition_subset=red)


def _without_trace(entry: EventLogEntry) -> EventLogEntry:
    """A step that raises `Failure` has said all that a user needs. A bug keeps its stack trace."""
    event = entry.dagster_event
    if not event or not (event.is_step_failure or event.is_run_failure):
        return entry
    data: Any = event.event_specific_data
    if event.is_run_failure and data and data.first_step_failure_event:
        first = _without_trace(entry._replace(dagster_event=data.first_step_failure_event)).dagster_event
        data = data._replace(first_step_failure_event=first)
    if data and data.error and data.error.cls_name == "Failure":
        data = data._replace(error=_message_alone(data.error))
    return entry._replace(dagster_event=event._replace(event_specific_data=data))


def _message_alone(error: SerializableErrorInfo) -> SerializableErrorInfo:
    return SerializableErrorInfo(error.message.partition(": ")[2], [], error.cls_name)


class Runs(_OwnClass, PostgresRunStorage):
    def add_run(self, dagster_run: DagsterRun) -> DagsterRun:
        """The UI offers to re-execute a command's run, and crashes if it does not know where that came from."""
        if COMMAND_TAG in dagster_run.tags and not dagster_run.remote_job_origin:
            repository = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(LOCATION), "__repository__")
            super().add_run(dagster_run.with_job_origin(RemoteJobOrigin(repository, dagster_run.job_name)))
            return dagster_run
        return super().add_run(dagster_run)

    def handle_run_event(self, run_id: str, event: DagsterEvent, update_timestamp: datetime | None = None) -> None:
        """Says that a run will be retried before it says that it failed, or its backfill could end in between."""
        if event.is_run_failure and (run := self._get_run_by_id(run_id)):
            failed, data = run.with_status(DagsterRunStatus.FAILURE), event.event_specific_data
            will_retry = auto_reexecution_should_retry_run(
                self._instance, failed, getattr(data, "failure_reason", None)
            )
            self.add_run_tags(run_id, {WILL_RETRY_TAG: str(will_retry).lower()})
        super().handle_run_event(run_id, event, update_timestamp)

    def add_backfill(self, partition_backfill: PartitionBackfill) -> None:
        """Re-executing a job's backfill from its failure crashes. Stages skip what is done, so it can start over."""
        super().add_backfill(partition_backfill._replace(from_failure=False))

    def update_backfill(self, partition_backfill: PartitionBackfill) -> None:
        """Dagster counts a failed run against a job's backfill even if a retry finishes it."""
        backfill = partition_backfill
        if backfill.status == BulkActionStatus.COMPLETED_FAILED and not backfill.is_asset_backfill:
            runs = self.get_runs(RunsFilter(tags=DagsterRun.tags_for_backfill_id(backfill.backfill_id)))
            retried = {run.parent_run_id for run in runs}
            last = [run for run in runs if run.run_id not in retried]
            if any(run.is_complete_and_waiting_to_retry or not run.is_finished for run in last):
                return
            if all(run.is_success for run in last):
                backfill = backfill._replace(status=BulkActionStatus.COMPLETED_SUCCESS)
        super().update_backfill(backfill)


class Ticks(_OwnClass, PostgresScheduleStorage):
    def update_tick(self, tick: InstigatorTick) -> InstigatorTick:
        error = tick.error
        while error and error.cls_name != "Failure":
            error = error.cause
        if error:
            tick = tick._replace(tick_data=tick.tick_data._replace(error=_message_alone(error)))
        return super().update_tick(tick)
