from django.urls import path

from analysis.planning import views

urlpatterns = [
    path("plan/", views.power, name="power"),
    path("plan/<uuid:token>/", views.power, name="power"),
    path("compare/", views.compare, name="compare"),
    path("compare/<uuid:token>/", views.compare, name="compare"),
]
