from random import Random
from statistics import mean

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from studies.assignment import balance
from studies.definition import yaml_file
from studies.definition.templates import template_text
from studies.log.gaps import log_gaps
from studies.models import Answer, Event, Study
from studies.simulation.participant import Participant
from studies.simulation.recruiting import simulate


def test_simulated_participants_search_answer_and_stay_apart(study):
    result = simulate(study, 5, drop_out=0.3, seed=2)

    fills = balance(study.live_version, "simulated")
    assert sorted(fill.completed for fill in fills) == [1, 1, 1, 2]
    assert result.started == 5 + sum(fill.freed for fill in fills) > 5
    assert set(study.runs.values_list("mode", flat=True)) == {"simulated"}
    assert not any(log_gaps(study.runs.all()).values())

    kinds = set(Event.objects.values_list("kind", flat=True))
    assert kinds >= {"query", "tick", "feedback", "save", "view", "open_paper"}
    written = Answer.objects.filter(step__kind="answers").exclude(text="")
    assert written
    assert all(answer.text.startswith("(Simulated)") for answer in written)
    assert simulate(study, 5).started == 0


def test_simulated_people_favour_no_system(study):
    people = [Participant(study.live_version, Random(n), timezone.now()) for n in range(400)]
    leads = [person.impressions["topics"] - person.impressions["keyword"] for person in people]
    assert abs(mean(leads)) < 0.02


@pytest.mark.parametrize("name", ["thesis", "between"])
def test_a_seed_repeats_a_simulation(make_study, name):
    def answers(slug, seed):
        study = make_study(name, slug=slug, opened=False)
        simulate(study, 1, seed=seed)
        rows = Answer.objects.filter(step__run__study=study).order_by("pk")
        return list(rows.values_list("step__system", "item", "number", "text"))

    assert answers("a", 7) == answers("b", 7) != answers("c", 8)


@pytest.mark.django_db(transaction=True)
def test_real_commits_wait_for_the_disk_again_after_a_simulation(study):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite's commits are relaxed")
    simulate(study, 1)
    full = 2
    assert connection.cursor().execute("PRAGMA synchronous").fetchone() == (full,)


def test_the_commands_take_a_study_from_file_to_simulation(sample, tmp_path, capsys):
    def berrypick(*arguments):
        call_command(*map(str, arguments))
        return capsys.readouterr().out

    file = tmp_path / "study.yaml"
    file.write_text(berrypick("study", "example", "--collection", "sample"), encoding="utf-16")
    assert "4 sequences" in berrypick("study", "check", file)
    berrypick("study", "load", file)
    assert berrypick("study", "dump", "example") == template_text("example")
    assert "1 simulated" in berrypick("simulate", "example", "--participants", 1)
    assert Study.objects.get().state == "draft"
    assert "/join/example/" in berrypick("study", "open", "example")

    file.write_text(berrypick("study", "example", "--collection", "no: such"))
    assert yaml_file.parse(file.read_text()).collection == "no: such"
    with pytest.raises(CommandError, match=r"line 5: collection: .*collections: sample"):
        berrypick("study", "load", file)
    with pytest.raises(CommandError, match="The studies are: example"):
        berrypick("simulate", "other", "--participants", 1)
    with pytest.raises(CommandError, match="fraction"):
        berrypick("simulate", "example", "--participants", 1, "--drop-out", 30)
