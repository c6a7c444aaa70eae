import pytest
from django.urls import reverse

from studies import erasure, lifecycle
from studies.grading.marking import give_mark
from studies.grading.pile import Pile
from studies.grading.scores import run_scores
from studies.grading.summary import summarise_grading
from studies.models import Answer, Mark, Review
from tests.fixtures.grading import numbered_answers
from tests.fixtures.people import signed_in
from tests.fixtures.studies import advance, complete_run, start_run


@pytest.fixture
def study(answered_study):
    return answered_study


def cards(study, user, mode="live"):
    return Pile(study, mode, user.pk).cards


def page_of(route, study, user, answer_id):
    key = next(card.key for card in cards(study, user) if card.answer_id == answer_id)
    return reverse(route, args=[study.slug, key])


def any_answer():
    return Answer.objects.order_by("pk").first()


def test_each_grader_has_a_lasting_order_and_names_of_their_own(study, graders):
    for _ in range(8):
        complete_run(study, answer=numbered_answers())
    gita, gus = (cards(study, grader) for grader in graders)
    ids = [card.answer_id for card in gita]

    assert gita == cards(study, graders[0])
    assert ids[:10] != sorted(ids[:10])
    assert ids != [card.answer_id for card in gus]
    assert not {card.key for card in gita} & {card.key for card in gus}
    assert (
        signed_in(graders[1]).get(page_of("grading-mark", study, graders[0], ids[0])).status_code
        == 404
    )


def test_only_written_answers_of_completed_runs_are_graded(study, graders):
    blank = complete_run(study, answer=lambda step: {})
    unfinished = start_run(study)
    advance(unfinished, "answers")
    advance(unfinished, "search")

    assert Answer.objects.filter(step__run=unfinished).exists()
    assert len(cards(study, graders[0])) == 4
    scores = run_scores(study.runs.all(), study.live_version.definition)
    assert {run for (run, _), score in scores.items() if score == 1} == {blank.pk}


def test_pilot_answers_are_graded_apart(study, graders, researcher):
    lifecycle.start_pilot(study, researcher)
    complete_run(study, "pilot")
    pilot = cards(study, graders[0], "pilot")
    address = reverse("grading-mark", args=[study.slug, pilot[0].key])
    client = signed_in(graders[0])

    assert client.post(address, {"mark": 4}).status_code == 404
    assert "Pilot data" in client.post(f"{address}?mode=pilot", {"mark": 4}, follow=True).text
    summaries = [summarise_grading(study.runs.filter(mode=mode)) for mode in ("live", "pilot")]
    assert [(summary.answers, summary.marked) for summary in summaries] == [(4, 0), (2, 1)]


@pytest.mark.parametrize("mark", ["0", "6", "", "2.5"])
def test_a_mark_off_the_scale_is_refused(study, graders, mark):
    address = page_of("grading-mark", study, graders[0], any_answer().pk)
    assert signed_in(graders[0]).post(address, {"mark": mark}).status_code == 400
    assert not Mark.objects.exists()


def test_second_thoughts_and_settling_change_the_grade_but_not_the_agreement(
    study, graders, researcher, researcher_client
):
    gita, gus = graders
    for value, card in enumerate(cards(study, gita), start=1):
        give_mark(gita, card.answer_id, value)
        give_mark(gus, card.answer_id, 1 if value == 4 else value)
    answer, runs = Answer.objects.get(pk=card.answer_id), study.runs.all()
    before = summarise_grading(runs)

    def grade():
        return run_scores(runs, study.live_version.definition)[answer.step.run_id, answer.step.task]

    give_mark(gus, answer.pk, 3)
    assert grade() == 3.5

    address = reverse("grading-disagreements", args=[study.slug])
    (entry,) = researcher_client.get(address).context["entries"]
    assert entry.marks == [("gita", 4), ("gus", 3)]
    researcher_client.post(address, {"key": entry.card.key, "mark": 5})
    after = summarise_grading(runs)
    assert (grade(), before.unsettled, after.unsettled) == (5, 1, 0)
    assert after.agreement == before.agreement
    assert study.audit_entries.filter(action="answer.settle").exists()

    researcher_client.post(address, {"key": entry.card.key, "mark": ""})
    assert grade() == 3.5


def test_a_reported_answer_is_redacted_for_graders_only(
    study, graders, researcher, researcher_client
):
    answer = any_answer()
    Answer.objects.filter(pk=answer.pk).update(text="Quokka told me so")
    grader, marking = signed_in(graders[0]), page_of("grading-mark", study, graders[0], answer.pk)
    listing = reverse("grading-answers", args=[study.slug])
    redacting = page_of("grading-redact", study, researcher, answer.pk)

    grader.post(marking, {"giveaway": ""})
    entry, word = researcher_client.get(listing).context["rows"][0]
    assert (entry.standing.reported, word) == (True, "Quokka")
    own_redacting = page_of("grading-redact", study, graders[0], answer.pk)
    assert {grader.get(address).status_code for address in (listing, own_redacting)} == {403}

    researcher_client.post(redacting, {"text": "[removed] told me so"})
    shown = grader.get(marking).text
    assert "[removed] told me so" in shown
    assert "Quokka" not in shown
    assert any_answer().text == "Quokka told me so"

    researcher_client.post(redacting, {"restore": ""})
    assert "Quokka" in grader.get(marking).text


def test_withdrawal_erases_marks_and_redactions(study, graders):
    answer = any_answer()
    give_mark(graders[0], answer.pk, 3)
    Review.objects.create(answer=answer, redacted_text="Most of it")
    erasure.withdraw(answer.step.run)
    assert (Mark.objects.count(), Review.objects.count()) == (0, 0)


def test_the_summary_admits_that_an_owner_graded(study, graders, researcher):
    give_mark(graders[0], any_answer().pk, 3)
    assert "owner" not in summarise_grading(study.runs.all()).text
    give_mark(researcher, any_answer().pk, 3)
    assert "The graders include 1 owner" in summarise_grading(study.runs.all()).text
