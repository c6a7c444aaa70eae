"""A real worker process, killed while it trains."""

import json
import subprocess
from pathlib import Path

from tests.fixtures.planted import planted_papers

TRAIN_AND_ENQUEUE = """
from django.contrib.auth.models import User
from jobs.queue import enqueue
from search.collections.ingest import ingest
from search.topic_models.settings import TrainingSettings
from search.topic_models.training import train
collection, settings = ingest("planted", [papers]).collection, {"topics": 8, "sweeps": 600}
train(collection, TrainingSettings(**settings, threads=1))
enqueue("search.train", "Train", User.objects.create(username="ada"),
        collection_id=collection.pk, settings=settings, for_search=True)
"""

# Saves a checkpoint every hundred sweeps, and stalls halfway so that the kill cannot come too late.
WORK_UNTIL_HALFWAY = """
import time
from jobs.attempt import Attempt
from jobs.worker import run_pending
from lda.checkpoint import Checkpoint
def stall(job, stage, done, total):
    Checkpoint.is_due = lambda checkpoint: done % 100 == 99
    if done == 350:
        print("halfway", flush=True)
        time.sleep(600)
Attempt.progress = stall
run_pending()
"""

# The job must go on with the papers that it began with, although more have come.
TAKE_OVER = """
from django.utils import timezone
from jobs.attempt import Attempt
from jobs.models import Job
from jobs.queue import recover
from jobs.worker import run_pending
from search.collections.ingest import ingest
from search.models import TopicModel
ingest("planted", [papers])
print(TopicModel.objects.count())
Job.objects.update(lease_until=timezone.now())
recover()
sweeps = []
Attempt.progress = lambda job, stage, done, total: stage == "Training" and sweeps.append(done)
run_pending()
print(sweeps[0], *(model.folder for model in TopicModel.objects.order_by("pk")), sep="\\n")
"""


def test_training_resumes_after_kill_9_and_ends_with_the_same_bits(berrypick, tmp_path):
    def shell(script, n_papers):
        path = tmp_path / "papers.jsonl"
        path.write_text("\n".join(map(json.dumps, planted_papers(n_papers))))
        return "shell", "-v0", "-c", f"papers = {str(path)!r}{script}"

    first_attempt = shell(TRAIN_AND_ENQUEUE + WORK_UNTIL_HALFWAY, 90)
    with berrypick.start(*first_attempt, stdout=subprocess.PIPE) as worker:
        reached = worker.stdout.readline()
        worker.kill()
    assert reached == "halfway\n"

    visible, resumed_at, *folders = berrypick(*shell(TAKE_OVER, 95)).splitlines()
    unbroken, resumed = ({f.name: f.read_bytes() for f in Path(p).iterdir()} for p in folders)
    assert (visible, resumed_at) == ("1", "301")
    assert resumed == unbroken
