"""The Celery application of `judgments worker`: dagster-celery's tasks on the broker of the settings."""

from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_execute_job_task

from judgments_dagster.settings import load_settings

_broker = load_settings().celery_broker
assert _broker
app = make_app(dict.fromkeys(("broker", "backend"), _broker.get_secret_value()))  # type: ignore[no-untyped-call]
# A run is acknowledged as it starts, so that the broker never hands a run of days to a second worker.
app.conf.update(task_acks_late=False, worker_disable_prefetch=True)
create_execute_job_task(app)
