"""Renders training pictures, trains the networks and exports them. See docs/develop/training-the-model.md."""
