"""Fitting the reader to a shoe, and proving it there: calibrating, learning, scoring and timing."""
