from django.urls import path

from search.collections import adding_views, views

urlpatterns = [
    path("collections/", views.collection_list, name="collection-list"),
    path("collections/upload/", adding_views.upload, name="collection-upload"),
    path("collections/upload/<uuid:token>/", adding_views.preview, name="upload-preview"),
    path("collections/harvest/", adding_views.harvest, name="collection-harvest"),
    path("collections/<int:pk>/", views.detail, name="collection-detail"),
    path("collections/<int:pk>/papers.jsonl", views.download, name="collection-download"),
    path("collections/<int:pk>/delete/", views.delete, name="collection-delete"),
    path(
        "collections/<int:pk>/ingests/<int:ingest_id>/", views.ingest_detail, name="ingest-detail"
    ),
]
