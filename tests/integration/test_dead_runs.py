"""Runs whose process dies, at each moment of their lives. test_dagster_ui.py kills a real worker."""

import sys
import time

import pytest
from dagster import DagsterEventType, DagsterRunStatus, build_sensor_context
from dagster._core.code_pointer import ModuleCodePointer
from dagster._core.origin import JobPythonOrigin, RepositoryPythonOrigin
from dagster._core.test_utils import create_run_for_test
from dagster._grpc.types import ExecuteRunArgs
from dagster._serdes import pack_value
from judgments_dagster.assets.sensors import dead_runs

from judgments_dagster.orchestration.celery import execute_run
from judgments_dagster.orchestration.instance import dagster_environment, open_instance
from judgments_dagster.orchestration.names import TAKEN_TAG
from judgments_dagster.store.live_runs import present, worker_of
from tests.support.needs import program, wait_for

STARTING, STARTED, FAILURE = DagsterRunStatus.STARTING, DagsterRunStatus.STARTED, DagsterRunStatus.FAILURE


@pytest.fixture
def instance(site, monkeypatch):
    for name, value in (site.environment() | dagster_environment(site.settings(), site.store)).items():
        monkeypatch.setenv(name, value)
    with open_instance(site.settings(), site.store) as opened:
        yield opened


def statuses_after(seconds, instance, runs, monkeypatch):
    now, context = time.time(), build_sensor_context(instance=instance)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: now + seconds)
        for _ in range(2):
            dead_runs(context)
    return [instance.get_run_by_id(run.run_id).status for run in runs]


def test_a_run_whose_process_ends_at_its_start_fails(instance, monkeypatch):
    origin = JobPythonOrigin("refilter", RepositoryPythonOrigin(sys.executable, ModuleCodePointer("a", "b", None)))
    run = create_run_for_test(instance, "refilter", status=STARTING)
    monkeypatch.setattr(sys, "executable", program("false"))
    assert execute_run(pack_value(ExecuteRunArgs(origin, run.run_id, None))) == 1
    ended = instance.get_run_by_id(run.run_id)
    assert (ended.status, ended.tags[TAKEN_TAG]) == (FAILURE, run.run_id)


def test_a_starting_run_fails_only_if_the_worker_that_took_it_is_gone(site, instance, monkeypatch):
    monkeypatch.setenv("JUDGMENTS_CELERY_BROKER", "redis://127.0.0.1:1/0")
    runs = _, retry, alive, dead = [create_run_for_test(instance, status=STARTING) for _ in range(4)]
    for run, taken in ((retry, dead), (alive, alive), (dead, dead)):
        instance.add_run_tags(run.run_id, {TAKEN_TAG: taken.run_id})
    with present(site.store, worker_of(alive.run_id)):
        assert statuses_after(3600, instance, runs, monkeypatch) == [STARTING] * 3 + [FAILURE]
    assert instance.get_run_by_id(dead.run_id).is_complete_and_waiting_to_retry


def test_a_run_that_the_ui_was_starting_when_it_died_fails(instance, monkeypatch):
    runs = [create_run_for_test(instance, status=STARTING)]
    assert statuses_after(60, instance, runs, monkeypatch) == [STARTING]
    assert statuses_after(200, instance, runs, monkeypatch) == [FAILURE]


def test_no_daemon_sees_a_failure_that_is_half_written(instance, monkeypatch):
    first, second = (create_run_for_test(instance, status=STARTED) for _ in range(2))
    write_status, seen = instance.run_storage.handle_run_event, []

    def failures():
        events = instance.event_log_storage.get_logs_for_all_runs_by_log_id(
            dagster_event_type={DagsterEventType.RUN_FAILURE}
        )
        return [event.run_id for event in events.values()]

    def interrupted(run_id, *event):
        if run_id == first.run_id:
            instance.report_run_failed(second)
            seen.append(failures())
        write_status(run_id, *event)
        seen.append(instance.get_run_by_id(run_id).is_complete_and_waiting_to_retry)

    monkeypatch.setattr(instance.run_storage, "handle_run_event", interrupted)
    instance.report_run_failed(first)
    assert seen == [True, [], True]
    assert failures() == [first.run_id, second.run_id]


def test_terminate_stops_a_command_and_the_next_one_finishes(site, instance, provider, write_judgments):
    provider.delay = 0.5
    site.use(provider, concurrency=1)
    command = site.start("run", folder := write_judgments(60))
    wait_for(lambda: provider.served, 120)
    (run,) = instance.get_runs()
    instance.report_run_canceling(run)
    _, said = command.communicate(timeout=120)
    assert (command.returncode, instance.get_run_by_id(run.run_id).status) == (130, DagsterRunStatus.CANCELED)
    assert "Traceback" not in said
    assert provider.served < 60
    provider.delay = 0
    site.run(folder)
    assert site.value("select count(distinct judgment) from issues") == 60
