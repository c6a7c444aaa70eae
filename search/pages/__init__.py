"""The pages of a search system: built from a state, logged as data, rendered as HTML."""
