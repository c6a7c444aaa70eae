"""Collections of papers: their storage, ingest, harvest and pages."""
