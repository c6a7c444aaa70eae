from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from studies.models import Answer, Event
from studies.participant.entry import join_url
from tests.fixtures.participants import Visitor
from tests.fixtures.studies import advance, template


@pytest.fixture
def visitor(study):
    return Visitor().join(join_url(study))


def reach(visitor, kind):
    step = advance(visitor.run, kind)
    visitor.reload()
    return step


def sync(visitor, **batch):
    batch = {"position": visitor.run.position, "stream": "tab", "sent": 0} | batch
    return visitor.client.post(f"/run/{visitor.run.pk}/sync/", batch, "application/json")


def test_every_step_is_saved_as_it_ends_and_the_code_comes_last(visitor):
    for position in range(1, 15):
        assert "data-completion-code" not in visitor.text
        assert "no-store" in visitor.response["Cache-Control"]
        visitor.answer()
        assert visitor.run.steps.exclude(ended_at=None).count() == position

    assert visitor.find("//*[@data-completion-code]")
    assert Answer.objects.count() == 2 + 2 * (3 + 10 + 15) + 3


def test_going_back_or_ahead_and_submitting_again_is_harmless(visitor):
    first = visitor.url
    now = visitor.answer(clustering="4").url
    assert visitor.submit(first, **{"answer-clustering": "1"}).url == now
    assert visitor.open(first).url == now
    assert visitor.open(f"/run/{visitor.run.pk}/9/?q=x").url == now
    assert visitor.submit(f"/run/{visitor.run.pk}/4/start/").url == now
    assert Answer.objects.get(item="clustering").number == 4
    assert visitor.run.steps.exclude(started_at=None).count() == 2


def test_a_questionnaire_can_be_corrected_before_it_counts(visitor):
    visitor.submit(**{"answer-clustering": "3", "answer-neural-networks": "9"})
    assert "need correcting" in visitor.text
    assert visitor.find("//input[@checked]/@value") == ["3"]
    assert not Answer.objects.exists()

    visitor.answer(clustering="1")
    assert Answer.objects.get(item="clustering").number == 1


def test_the_clock_starts_when_asked_and_no_reload_restarts_it(visitor):
    reach(visitor, "practice")
    visitor.answer().reload()
    steps = visitor.run.steps.filter(position=4)
    assert "Start searching" in visitor.text
    assert steps.get().deadline is None

    deadline = visitor.submit() and steps.get().deadline
    visitor.reload().submit(f"{visitor.url}start/")
    assert steps.get().deadline == deadline is not None


def test_the_deadline_is_checked_on_every_request(visitor):
    step = reach(visitor, "search")
    sync(visitor, drafts=[{"item": "notes", "text": "half a <b>thought", "revision": 1}])
    visitor.run.steps.filter(pk=step.pk).update(deadline=timezone.now() - timedelta(seconds=1))

    visitor.open(f"{visitor.url}?q=clustering")
    assert visitor.url.endswith(f"/{step.position + 1}/")
    assert "half a &lt;b&gt;thought" in visitor.text
    assert not step.events.filter(kind="query").exists()


def test_saved_papers_follow_to_the_answers_and_can_be_exported(visitor):
    reach(visitor, "search")
    here = visitor.url
    paper = visitor.open(f"{here}?q=clustering").find("//*[@data-rank='1']/@data-paper")[0]
    visitor.submit(f"{here}save/", paper=paper, saved="1", next="?q=clustering")
    assert visitor.url == f"{here}?q=clustering"
    assert visitor.submit(f"{here}save/", paper=paper, saved="1", next="//example.org/").url == here
    assert b"TY  - " in visitor.client.get(f"{here}export/?format=ris").getvalue()

    assert visitor.answer().find("//details/@data-paper") == [paper]


def test_no_page_or_address_names_the_system(make_study):
    systems = template("thesis").as_data()["systems"]
    for system, name in zip(systems, ("ourfavourite", "dullbaseline"), strict=True):
        system["id"] = name
    visitor = Visitor().join(join_url(make_study(systems=systems)))

    seen = ""
    while visitor.run.is_under_way:
        seen += visitor.url + visitor.text + visitor.open(f"{visitor.url}?q=clustering").text
        visitor.submit() if "Start searching" in visitor.text else visitor.answer()
    assert "System 2" in seen
    for name in ("ourfavourite", "dullbaseline", "topics-classic", "keyword-newest"):
        assert name not in seen


def test_a_run_is_only_for_the_browser_that_holds_it(visitor, study):
    reach(visitor, "search")
    run, other = visitor.run, Visitor().join(join_url(study))
    paths = ["", "4/", "4/start/", "4/save/", "4/export/", "sync/", "withdraw/", "next/"]
    for client in (Client(), other.client):
        for path in paths:
            statuses = {m(f"/run/{run.pk}/{path}").status_code for m in (client.get, client.post)}
            assert statuses <= {404, 405}
    assert run.key not in visitor.url + visitor.text


@pytest.mark.parametrize(
    ("event", "status"),
    [
        ({"kind": "paste", "value": 12, "text": "answer-notes"}, 200),
        ({"kind": "paste", "text": "what was pasted"}, 400),
        ({"kind": "save", "paper": "x"}, 400),
        ({"kind": "view", "value": 10**30}, 400),
        ({"kind": "view", "paper": "x" * 2_000_000}, 413),
    ],
    ids=range(5),
)
def test_the_browser_can_report_only_its_own_kinds_of_event(visitor, event, status):
    assert sync(visitor, events=[{"number": 1, "time": 0} | event]).status_code == status
    assert Event.objects.exclude(stream="").count() == (status == 200)


def test_researchers_text_stays_text(make_study):
    text = "<script>x</script> [a](javascript:x) ![b](https://example.org/b.png)\n# Title"
    page = Visitor().open(join_url(make_study(consent={"text": text}, title="<i>T</i>")))
    assert not page.find("//body//*[self::script or self::img or self::i]")
    assert not page.find("//a[starts-with(@href, 'javascript')]")
    assert page.find("//h2/text()") == ["Title"]


def test_searching_and_logging_take_few_queries(visitor, django_assert_max_num_queries):
    position = reach(visitor, "search").position
    batch = {"position": position, "stream": "tab", "sent": 0}
    batch["events"] = [{"number": n, "kind": "scroll", "time": 0} for n in range(1, 21)]
    sync_url = f"/run/{visitor.run.pk}/sync/"

    with django_assert_max_num_queries(11):
        visitor.client.get(f"{visitor.url}?q=clustering", headers={"HX-Request": "true"})
    with django_assert_max_num_queries(11):
        visitor.client.post(sync_url, batch, "application/json")
