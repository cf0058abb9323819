"""Frames in, readings out. Knows cards, but not baccarat."""
