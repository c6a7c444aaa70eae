"""What researchers do with a study in the browser: build it, run it and watch it."""
