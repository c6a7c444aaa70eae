"""The Celery application. Tasks carry a job's id and nothing else."""

from celery import Celery
from django.conf import settings

app = Celery("berrypick", broker=settings.CELERY_BROKER_URL or None)
app.conf.update(
    task_ignore_result=True,
    # An unsent job is sent again later, so a page never waits for a broker that is away.
    task_publish_retry=False,
    broker_transport_options={"socket_connect_timeout": 2, "max_retries": 0},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A worker reserves no more than it can run, so that jobs spread over the workers.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
)
