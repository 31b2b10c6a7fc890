"""The names that runs carry, for those who launch or read them without importing Dagster."""

OP_PREFIX = "update_"
SELECTION_TAG = "judgments/selection"  # on a run that is about some files rather than some partitions
REFRESH_TAG = "judgments/refresh"
COST_TAG, MODEL_TAG = "judgments/cost_usd", "judgments/model"  # on a run that has ended
STATE_TAG = "judgments/state"  # on an observation: a digest of what it says
COMMAND_TAG = "judgments/command"  # on a run that a command or a program launched
TAKEN_TAG = "judgments/taken"  # the id of a run that a worker has taken up, since its retry inherits the tag
LOCATION = "judgments_dagster.definitions"
