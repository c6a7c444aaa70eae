"""The pages on which researchers train, judge and choose models."""
