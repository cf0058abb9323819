"""Bringing a table into service: setup, doctor, calibrate, learn-deck, evaluate and bench."""
