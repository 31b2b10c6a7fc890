"""What Dagster's history last said of a check or a partition."""

from dagster import AssetCheckEvaluation, AssetKey, DagsterEventType, DagsterInstance, DagsterRunStatus

from judgments_dagster.orchestration.names import STATE_TAG

UNDER_WAY = [DagsterRunStatus.QUEUED, DagsterRunStatus.STARTING, DagsterRunStatus.STARTED, DagsterRunStatus.CANCELING]


def is_reported(instance: DagsterInstance, evaluation: AssetCheckEvaluation) -> bool:
    """The UI sets aside a check that is older than its asset's latest materialization."""
    record = instance.get_latest_asset_check_evaluation_record(evaluation.asset_check_key)
    latest = record and record.event and record.event.asset_check_evaluation
    if not (record and record.event and latest):
        return False
    materialized = instance.get_latest_materialization_event(evaluation.asset_key)
    is_newer = not materialized or materialized.timestamp < record.event.timestamp
    return is_newer and (latest.passed, latest.metadata) == (evaluation.passed, evaluation.metadata)


def reported_states(instance: DagsterInstance, stage: str) -> dict[str, str] | None:
    """By partition: "" if it was last materialized, or else its observation's tag. None on Dagster's own storage."""
    storage, key = instance.event_log_storage, AssetKey(stage)
    if not storage.get_asset_tags_to_index({STATE_TAG}):
        return None
    materialized = storage.get_latest_storage_id_by_partition(key, DagsterEventType.ASSET_MATERIALIZATION)
    observed = storage.get_latest_storage_id_by_partition(key, DagsterEventType.ASSET_OBSERVATION)
    tags = storage.get_latest_tags_by_partition(key, DagsterEventType.ASSET_OBSERVATION, [STATE_TAG])
    unfinished = {name: own[STATE_TAG] for name, own in tags.items() if observed[name] > materialized.get(name, 0)}
    return dict.fromkeys(materialized, "") | unfinished
