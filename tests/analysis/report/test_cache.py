import pytest
from django.conf import settings

from analysis import cache
from analysis.selection import select
from jobs.errors import UserError
from studies import erasure, lifecycle
from studies.grading import marking
from studies.models import Answer
from studies.runs import oversight
from tests.fixtures.reports import SHORT, log, rate

SECRET = "a thing that only P001 wrote"


@pytest.fixture
def run(make_study):
    return rate(make_study(**SHORT), SECRET, topics=50, keyword=60)


def texts():
    return " ".join(Answer.objects.values_list("text", flat=True))


def cached_files():
    return [file for file in (settings.HOME / "studies").rglob("*") if file.is_file()]


def test_the_key_changes_with_everything_that_a_report_uses(run, researcher):
    study, answer = run.study, Answer.objects.filter(text=SECRET).first()
    changes = [
        lambda: marking.give_mark(researcher, answer.pk, 2),
        lambda: marking.give_mark(researcher, answer.pk, 3),
        lambda: marking.settle(researcher, answer.pk, 4),
        lambda: Answer.objects.filter(pk=answer.pk).update(text=SECRET.upper()),
        lambda: log(answer.step, (1, "type")),
        lambda: study.runs.update(interview="Liked it"),
        lambda: oversight.exclude(run, None, "Why not"),
        lambda: oversight.include(run, None),
        lambda: lifecycle.close_study(study, None),
    ]
    keys = [cache.key_of(select(study))]
    for change in changes:
        assert cache.key_of(select(study)) == keys[-1]
        change()
        keys.append(cache.key_of(select(study)))
    assert len(set(keys)) == len(keys)


def test_a_build_is_reused_until_the_data_change_and_then_replaced(run):
    selection, built = select(run.study), []

    def write(_, folder):
        built.append((folder / "file").write_text("x"))

    first = cache.build(selection, "thing", write)
    assert (cache.build(selection, "thing", write), len(built)) == (first, 1)
    oversight.exclude(run, None, "Why not")
    assert cache.build(selection, "thing", write) != first
    assert not first.exists()
    assert cache.find(selection, "thing", "..") is None


@pytest.mark.parametrize("folder_survives", [True, False])
def test_a_withdrawal_during_a_build_resurrects_nobody(
    run, django_capture_on_commit_callbacks, folder_survives
):
    def write(_, folder):
        read = texts()
        with django_capture_on_commit_callbacks(execute=True):
            erasure.withdraw(run)
        if folder_survives:
            folder.mkdir(parents=True, exist_ok=True)
        (folder / "file").write_text(read)

    folder = cache.build(select(run.study), "thing", write)
    assert cached_files() == [folder / "file"]
    assert SECRET not in (folder / "file").read_text()


def test_deleting_the_study_during_a_build_leaves_nothing(run):
    def write(selection, folder):
        (folder / "file").write_text(texts())
        lifecycle.close_study(selection.study, None)
        erasure.delete_study(cache.existing_study(run.study_id), None)

    with pytest.raises(UserError, match="deleted"):
        cache.build(select(run.study), "thing", write)
    assert cached_files() == []
