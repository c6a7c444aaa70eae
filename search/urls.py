from django.urls import path

from search import views

urlpatterns = [
    path("search/", views.home, name="search-home"),
    path("search/<int:pk>/<slug:kind>/", views.search, name="search"),
    path("search/<int:pk>/<slug:kind>/save/", views.save, name="search-save"),
    path("search/<int:pk>/<slug:kind>/export/", views.export, name="search-export"),
]
