"""One module for each tab of a study."""
