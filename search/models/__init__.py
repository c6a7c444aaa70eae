"""The search app's rows."""

from search.models.collection import Collection as Collection
from search.models.collection import IngestRecord as IngestRecord
from search.models.reading_list import ReadingListEntry as ReadingListEntry
from search.models.topic_model import IndexRecord as IndexRecord
from search.models.topic_model import TopicModel as TopicModel
