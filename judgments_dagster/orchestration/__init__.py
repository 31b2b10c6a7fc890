"""The Dagster instance, and launching runs on it."""
