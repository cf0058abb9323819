"""Renders training pictures, trains the networks and exports them. See docs/model.md."""
