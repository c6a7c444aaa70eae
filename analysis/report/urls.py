from django.urls import path

from analysis.exports import views as exports
from analysis.report import views

urlpatterns = [
    path("studies/<slug:slug>/report/", views.report, name="report"),
    path("studies/<slug:slug>/report/look/", views.look, name="report-look"),
    path("studies/<slug:slug>/report/report.html", views.report_file, name="report-file"),
    path("studies/<slug:slug>/report/exports/", exports.exports, name="exports"),
    path("studies/<slug:slug>/report/exports/file", exports.download, name="export-file"),
]
