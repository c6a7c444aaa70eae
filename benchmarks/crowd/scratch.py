"""A throwaway installation with a corpus ingested and trained."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.crowd.site import Site
from tests.fixtures.installation import Installation


@contextmanager
def scratch_site(corpus: Path, places: int) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as home:
        installation = Installation(Path(home))
        installation("ingest", "papers", corpus)
        # How long a model was trained for does not change what it costs to serve.
        installation("train", "papers", "--sweeps", 50)
        yield Site(installation, "papers", places)
