"""`smartshoe setup`: from a fresh Pi to a working table."""
