from pathlib import Path

from django.contrib.auth import views as accounts
from django.urls import URLPattern, URLResolver, include, path

from berrypick import error_pages, views

PARTS = [
    "jobs.urls",
    "search.collection_urls",
    "search.model_urls",
    "search.urls",
    "studies.participant.urls",
    "studies.researcher.urls",
    "studies.grading.urls",
    "analysis.report.urls",
    "analysis.planning_urls",
]
ROOT = Path(__file__).parent.parent

urlpatterns: list[URLPattern | URLResolver] = [
    path("", views.home, name="home"),
    path("health", views.health, name="health"),
    path("sign-in/", accounts.LoginView.as_view(), name="sign-in"),
    path("sign-out/", accounts.LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        accounts.PasswordChangeView.as_view(success_url="/"),
        name="change-password",
    ),
    *(
        path("", include(part))
        for part in PARTS
        if (ROOT / f"{part.replace('.', '/')}.py").exists()
    ),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
