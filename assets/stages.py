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

from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.stages.tables import stage_tables
from judgments_dagster.store.scope import Scope
from judgments_dagster.verification.whitelist import BUILT_IN

from .checks import check_specs
from .partitions import PARTITIONS
from .step import fail_if_stopped, run_step

_SHARED_COLUMNS = [
    TableColumn("judgment_id", "bigint", "The row of `judgments`, which has the name, court, number and year."),
    TableColumn("inputs", "text", "The digests of the rows that this one was computed from."),
    TableColumn("version", "text", "A digest of the code, prompts and model that computed it."),
    TableColumn("digest", "text", "A digest of what later stages read of `data`."),
    TableColumn("figures", "jsonb", "The counts that are summed for each partition."),
]


def _stage(name: str, group: str, description: str, data: str, also_needs: tuple[str, ...] = ()) -> AssetsDefinition:
    @asset(
        name=name,
        group_name=group,
        description=description,
        deps=[*stage_tables(None)[name].sources, *also_needs],
        partitions_def=PARTITIONS,
        backfill_policy=BackfillPolicy.single_run(),
        check_specs=check_specs(name),
        kinds={"postgres"},
        metadata={
            "dagster/table_name": f"judgments.{name}",
            "dagster/column_schema": TableSchema([*_SHARED_COLUMNS, TableColumn("data", "jsonb", data)]),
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


ASSETS = [
    _stage(
        "raw_pdfs",
        "documents",
        "Each judgment's file, with its hash and identity. Takes in the inbox.",
        "The text of each page as it was read.",
    ),
    _stage(
        "extracted_text",
        "documents",
        "Clean text, with its sections and who won.",
        "Text, page starts, sections and outcome.",
    ),
    _stage("source_citations", "documents", "What each judgment cites, with offsets.", "A list of citations."),
    _stage(
        "issue_lists",
        "extraction",
        "Step 1: the text, outcome and summary of each issue. Costs money if a model is set.",
        "The issues.",
    ),
    _stage(
        "issue_details",
        "extraction",
        "Step 2: facts, references, reasons and reasoning. Costs money if a model is set.",
        "The issues with their details.",
    ),
    _stage(
        "corrected_texts",
        "extraction",
        'Each text as one "Se + congiuntivo" clause. Asks the model only about those that are not.',
        "The issues before the filter.",
    ),
    principle_whitelist,
    _stage(
        "filtered_citations",
        "verification",
        "The issues with only the citations that the judgment supports.",
        "The filtered issues, and a verdict on each citation.",
        ("principle_whitelist",),
    ),
    _stage(
        "search_index",
        "uses",
        "The words of each filtered issue, in `searchable_issues`.",
        "How many words each issue has.",
    ),
    _stage(
        "citation_network",
        "uses",
        "Edges from issues to their sources, in `citation_edges`, and from appeals to the decisions under review.",
        "The decisions under review.",
    ),
]
