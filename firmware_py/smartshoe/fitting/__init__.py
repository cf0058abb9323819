"""Fitting the reader to a shoe and proving it there: what `calibrate`, `learn-deck`, `evaluate` and `bench` share."""
