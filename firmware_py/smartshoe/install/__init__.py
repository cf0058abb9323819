"""Bringing a table up: what `doctor` and `setup` do."""
