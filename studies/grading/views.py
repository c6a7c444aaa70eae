"""A grader's pages. They are given cards and texts, and never a run, a step or an answer."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from studies.access import GRADERS, role_of, study_for
from studies.grading import marking
from studies.grading.answers import GRADES, written_answers
from studies.grading.forms import MarkForm
from studies.grading.pile import Card, Pile, texts_for_graders
from studies.grading.summary import summarise_grading
from studies.models import Mark, Review, Role, Run

MODES = (Run.Mode.LIVE, Run.Mode.PILOT, Run.Mode.SIMULATED)


def pile_for(request: HttpRequest, slug: str, roles: tuple[Role, ...]) -> Pile:
    study = study_for(request.user, slug, roles)
    mode = request.GET.get("mode", Run.Mode.LIVE)
    if mode not in MODES:
        raise Http404
    return Pile(study, mode, request.user.pk or 0)


def address(route: str, pile: Pile, *arguments: str, **query: str) -> str:
    return reverse(route, args=[pile.study.slug, *arguments], query={"mode": pile.mode, **query})


def show(request: HttpRequest, name: str, pile: Pile, **context: Any) -> HttpResponse:
    context |= {"study": pile.study, "mode": pile.mode, "grades": GRADES}
    return render(request, f"studies/grading/{name}.html", context)


@never_cache
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    pile = pile_for(request, slug, GRADERS)
    runs = pile.study.runs
    modes = [mode for mode in MODES if written_answers(runs.filter(mode=mode)).exists()]
    if "mode" not in request.GET and modes and pile.mode not in modes:
        return redirect(reverse("grading", args=[slug], query={"mode": modes[0]}))

    own = _own_marks(pile)
    is_owner = role_of(request.user, pile.study) == Role.OWNER
    return show(
        request,
        "overview",
        pile,
        modes=modes,
        total=len(pile.cards),
        done=len(own),
        first=next(iter(pile.cards), None),
        upcoming=_next_unmarked(pile, own, after=-1),
        summary=summarise_grading(pile.runs) if is_owner else None,
    )


@never_cache
def mark(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    pile = pile_for(request, slug, GRADERS)
    position = pile.position(key)
    card = pile.cards[position]
    if request.method == "POST":
        return _save(request, pile, position)

    own = _own_marks(pile)
    last = next((other for other in pile.cards if other.key == request.GET.get("last")), None)
    return show(
        request,
        "mark",
        pile,
        prompt=card.prompt,
        text=texts_for_graders([card]).get(card.answer_id, ""),
        own_mark=own.get(card.answer_id),
        is_reported=Review.objects.filter(answer=card.answer_id, reported=True).exists(),
        is_new_question=last is not None and last.prompt != card.prompt,
        last=last,
        last_mark=last and own.get(last.answer_id),
        number=position + 1,
        total=len(pile.cards),
        done=len(own),
        previous=pile.cards[position - 1] if position else None,
        following=next(iter(pile.cards[position + 1 :]), None),
    )


def _save(request: HttpRequest, pile: Pile, position: int) -> HttpResponse:
    card = pile.cards[position]
    if "giveaway" in request.POST:
        marking.report_giveaway(request.user, card.answer_id)
        return redirect(address("grading-mark", pile, card.key))

    form = MarkForm(request.POST)
    if not form.is_valid():
        raise BadRequest(f"A mark is a whole number from {GRADES[0]} to {GRADES[-1]}.")
    marking.give_mark(request.user, card.answer_id, form.cleaned_data["mark"])
    if upcoming := _next_unmarked(pile, _own_marks(pile), after=position):
        return redirect(address("grading-mark", pile, upcoming.key, last=card.key))
    messages.success(request, f"Mark {form.cleaned_data['mark']} is saved.")
    return redirect(address("grading", pile))


def _own_marks(pile: Pile) -> dict[int, int]:
    marks = Mark.objects.filter(grader=pile.grader_id, answer__in=written_answers(pile.runs))
    return dict(marks.values_list("answer", "value"))


def _next_unmarked(pile: Pile, own: dict[int, int], after: int) -> Card | None:
    onwards = pile.cards[after + 1 :] + pile.cards[: after + 1]
    return next((card for card in onwards if card.answer_id not in own), None)
