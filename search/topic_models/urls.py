from django.urls import path

from search.topic_models.views import comparing, models, topics, training

urlpatterns = [
    path("collections/<int:pk>/train/", training.train, name="model-train"),
    path("collections/<int:pk>/index/", training.build_index, name="index-build"),
    path("collections/<int:pk>/models/", comparing.compare, name="model-list"),
    path("collections/<int:pk>/models/plot.svg", comparing.plot, name="model-list-plot"),
    path("collections/<int:pk>/models/jobs/", comparing.training_jobs, name="model-jobs"),
    path("collections/models/<int:pk>/", topics.topic_list, name="model-detail"),
    path(
        "collections/models/<int:pk>/topics/<int:number>/", topics.topic_detail, name="topic-detail"
    ),
    path(
        "collections/models/<int:pk>/topics/<int:number>/edit/",
        topics.edit_topic,
        name="topic-edit",
    ),
    path("collections/models/<int:pk>/paper/", topics.paper, name="model-paper"),
    path("collections/models/<int:pk>/quality/", models.quality, name="model-quality"),
    path("collections/models/<int:pk>/downloads/", models.download_list, name="model-downloads"),
    path(
        "collections/models/<int:pk>/downloads/<str:name>", models.download, name="model-download"
    ),
    path("collections/models/<int:pk>/use/", models.use, name="model-use"),
    path("collections/models/<int:pk>/delete/", models.delete, name="model-delete"),
]
