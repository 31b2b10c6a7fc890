"""Dagster's webserver and daemon in this process. Their code server listens on a private socket, and on no port."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from dagster import DagsterInstance
from dagster._core.errors import DagsterUserCodeProcessError
from dagster._core.remote_representation.code_location import GrpcServerCodeLocation
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import ModuleTarget
from dagster._daemon import controller as daemon_settings
from dagster._daemon.controller import DagsterDaemonController, create_daemons_from_instance
from dagster._grpc.types import CancelExecutionRequest, GetCurrentRunsResult
from dagster._serdes import deserialize_value
from dagster.version import __version__
from dagster_shared.error import DagsterError
from dagster_webserver.webserver import DagsterWebserver
from sqlalchemy.exc import DBAPIError
from starlette.types import ASGIApp

from judgments_dagster.errors import JudgmentsError
from judgments_dagster.orchestration.lookout import Lookout
from judgments_dagster.orchestration.names import LOCATION
from judgments_dagster.orchestration.partition_pane import with_true_partition_pane
from judgments_dagster.orchestration.storage import EventLog
from judgments_dagster.settings import Settings
from judgments_dagster.store.database import Store

_WATCH_SECONDS = 3
_BACKFILL_SECONDS = 5  # between two looks at the backfills; Dagster has no setting for its 30
_STATEMENT_MILLISECONDS = 60_000


@contextmanager
def dagster_ui(settings: Settings, store: Store) -> Iterator[ASGIApp]:
    """The pages have no guard yet."""
    lookout = Lookout(store, settings)
    _log_only_trouble()
    daemon_settings.DEFAULT_DAEMON_INTERVAL_SECONDS = _BACKFILL_SECONDS
    with ExitStack() as stack:
        instance = stack.enter_context(DagsterInstance.get())
        instance.optimize_for_webserver(_STATEMENT_MILLISECONDS, pool_recycle=3600, max_overflow=20)
        assert isinstance(instance.event_log_storage, EventLog)
        instance.event_log_storage.colours = lookout.colours
        target = ModuleTarget(LOCATION, attribute=None, working_directory=None, location_name=None)
        workspace = stack.enter_context(
            WorkspaceProcessContext(instance, target, version=__version__, code_server_log_level="critical")
        )
        stack.callback(_interrupt_runs, workspace)
        daemons = [stack.enter_context(daemon) for daemon in create_daemons_from_instance(instance)]
        controller = stack.enter_context(DagsterDaemonController(workspace, daemons))
        stopped = threading.Event()
        stack.callback(stopped.set)
        threading.Thread(target=_watch, args=(store, lookout, workspace, controller, stopped), daemon=True).start()
        yield with_true_partition_pane(DagsterWebserver(workspace).create_asgi_app())


def _log_only_trouble() -> None:
    """Not that of a failed tick, which the UI shows, and which would come every few seconds."""
    handler = logging.StreamHandler()
    handler.setLevel(logging.ERROR)
    handler.addFilter(lambda record: not (record.exc_info and record.exc_info[0] is DagsterUserCodeProcessError))
    logging.basicConfig(handlers=[handler], force=True)


def _watch(
    store: Store,
    lookout: Lookout,
    workspace: WorkspaceProcessContext,
    controller: DagsterDaemonController,
    stopped: threading.Event,
) -> None:
    """Starts the database and the code server again if they were killed. Without its daemon, the UI ends."""
    while not stopped.wait(_WATCH_SECONDS):
        with suppress(DBAPIError, JudgmentsError):
            store.query("select")
            lookout.keep_up()
        try:
            _code_server(workspace).client.ping("")
        except DagsterError:
            if not stopped.wait(_WATCH_SECONDS):
                workspace.reload_code_location(LOCATION)
        try:
            controller.check_daemon_threads()
        except Exception:
            if not stopped.is_set():
                signal.raise_signal(signal.SIGINT)
            return


def _code_server(workspace: WorkspaceProcessContext) -> GrpcServerCodeLocation:
    location = workspace.create_request_context().get_code_location(LOCATION)
    assert isinstance(location, GrpcServerCodeLocation)
    return location


def _interrupt_runs(workspace: WorkspaceProcessContext) -> None:
    """They would go on spending unseen. Dagster retries them when the UI is next started."""
    with suppress(DagsterError):
        client = _code_server(workspace).client
        for run_id in deserialize_value(client.get_current_runs(), GetCurrentRunsResult).current_runs:
            client.cancel_execution(CancelExecutionRequest(run_id=run_id))
