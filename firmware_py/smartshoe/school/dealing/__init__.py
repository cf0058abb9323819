"""Dealing with real cards: a pure machine over the table's inputs, in which the trainee decides first."""
