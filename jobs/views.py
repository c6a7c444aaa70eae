"""People see and cancel their own jobs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from jobs import queue
from jobs.models import Job

LISTED = 50


def job_list(request: HttpRequest) -> HttpResponse:
    jobs = list(Job.objects.filter(owner_id=request.user.pk).order_by("-pk")[:LISTED])
    busy = any(not job.is_finished for job in jobs)
    return render(request, "jobs/list.html", {"jobs": jobs, "busy": busy})


def job_detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, owner_id=request.user.pk)
    if job.status == Job.Status.DONE and job.result_url:
        if request.headers.get("HX-Request"):
            return HttpResponseClientRedirect(job.result_url)
        return redirect(job.result_url)
    return render(request, "jobs/detail.html", {"job": job})


@require_POST
def cancel_job(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk, owner_id=request.user.pk)
    queue.cancel(job)
    return redirect(job)
