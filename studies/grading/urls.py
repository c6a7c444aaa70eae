from django.urls import path

from studies.grading import review_views, views

ROOT = "studies/<slug:slug>/grading/"

urlpatterns = [
    path(ROOT, views.overview, name="grading"),
    path(f"{ROOT}mark/<slug:key>/", views.mark, name="grading-mark"),
    path(f"{ROOT}answers/", review_views.answers, name="grading-answers"),
    path(f"{ROOT}answers/<slug:key>/", review_views.redact, name="grading-redact"),
    path(f"{ROOT}disagreements/", review_views.disagreements, name="grading-disagreements"),
]
