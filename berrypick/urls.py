from django.contrib.auth import views as accounts
from django.urls import include, path

from berrypick import error_pages, views

urlpatterns = [
    path("", views.home, name="home"),
    path("health", views.health, name="health"),
    path("demo/report/", views.demo_report, name="demo-report"),
    path("sign-in/", accounts.LoginView.as_view(), name="sign-in"),
    path("sign-out/", accounts.LogoutView.as_view(), name="sign-out"),
    path(
        "password/",
        accounts.PasswordChangeView.as_view(success_url="/"),
        name="change-password",
    ),
    path("", include("jobs.urls")),
    path("", include("search.collections.urls")),
    path("", include("search.topic_models.urls")),
    path("", include("search.urls")),
    path("", include("studies.participant.urls")),
    path("", include("studies.researcher.urls")),
    path("", include("studies.grading.urls")),
    path("", include("analysis.report.urls")),
    path("", include("analysis.planning.urls")),
]

handler400 = error_pages.bad_request
handler403 = error_pages.forbidden
handler404 = error_pages.not_found
handler500 = error_pages.server_error
