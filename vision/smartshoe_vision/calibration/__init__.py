"""Measuring a rig and learning a deck, and reading still pictures with both."""
