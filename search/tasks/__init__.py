"""The search app's jobs."""

from search.tasks import collections as collections
from search.tasks import topic_models as topic_models
