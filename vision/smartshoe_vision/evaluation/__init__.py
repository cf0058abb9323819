"""Scoring and timing the reader."""
