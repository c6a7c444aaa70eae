"""The list of studies, and starting, copying and deleting one."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, F, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from jobs.access import researcher_required
from jobs.errors import UserError
from search.models import Collection
from studies import erasure, lifecycle
from studies.access import OWNERS, studies_of, study_for
from studies.definition import yaml_file
from studies.definition.base import DefinitionError
from studies.definition.templates import TEMPLATES, template_text
from studies.models import AuditEntry, Membership, Role, Run
from studies.researcher import drafts
from studies.researcher.builder.sheet import sentence
from studies.researcher.views.feedback import reporting

DELETIONS_LISTED = 20


class NameForm(forms.Form):
    slug = forms.CharField(
        label="Short name",
        max_length=40,
        help_text="Letters, digits and hyphens. It is part of the link that participants get, "
        "and cannot be changed.",
    )


class TemplateForm(NameForm):
    template = forms.ChoiceField(
        choices=list(TEMPLATES.items()), initial="example", widget=forms.RadioSelect
    )
    collection = forms.ModelChoiceField(
        Collection.objects.all(),
        to_field_name="name",
        empty_label=None,
        help_text="The papers that people will search.",
    )
    field_order = ["template", "collection", "slug"]


class FileForm(forms.Form):
    file = forms.FileField(label="A study's YAML file")


def study_list(request: HttpRequest) -> HttpResponse:
    counted = Q(
        runs__mode=Run.Mode.LIVE,
        runs__status=Run.Status.COMPLETED,
        runs__holds_place=True,
        runs__cohort=F("live_version__cohort"),
    )
    studies = studies_of(request.user).select_related("live_version").order_by("-created_at")
    roles = dict(Membership.objects.filter(user=request.user.pk).values_list("study", "role"))
    rows = [
        (study, Role(roles.get(study.pk, Role.OWNER)))
        for study in studies.annotate(completed=Count("runs", filter=counted))
    ]
    deletions = AuditEntry.objects.filter(action="study.delete", actor=request.user.get_username())
    context = {"rows": rows, "deletions": deletions[:DELETIONS_LISTED]}
    return render(request, "studies/researcher/list.html", context)


@researcher_required
def new_study(request: HttpRequest) -> HttpResponse:
    is_upload = "upload" in request.POST
    template_form = TemplateForm(None if is_upload else request.POST or None)
    file_form = FileForm(request.POST, request.FILES) if is_upload else FileForm()
    form = file_form if is_upload else template_form
    if form.is_valid():
        try:
            text = _yaml_from(form.cleaned_data)
            definition = yaml_file.parse(text, complete=False)
            study = lifecycle.create_study(definition, request.user, yaml=text)
        except DefinitionError as error:
            for problem in error.problems:
                message = str(problem) if is_upload else problem.message
                form.add_error("file" if is_upload else "slug", sentence(message))
        else:
            return redirect("study-detail", study.slug)

    context = {
        "template_form": template_form,
        "file_form": file_form,
        "has_papers": Collection.objects.exists(),
    }
    return render(request, "studies/researcher/new.html", context)


def _yaml_from(given: dict) -> str:
    if "file" in given:
        return yaml_file.decode(given["file"].read(yaml_file.MAX_BYTES + 1))
    return template_text(given["template"], collection=given["collection"].name, slug=given["slug"])


def copy_study(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    if not request.user.is_staff:
        raise PermissionDenied("Only researchers can create studies.")

    form = NameForm(request.POST or None, initial={"slug": f"{study.slug[:35]}-copy"})
    if form.is_valid():
        try:
            copy = drafts.copy_study(study, request.user, form.cleaned_data["slug"])
        except DefinitionError as error:
            form.add_error("slug", sentence(error.problems[0].message))
        else:
            messages.success(request, f"This is a copy of “{study.slug}”.")
            return redirect("study-detail", copy.slug)
    return render(request, "studies/researcher/copy.html", {"study": study, "form": form})


def delete_study(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    if request.method == "POST":
        with reporting(request):
            if request.POST.get("slug", "").strip() != study.slug:
                raise UserError(f"Nothing was deleted. Type “{study.slug}” to confirm.")
            erasure.delete_study(study, request.user)
            messages.success(request, f"“{slug}” has been deleted.")
            return redirect("study-list")

    real = study.runs.filter(mode__in=[Run.Mode.LIVE, Run.Mode.PILOT])
    context = {"study": study, "run_count": real.count()}
    return render(request, "studies/researcher/delete.html", context)


_ACTIONS = {
    "pause": (lifecycle.pause_study, "Paused. People who have started can go on."),
    "resume": (lifecycle.resume_study, "The study admits people again."),
    "close": (lifecycle.close_study, "Closed. People who hold a place can still finish."),
    "stop-pilot": (lifecycle.stop_pilot, "The pilot has ended, and its link no longer works."),
    "delete-simulated": (erasure.delete_simulated_runs, "The simulated runs have been deleted."),
}


@require_POST
def change_state(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_for(request.user, slug, OWNERS)
    if chosen := _ACTIONS.get(request.POST.get("action", "")):
        act, success = chosen
        with reporting(request, success):
            act(study, request.user)
    return redirect("study-detail", slug)
