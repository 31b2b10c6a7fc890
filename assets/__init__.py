"""Dagster's view of the pipeline: assets, partitions, checks, jobs and sensors. The work is done in `stages`."""

import warnings

from dagster import BetaWarning

warnings.filterwarnings("ignore", category=BetaWarning)
