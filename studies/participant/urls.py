from django.urls import path

from studies.participant import joining, leaving, stepping, syncing

urlpatterns = [
    path("join/<slug:slug>/", joining.join, {"mode": "live"}, name="study-join"),
    path("join/<slug:slug>/pilot/", joining.join, {"mode": "pilot"}, name="study-join-pilot"),
    path("run/<int:run_id>/", stepping.current, name="run"),
    path("run/<int:run_id>/<int:position>/", stepping.step_page, name="run-step"),
    path("run/<int:run_id>/<int:position>/start/", stepping.start, name="run-start"),
    path("run/<int:run_id>/<int:position>/save/", stepping.save_paper, name="run-save"),
    path("run/<int:run_id>/<int:position>/export/", stepping.export_papers, name="run-export"),
    path("run/<int:run_id>/sync/", syncing.sync, name="run-sync"),
    path("run/<int:run_id>/withdraw/", leaving.withdraw_now, name="run-withdraw"),
    path("run/<int:run_id>/next/", leaving.next_participant, name="run-next-participant"),
    path("withdraw/", leaving.withdraw_by_code, name="withdraw"),
]
