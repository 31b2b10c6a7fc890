"""Runs a pipeline through Dagster in this process, so that the run shows in the UI."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from dagster import Failure
from dagster._core.errors import DagsterExecutionInterruptedError
from sqlalchemy.exc import DBAPIError

from judgments_dagster.definitions import defs
from judgments_dagster.errors import JudgmentsError
from judgments_dagster.orchestration.instance import BATCH_VARIABLE, EVENTS_A_BATCH, open_instance
from judgments_dagster.orchestration.names import COMMAND_TAG, OP_PREFIX, SELECTION_TAG
from judgments_dagster.stages.catalogue import JOB_STAGES
from judgments_dagster.stages.pipeline import Pipeline
from judgments_dagster.store.live_runs import present
from judgments_dagster.store.scope import Scope

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}
_ONE_RUN = threading.Lock()


def launch(pipeline: Pipeline, scope: Scope) -> None:
    job_name = next((name for name, stages in JOB_STAGES.items() if stages == pipeline.stages), None)
    job = defs.resolve_job_def(job_name or "process_files")
    tags = {COMMAND_TAG: "true", "dagster/max_retries": "0"}
    tags |= {SELECTION_TAG: scope.selection} if scope.selection else {}
    with (
        _as_a_guest(),
        open_instance(pipeline.settings, pipeline.store) as instance,
        present(pipeline.store, pipeline.run_id),
    ):
        # Keeps a connection open. Otherwise each event opens its own.
        instance.optimize_for_webserver(statement_timeout=0, pool_recycle=3600, max_overflow=10)
        try:
            job.execute_in_process(
                _QUIET,
                instance=instance,
                run_id=pipeline.run_id,
                resources={"pipeline": pipeline},
                op_selection=None if job_name else [OP_PREFIX + stage for stage in pipeline.stages],
                tags=tags,
            )
        except DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None
        except Failure as failure:
            # Judgments that failed or wait are told in the summary.
            if failure.__cause__:
                raise failure.__cause__ from None
        except Exception as error:
            raise _first_cause(error) from None


@contextmanager
def _as_a_guest() -> Iterator[None]:
    """Sets what Dagster needs of the whole process, and sets it back. So the runs of one process take turns."""
    with _ONE_RUN, warnings.catch_warnings():
        # Under a notebook's event loop it warns of its own, which no stage uses.
        warnings.filterwarnings("ignore", module="dagster")
        was_set = BATCH_VARIABLE in os.environ
        os.environ.setdefault(BATCH_VARIABLE, EVENTS_A_BATCH)
        try:
            yield
        finally:
            if not was_set:
                del os.environ[BATCH_VARIABLE]


def _first_cause(error: BaseException) -> BaseException:
    """The error that the product raised, under whatever Dagster made of it."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, JudgmentsError | DBAPIError | OSError):
        cause = cause.__cause__ or cause.__context__
    return cause or error
