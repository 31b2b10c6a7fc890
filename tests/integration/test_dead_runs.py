import sys

from dagster import DagsterRunStatus, instance_for_test
from dagster._core.code_pointer import ModuleCodePointer
from dagster._core.origin import JobPythonOrigin, RepositoryPythonOrigin
from dagster._core.test_utils import create_run_for_test
from dagster._grpc.types import ExecuteRunArgs
from dagster._serdes import pack_value

from judgments_dagster.orchestration.celery import execute_run
from tests.support.needs import program


def test_a_run_whose_process_ends_at_its_start_fails(monkeypatch):
    origin = JobPythonOrigin("refilter", RepositoryPythonOrigin(sys.executable, ModuleCodePointer("a", "b", None)))
    with instance_for_test() as instance:
        run = create_run_for_test(instance, "refilter", status=DagsterRunStatus.STARTING)
        monkeypatch.setattr(sys, "executable", program("false"))
        assert execute_run(pack_value(ExecuteRunArgs(origin, run.run_id, None))) == 1
        assert instance.get_run_by_id(run.run_id).status == DagsterRunStatus.FAILURE
