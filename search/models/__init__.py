"""The search app's rows."""

from search.models.collection import Collection as Collection
from search.models.collection import IngestRecord as IngestRecord
