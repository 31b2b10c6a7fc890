"""Turns the settings into the library's objects, for the runs that Dagster starts."""
