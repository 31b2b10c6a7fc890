"""Runs on Celery workers that can be terminated. dagster-celery's run in a thread, which nothing can stop."""

import signal
import subprocess
import sys
from contextlib import suppress
from typing import Any

from dagster import DagsterInstance, DagsterRunStatus
from dagster._grpc.types import ExecuteRunArgs
from dagster._record import copy
from dagster._serdes import serialize_value, unpack_value
from dagster_celery.launcher import CeleryRunLauncher

from judgments_dagster.orchestration.names import TAKEN_TAG
from judgments_dagster.settings import load_settings
from judgments_dagster.store.database import open_store
from judgments_dagster.store.live_runs import present, worker_of

_POLL_SECONDS = 1


class StoppableLauncher(CeleryRunLauncher):
    def terminate(self, run_id: str) -> bool:
        run = self._instance.get_run_by_id(run_id)
        if not run or run.is_finished:
            return False
        self._instance.report_run_canceling(run)
        if run.status != DagsterRunStatus.STARTED:  # it may wait long for a worker
            self._instance.report_run_canceled(run)
        return True


def execute_run(execute_job_args_packed: Any) -> int:
    """In a process of its own, which is interrupted when the run is canceled."""
    # The UI's instance names folders of the UI's machine.
    arguments = copy(unpack_value(execute_job_args_packed, ExecuteRunArgs), instance_ref=None)
    canceled = (DagsterRunStatus.CANCELING, DagsterRunStatus.CANCELED)
    with (
        DagsterInstance.get() as instance,
        open_store(load_settings()) as store,
        present(store, worker_of(arguments.run_id)),
    ):

        def is_canceled() -> bool:
            run = instance.get_run_by_id(arguments.run_id)
            return not run or run.status in canceled

        if is_canceled():
            return 0
        instance.add_run_tags(arguments.run_id, {TAKEN_TAG: arguments.run_id})
        # Dagster's own command line expects `dagster` on the PATH.
        command = [sys.executable, "-m", "dagster", "api", "execute_run", serialize_value(arguments)]
        with subprocess.Popen(command) as process:
            while process.poll() is None and not is_canceled():
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL_SECONDS)
            process.send_signal(signal.SIGINT)
        if (run := instance.get_run_by_id(arguments.run_id)) and run.status == DagsterRunStatus.STARTING:
            instance.report_run_failed(run, f"The worker's process ended with status {process.returncode} at its start")
        return process.returncode
