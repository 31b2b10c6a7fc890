"""Court by year."""

from collections.abc import Mapping

from dagster import MultiPartitionsDefinition, StaticPartitionsDefinition

from judgments_dagster.documents.partitions import COURT_KEYS, YEAR_KEYS


class _CourtsByYear(MultiPartitionsDefinition):
    def get_tags_for_partition_key(self, partition_key: str) -> Mapping[str, str]:
        # With a tag for each dimension as well, a backfill from a job's page runs only its first partition and
        # reports success (dagster-io/dagster#28861).
        return {"dagster/partition": str(partition_key)}


PARTITIONS = _CourtsByYear(
    {"court": StaticPartitionsDefinition(COURT_KEYS), "year": StaticPartitionsDefinition(YEAR_KEYS)}
)
