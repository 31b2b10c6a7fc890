"""The Celery application of `judgments worker`: one task, which is a run, on the broker of the settings."""

from dagster_celery.config import TASK_EXECUTE_JOB_NAME
from dagster_celery.make_app import make_app

from judgments_dagster.orchestration.celery import execute_run
from judgments_dagster.settings import load_settings

_broker = load_settings().celery_broker
assert _broker
app = make_app(dict.fromkeys(("broker", "backend"), _broker.get_secret_value()))  # type: ignore[no-untyped-call]
# A run is acknowledged as it starts, so that the broker never hands a run of days to a second worker.
app.conf.update(task_acks_late=False, worker_disable_prefetch=True)
app.task(name=TASK_EXECUTE_JOB_NAME, track_started=True)(execute_run)
