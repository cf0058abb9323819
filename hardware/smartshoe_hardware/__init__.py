"""Cameras, pins and displays, and their virtual twins. Knows neither cards nor baccarat."""
