"""The immutable index of a collection: its papers, whole vocabulary, postings and authors."""
