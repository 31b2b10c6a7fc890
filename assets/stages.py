"""The assets: one for each stage, and the whitelist."""

from collections.abc import Iterator

from dagster import (
    AssetCheckResult,
    AssetExecutionContext,
    AssetsDefinition,
    BackfillPolicy,
    DataVersion,
    MaterializeResult,
    ResourceParam,
    TableColumn,
    TableSchema,
    asset,
)

from judgments_dagster.stages.catalogue import STAGES
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.stages.stage import Stage
from judgments_dagster.store.scope import Scope
from judgments_dagster.verification.whitelist import BUILT_IN

from .checks import check_specs
from .partitions import PARTITIONS
from .step import fail_if_stopped, run_step

_SHARED_COLUMNS = [
    TableColumn("judgment_id", "bigint", "The row of `judgments`, which has the name, court, number and year."),
    TableColumn("version", "text", "A digest of the code or the prompts that computed it."),
    TableColumn("digest", "text", "A digest of `data`."),
    TableColumn("figures", "jsonb", "The counts that are summed for each partition."),
]


def _asset_of(stage: Stage) -> AssetsDefinition:
    name = stage.name

    @asset(
        name=name,
        group_name=stage.group,
        description=stage.__doc__,
        deps=stage.sources,
        partitions_def=PARTITIONS,
        backfill_policy=BackfillPolicy.single_run(),
        check_specs=check_specs(name),
        kinds={"postgres"},
        metadata={
            "dagster/table_name": f"judgments.{name}",
            "dagster/column_schema": TableSchema([*_SHARED_COLUMNS, TableColumn("data", "jsonb", stage.contents)]),
        },
    )
    def materialize(
        context: AssetExecutionContext, pipeline: ResourceParam[Pipeline]
    ) -> Iterator[MaterializeResult[None] | AssetCheckResult]:
        result = run_step(context, pipeline, name, Scope([str(key) for key in context.partition_keys]))
        yield from result.checks
        fail_if_stopped(pipeline, name)
        for key in context.partition_keys:
            context.add_asset_metadata(result.by_partition[key], partition_key=key)
        yield MaterializeResult(metadata=result.of_run)

    return materialize


@asset(
    group_name="verification",
    description="The principles that a reference may name: JUDGMENTS_WHITELIST, or the built-in list.",
)
def principle_whitelist(pipeline: ResourceParam[Pipeline]) -> MaterializeResult[None]:
    return MaterializeResult(data_version=DataVersion(pipeline.whitelist.digest), metadata=whitelist_metadata(pipeline))


def whitelist_metadata(pipeline: Pipeline) -> dict[str, int | str]:
    whitelist, file = pipeline.whitelist, pipeline.settings.whitelist or BUILT_IN
    return {"principles": len(whitelist.principles), "digest": whitelist.digest, "file": str(file)}


ASSETS = [*map(_asset_of, STAGES.values()), principle_whitelist]
