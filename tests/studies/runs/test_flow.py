from datetime import timedelta

import pytest
from django.utils import timezone

from jobs.errors import UserError
from studies import assignment
from studies.log.batches import Batch, receive
from studies.models import Outage, Run
from studies.models.event import milliseconds
from studies.runs import flow, oversight
from studies.runs.outages import note_server_up
from tests.fixtures.studies import advance, complete_run, start_run, template

START = timezone.now().replace(microsecond=0)


def after(**duration):
    return START + timedelta(**duration)


def at_step(study, kind):
    return advance(start_run(study, now=START), kind, now=START)


def type_in(step, item, text, typed_at, arrives_at=None):
    draft = {"item": item, "text": text, "revision": milliseconds(typed_at)}
    batch = Batch(position=step.position, stream="s", sent=0, drafts=[draft])
    receive(step.run, batch, arrives_at or typed_at)


def first_answer(step):
    return step.answers.get(item=step.run.definition.task(step.task).questions[0].id)


def first_question(step):
    return step.run.definition.task(step.task).questions[0].id


def test_the_example_has_the_thesiss_steps(study):
    run = complete_run(study)
    period = ["explanation", "practice", "search", "answers", "sus", "resque"]
    steps = list(run.steps.all())

    assert [s.questionnaire or s.kind for s in steps] == ["familiarity", *period * 2, "closing"]
    assert [s.seconds for s in steps[3:5]] == [15 * 60, 5 * 60]
    assert {(s.period, s.system, s.task) for s in steps[1:7]}.isdisjoint(
        (s.period, s.system, s.task) for s in steps[7:13]
    )
    assert (run.status, flow.planned_length(run)) == ("completed", 14)


def test_between_subjects_a_system_is_explained_once(make_study):
    run = complete_run(make_study("between", tasks=template().as_data()["tasks"]))
    kinds = list(run.steps.values_list("kind", flat=True))
    assert (kinds.count("explanation"), kinds.count("practice"), kinds.count("search")) == (1, 1, 2)


def test_starting_again_does_not_restart_the_clock(study):
    step = at_step(study, "search")
    assert flow.start_step(step.run, step.position, after(minutes=9)).deadline == after(minutes=15)


def test_expiry_keeps_a_half_typed_answer_and_invents_none(study):
    step = at_step(study, "answers")
    type_in(step, first_question(step), "It is a way to gr", after(minutes=4))

    assert flow.current_step(step.run, after(minutes=4.9)) == step
    assert flow.current_step(step.run, after(minutes=30)).questionnaire == "sus"
    step.refresh_from_db()
    assert (step.timed_out, step.ended_at) == (True, after(minutes=5))
    assert first_answer(step).text == "It is a way to gr"
    assert sum(answer.is_blank for answer in step.answers.all()) == 2


def test_an_unanswered_item_is_missing_not_zero(make_study):
    steps = {
        "each": [
            {"kind": "search"},
            {"kind": "questionnaire", "questionnaire": "nasa-tlx", "minutes": 1},
        ]
    }
    step = at_step(make_study(steps=steps, primary=["nasa-tlx"]), "questionnaire")
    type_in(step, "mental", "0", after(seconds=5))
    flow.current_step(step.run, after(minutes=2))

    numbers = dict(step.answers.values_list("item", "number"))
    assert numbers.pop("mental") == 0
    assert list(numbers.values()) == [None] * 5


@pytest.mark.parametrize(
    ("typed", "kept"), [("-2.5", -2.5), ("1e308", None), ("nan", None), ("3e", None)]
)
def test_a_timed_out_number_is_kept_only_if_it_is_usable(make_study, typed, kept):
    own = {"id": "own", "title": "Own", "items": [{"id": "n", "text": "N", "kind": "number"}]}
    before = [{"kind": "questionnaire", "questionnaire": "own", "minutes": 1}]
    study = make_study(questionnaires=[own], steps={"before": before}, primary=["queries"])
    step = at_step(study, "questionnaire")
    type_in(step, "n", typed, after(seconds=5))
    flow.current_step(step.run, after(minutes=2))
    assert step.answers.get().number == kept


def test_what_is_sent_or_typed_after_the_deadline_does_not_count(study):
    step = at_step(study, "answers")
    item = first_question(step)
    type_in(step, item, "in time", after(minutes=4))
    type_in(step, item, "typed late", after(minutes=6))
    flow.finish_step(step.run, step.position, after(minutes=7), {item: "sent late"})
    assert first_answer(step).text == "in time"


def test_what_was_typed_offline_in_time_arrives_marked_as_late(study):
    step = at_step(study, "answers")
    flow.current_step(step.run, after(minutes=8))
    type_in(step, first_question(step), "offline", after(minutes=4), arrives_at=after(minutes=9))
    assert (first_answer(step).text, first_answer(step).late) == ("offline", True)


def test_an_older_draft_never_replaces_a_newer_one(study):
    step = at_step(study, "search")
    type_in(step, "notes", "newer", after(minutes=2))
    type_in(step, "notes", "older", after(minutes=1), arrives_at=after(minutes=3))
    flow.finish_step(step.run, step.position, after(minutes=4), {"notes": ""})
    step.refresh_from_db()
    assert step.notes == "newer"


def test_a_submitted_answer_is_final(study):
    step = at_step(study, "answers")
    item = first_question(step)
    flow.finish_step(step.run, step.position, after(minutes=1), {item: "first"})
    flow.finish_step(step.run, step.position, after(minutes=2), {item: "second"})
    type_in(step, item, "third", after(minutes=3))
    assert (first_answer(step).text, step.run.position) == ("first", step.position + 1)


def test_an_outage_is_recorded_and_gives_no_time_by_itself(study):
    step = at_step(study, "search")
    for seconds in (57, 60, 180, 183):
        note_server_up(after(seconds=seconds))

    step.refresh_from_db()
    assert [outage.seconds for outage in Outage.objects.all()] == [120]
    assert (step.lost_seconds, step.deadline) == (120, after(minutes=15))


def test_time_offline_is_not_counted_on_top_of_an_outage(study):
    step = at_step(study, "search")
    note_server_up(after(seconds=60))
    note_server_up(after(seconds=180))
    offline = {"number": 1, "kind": "offline", "time": 0, "value": 150_000}
    batch = Batch(position=step.position, stream="s", sent=0, events=[offline])
    for _ in range(2):
        receive(step.run, batch, after(seconds=190))

    step.refresh_from_db()
    assert step.lost_seconds == 150


def test_nobody_is_idle_while_the_server_is_down(study):
    run = at_step(study, "search").run
    note_server_up(after(minutes=1))
    note_server_up(after(minutes=120))

    assignment.free_idle_places(after(minutes=121))
    assert Run.objects.get(pk=run.pk).status == "active"
    assignment.free_idle_places(after(minutes=180))
    assert Run.objects.get(pk=run.pk).status == "idle"


def test_granted_time_moves_the_deadline(study, researcher):
    step = at_step(study, "search")
    oversight.grant_time(step, researcher, 120, after(minutes=10))
    assert flow.current_step(step.run, after(minutes=16)).deadline == after(minutes=17)
    assert study.audit_entries.filter(action="run.grant_time", actor="rosa").exists()


def test_granted_time_reopens_a_step_that_ran_out(study, researcher):
    search = at_step(study, "search")
    run = search.run
    flow.start_step(run, flow.current_step(run, after(minutes=16)).position, after(minutes=16))
    oversight.grant_time(search, researcher, 120, after(minutes=17))

    assert flow.current_step(run, after(minutes=40)) == search
    assert flow.start_step(run, search.position, after(minutes=40)).deadline == after(minutes=42)
    assert advance(run, "answers", now=after(minutes=41)).deadline == after(minutes=45)
    with pytest.raises(UserError, match="too far"):
        oversight.grant_time(search, researcher, 60, after(minutes=42))


def save(step, paper, saved, done_at, arrives_at=None):
    time, sent = milliseconds(done_at), milliseconds(arrives_at or done_at)
    change = {"paper": paper, "saved": saved, "time": time, "revision": time}
    batch = Batch(position=step.position, stream="s", sent=sent, saves=[change])
    receive(step.run, batch, arrives_at or done_at)


def test_queued_saves_count_once_if_they_were_made_in_time(study, sample_model):
    step = at_step(study, "search")
    ids = sample_model.index.open().ids
    save(step, ids[0], True, after(minutes=1))
    save(step, ids[0], False, after(minutes=2))
    save(step, ids[0], True, after(minutes=1), arrives_at=after(minutes=3))
    save(step, "no such paper", True, after(minutes=4))
    flow.current_step(step.run, after(minutes=16))
    save(step, ids[1], True, after(minutes=14), arrives_at=after(minutes=17))
    save(step, ids[2], True, after(minutes=16), arrives_at=after(minutes=17))

    assert [entry.paper for entry in step.saved_papers.all()] == [ids[1]]
    logged = step.events.filter(kind__in=["save", "unsave"]).order_by("at")
    assert [event.time for event in logged] == [after(minutes=m) for m in (1, 2, 14)]


def test_an_answer_is_late_even_if_it_arrives_before_its_step_is_ended(study):
    step = at_step(study, "answers")
    type_in(step, first_question(step), "offline", after(minutes=4), arrives_at=after(minutes=9))
    flow.current_step(step.run, after(minutes=9))
    assert (first_answer(step).text, first_answer(step).late) == ("offline", True)


def test_the_last_steps_offline_answer_arrives_after_the_run_is_completed(make_study):
    steps = {"each": [{"kind": "search"}, {"kind": "answers", "minutes": 5}]}
    tasks = template().as_data()["tasks"][:1]
    study = make_study(design="between", tasks=tasks, steps=steps, primary=["grade"])
    step = at_step(study, "answers")
    flow.current_step(step.run, after(days=1))
    assert step.run.status == "completed"

    item = first_question(step)
    type_in(step, item, "offline", after(minutes=3), arrives_at=after(days=1, seconds=1))
    type_in(step, item, "second thoughts", after(minutes=4), arrives_at=after(days=2))
    assert first_answer(step).text == "offline"
