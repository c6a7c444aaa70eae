"""Where a page sends its events, drafts and saves, and learns the server's time."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from pydantic import ValidationError

from studies.log.batches import MAX_BATCH_BYTES, Batch, receive
from studies.log.limits import TooFastError
from studies.models import Run
from studies.participant.frame import clock_state
from studies.participant.identity import run_view
from studies.runs.flow import step_at


# No other site can send JSON here with the run's cookie, and a token would go stale in a queue.
@csrf_exempt
@run_view("GET", "POST")
def sync(request: HttpRequest, run: Run) -> HttpResponse:
    if request.method == "POST" and (refusal := _store(request, run)):
        return refusal
    return JsonResponse(clock_state(run, step_at(run)))


def _store(request: HttpRequest, run: Run) -> HttpResponse | None:
    if request.content_type != "application/json":
        return JsonResponse({"error": "Send application/json."}, status=415)
    if len(request.body) > MAX_BATCH_BYTES:
        return JsonResponse({"error": f"Send at most {MAX_BATCH_BYTES} bytes."}, status=413)

    try:
        receive(run, Batch.model_validate_json(request.body), timezone.now())
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        return JsonResponse({"error": f"{field}: {first['msg']}"}, status=400)
    except TooFastError as error:
        return JsonResponse({"error": str(error)}, status=429, headers={"Retry-After": "10"})
    return None
