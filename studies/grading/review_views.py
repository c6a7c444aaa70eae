"""An owner's pages: redacting answers and settling disagreements. They too are blind."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth import get_user_model
from django.core.exceptions import BadRequest
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from studies.access import OWNERS
from studies.grading import marking
from studies.grading.answers import Standing, standings, written_answers
from studies.grading.forms import RedactForm, SettleForm
from studies.grading.giveaways import giveaway_pattern
from studies.grading.pile import Card, texts_for_graders
from studies.grading.views import address, pile_for, show

PAGE_SIZE = 25


@dataclass(frozen=True)
class Entry:
    card: Card
    text: str
    standing: Standing
    marks: list[tuple[str, int]]


@never_cache
def answers(request: HttpRequest, slug: str) -> HttpResponse:
    """Every answer, with those most likely to need redacting first."""
    pile = pile_for(request, slug, OWNERS)
    pattern = giveaway_pattern(pile.study)
    originals = written_answers(pile.runs).values_list("pk", "text")
    suspects = {pk: match[0] for pk, text in originals if (match := pattern.search(text))}
    found = standings(pile.runs)

    def urgency(card: Card) -> tuple[bool, bool, bool]:
        standing = found.get(card.answer_id, Standing())
        return not standing.reported, not standing.redacted, card.answer_id not in suspects

    page, entries = _page(request, sorted(pile.cards, key=urgency), found)
    rows = [(entry, suspects.get(entry.card.answer_id)) for entry in entries]
    return show(request, "answers", pile, page=page, rows=rows)


@never_cache
def redact(request: HttpRequest, slug: str, key: str) -> HttpResponse:
    pile = pile_for(request, slug, OWNERS)
    card = pile.card(key)
    answer = written_answers(pile.runs).filter(pk=card.answer_id).first()
    if answer is None:
        raise Http404

    shown = texts_for_graders([card]).get(card.answer_id)
    form = RedactForm(request.POST or None, initial={"text": shown})
    restore = "restore" in request.POST
    if restore or form.is_valid():
        marking.redact(request.user, card.answer_id, "" if restore else form.cleaned_data["text"])
        messages.success(request, "Saved. Graders read this version from now on.")
        return redirect(address("grading-answers", pile))
    context = {"original": answer.text, "marked": answer.marks.count(), "form": form}
    return show(
        request, "redact", pile, prompt=card.prompt, is_redacted=shown != answer.text, **context
    )


@never_cache
def disagreements(request: HttpRequest, slug: str) -> HttpResponse:
    """Open ones first, and the widest of those first."""
    pile = pile_for(request, slug, OWNERS)
    if request.method == "POST":
        form = SettleForm(request.POST)
        if not form.is_valid():
            raise BadRequest("That is not a mark.")
        card, value = pile.card(request.POST.get("key", "")), form.cleaned_data["mark"]
        marking.settle(request.user, card.answer_id, value)
        messages.success(
            request, f"Settled at {value}." if value else "The disagreement is open again."
        )
        return redirect(request.get_full_path())

    found = {pk: s for pk, s in standings(pile.runs).items() if s.gap or s.settled is not None}
    cards = [card for card in pile.cards if card.answer_id in found]
    cards.sort(key=lambda c: (not found[c.answer_id].is_unsettled, -found[c.answer_id].gap))
    page, entries = _page(request, cards, found)
    return show(request, "disagreements", pile, page=page, entries=entries)


def _page(
    request: HttpRequest, cards: Sequence[Card], found: dict[int, Standing]
) -> tuple[Page, list[Entry]]:
    page = Paginator(cards, PAGE_SIZE).get_page(request.GET.get("page"))
    texts = texts_for_graders(page)
    graders = {grader for standing in found.values() for grader in standing.marks}
    names = dict(get_user_model().objects.filter(pk__in=graders).values_list("pk", "username"))

    entries = []
    for card in page:
        standing = found.get(card.answer_id, Standing())
        marks = [(names[grader], value) for grader, value in standing.marks.items()]
        entries.append(Entry(card, texts.get(card.answer_id, ""), standing, marks))
    return page, entries
