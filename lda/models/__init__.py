"""One module a model: its estimator, and the Markov chain that fits it."""
