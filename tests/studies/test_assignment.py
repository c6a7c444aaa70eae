import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from studies import assignment, erasure, lifecycle
from studies.designs import build_sequences
from studies.models import Run
from studies.runs import enrolment, flow, oversight
from tests.fixtures.studies import advance, complete_run, start_run

SHORT = {"steps": {"each": [{"kind": "search"}]}, "primary": ["queries"]}
DESIGNS = [("within", n, n) for n in range(2, 7)]
DESIGNS += [("between", systems, tasks) for systems in range(2, 7) for tasks in range(1, 7)]


def an_hour_on():
    return timezone.now() + timedelta(minutes=61)


def completed_counts(study):
    return [fill.completed for fill in assignment.balance(study.live_version)]


def reloaded(run):
    return Run.objects.get(pk=run.pk)


@pytest.mark.parametrize(("design", "systems", "tasks"), DESIGNS)
@settings(max_examples=6)
@given(target=st.integers(1, 70), seed=st.integers(0, 10**6))
def test_any_mix_of_arrivals_drop_outs_and_returns_ends_balanced(
    design, systems, tasks, target, seed
):
    sequences = build_sequences(design, tuple("abcdef"[:systems]), tuple("uvwxyz"[:tasks]))
    held, chance = {sequence.number: 0 for sequence in sequences}, random.Random(seed)
    active, gone, completed = [], [], Counter()

    while completed.total() < target:
        move = chance.random()
        if move < 0.5 and sum(held.values()) < target:
            active.append(assignment.emptiest(held, str(chance.random())))
            held[active[-1]] += 1
        elif move < 0.6 and gone:
            if assignment.fits(held, back := gone.pop(chance.randrange(len(gone))), target):
                active.append(back)
                held[back] += 1
        elif active:
            sequence = active.pop(chance.randrange(len(active)))
            if chance.random() < 0.3:
                gone.append(sequence)
                held[sequence] -= 1
            else:
                completed[sequence] += 1

    counts = [completed[number] for number in held]
    assert sum(counts) == target
    assert max(counts) - min(counts) <= 1


def test_waves_of_arrivals_with_30_percent_drop_out_end_balanced(make_study):
    study = make_study(recruitment={"target": 14}, **SHORT)
    chance, now, dropped = random.Random(3), timezone.now(), []

    while sum(completed_counts(study)) < 14:
        for run in [start_run(study, now=now) for _ in range(8)]:
            dropped.append(run) if chance.random() < 0.3 else advance(run, now=now)
        now += timedelta(minutes=61)
    for run in dropped:
        advance(run, now=now)

    assert sorted(completed_counts(study)) == [3, 3, 4, 4]
    assert study.runs.filter(surplus=True, status="completed").exists()


@pytest.mark.django_db(transaction=True)
def test_50_people_arriving_at_once_fill_the_places_evenly(make_study):
    study = make_study(recruitment={"target": 22}, **SHORT)
    gate = threading.Barrier(50)

    def arrive(number):
        try:
            own = lifecycle.find_study(study.slug)
            gate.wait()
            return complete_run(own, person=f"person-{number % 45}").pk
        finally:
            connection.close()

    with ThreadPoolExecutor(50) as pool:
        assert len(set(pool.map(arrive, range(50)))) == 45

    assert sorted(completed_counts(study)) == [5, 5, 6, 6]
    assert Counter(study.runs.values_list("status", flat=True)) == {"completed": 22, "full": 23}


def test_the_seed_decides_ties(make_study):
    def drawn(slug, seed):
        study = make_study(slug=slug, seed=seed, **SHORT)
        return [start_run(study).sequence for _ in range(8)]

    assert drawn("a", 1) == drawn("b", 1) != drawn("c", 2)


def test_a_place_comes_only_after_screening(make_study):
    study = make_study("thesis")
    expert, novice = start_run(study), start_run(study)
    assert not study.runs.filter(holds_place=True).exists()

    advance(expert, answer=lambda step: {"clustering": "5", "neural-networks": "1"})
    advance(novice, "explanation", answer=lambda step: {"clustering": "4", "neural-networks": "1"})
    assert (expert.status, expert.sequence) == ("screened_out", None)
    assert list(study.runs.filter(holds_place=True)) == [novice]


@pytest.mark.parametrize("way", ["withdrawal", "exclusion", "idleness"])
def test_a_freed_place_is_refilled(make_study, researcher, way):
    study = make_study(recruitment={"target": 4}, **SHORT)
    leaver = start_run(study)
    for _ in range(3):
        complete_run(study)
    waiting = start_run(study)
    assert waiting.status == "full"

    if way == "withdrawal":
        erasure.withdraw(leaver)
    elif way == "exclusion":
        oversight.exclude(leaver, researcher, "Did not read the task.")
    now = an_hour_on() if way == "idleness" else timezone.now()

    assert assignment.has_room(study.live_version, now)
    flow.try_again_for_place(waiting, now)
    assert (waiting.status, waiting.sequence) == ("active", leaver.sequence)


def test_someone_who_returns_in_time_gets_their_place_back(make_study):
    run = start_run(make_study(recruitment={"target": 1}, **SHORT))
    assignment.free_idle_places(an_hour_on())
    assert (reloaded(run).status, reloaded(run).holds_place) == ("idle", False)

    advance(run, now=an_hour_on())
    assert reloaded(run).is_included


def test_completed_paid_and_included_are_separate_facts(make_study, researcher):
    study = make_study(recruitment={"target": 1}, **SHORT)
    late = start_run(study)
    replacement = complete_run(study, now=an_hour_on())
    advance(late, now=an_hour_on())
    late = reloaded(late)
    assert (late.status, late.surplus, late.paid_at) == ("completed", True, None)
    assert not late.is_included

    oversight.exclude(replacement, researcher, "Straight-lined.")
    assert (reloaded(replacement).status, reloaded(replacement).is_included) == ("completed", False)
    oversight.include(replacement, researcher)
    assert reloaded(replacement).is_included


def test_undoing_an_exclusion_after_the_refill_makes_a_surplus_run(make_study, researcher):
    study = make_study(recruitment={"target": 1}, **SHORT)
    first = complete_run(study)
    oversight.exclude(first, researcher, "By mistake.")
    complete_run(study)
    oversight.include(first, researcher)
    assert reloaded(first).surplus
    assert sum(completed_counts(study)) == 1


def test_previews_pilots_and_simulations_take_no_live_place(make_study, researcher):
    study = make_study(recruitment={"target": 1}, **SHORT)
    lifecycle.start_pilot(study, researcher)
    preview = enrolment.start_preview(study, researcher, 3)
    enrolment.consent_to_preview(preview, [], timezone.now())
    advance(preview)
    others = [complete_run(study, mode) for mode in ("pilot", "pilot", "simulated")]

    assert [run.status for run in (preview, *others)] == ["completed"] * 4
    assert preview.sequence == 3
    assert sum(completed_counts(study)) == 0
    assert start_run(study).holds_place


def test_raising_the_target_admits_those_who_were_waiting(make_study, researcher):
    study = make_study(recruitment={"target": 1}, **SHORT)
    start_run(study)
    waiting = start_run(study)
    recruitment = study.draft.recruitment.model_copy(update={"target": 2})
    lifecycle.save_draft(
        study, researcher, study.draft.model_copy(update={"recruitment": recruitment})
    )
    lifecycle.open_study(study, researcher)

    flow.try_again_for_place(waiting, timezone.now())
    assert waiting.holds_place
