from django.urls import URLPattern, URLResolver, include, path, re_path

from studies.researcher.views import (
    building,
    design,
    ethics,
    overview,
    payments,
    recruitment,
    replay,
    runs,
    studies,
    team,
    versions,
)

_RUN = [
    path("", runs.run_detail, name="run-detail"),
    path("replay/", replay.replay, name="run-replay"),
    path("exclude/", runs.exclude, name="run-exclude"),
    path("time/", runs.grant_time, name="run-grant-time"),
    path("erase/", runs.erase, name="run-erase"),
]

# No study or questionnaire can be called "_new".
_STUDY: list[URLPattern | URLResolver] = [
    path("", overview.overview, name="study-detail"),
    path("state/", studies.change_state, name="study-state"),
    path("copy/", studies.copy_study, name="study-copy"),
    path("delete/", studies.delete_study, name="study-delete"),
    path("audit/", overview.audit_trail, name="study-audit"),
    path("build/", building.build, name="study-build"),
    path("build/<slug:topic>/", building.build, name="study-build"),
    path("build/questionnaires/_new/", building.questionnaire, name="study-questionnaire-new"),
    path("build/questionnaires/<slug:name>/", building.questionnaire, name="study-questionnaire"),
    path(
        "build/questionnaires/<slug:name>/remove/",
        building.remove_questionnaire,
        name="study-questionnaire-remove",
    ),
    path("versions/", versions.version_list, name="study-versions"),
    path("versions/release/", versions.release, name="study-release"),
    path("versions/draft.yaml", versions.download, name="study-yaml"),
    path("versions/<int:number>.yaml", versions.download, name="study-yaml"),
    path("versions/draft/ethics/", ethics.ethics_pack, name="study-ethics"),
    path("versions/<int:number>/ethics/", ethics.ethics_pack, name="study-ethics"),
    path("design/", design.design, name="study-design"),
    path("design/preview/", design.preview, name="study-preview"),
    path("recruit/", recruitment.recruitment, name="study-recruitment"),
    path("recruit/links.csv", recruitment.download_links, name="study-links-csv"),
    path("participants/", runs.run_list, name="study-runs"),
    re_path(r"^participants/(?P<label>[A-Z][0-9]{3,9})/", include(_RUN)),
    path("payments/", payments.payments, name="study-payments"),
    path("payments/list.csv", payments.download, name="study-payments-csv"),
    path("payments/purge/", payments.purge, name="study-purge"),
    path("team/", team.members, name="study-team"),
    path("team/members/<int:pk>/", team.change_member, name="study-member"),
    path("team/invitations/<int:pk>/", team.revoke_invitation, name="study-invitation-revoke"),
]

urlpatterns = [
    path("studies/", studies.study_list, name="study-list"),
    path("studies/_new/", studies.new_study, name="study-new"),
    path("studies/<slug:slug>/", include(_STUDY)),
    path("invitation/<slug:key>/", team.invitation, name="team-invitation"),
]
