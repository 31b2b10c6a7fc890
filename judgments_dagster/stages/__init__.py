"""The stages of the pipeline, and the one loop that runs any of them. Dagster's assets only call this."""
