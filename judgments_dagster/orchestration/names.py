"""The names that runs carry, for those who launch or read them without importing Dagster."""

OP_PREFIX = "update_"
SELECTION_TAG = "judgments/selection"  # on a run that is about some files rather than some partitions
