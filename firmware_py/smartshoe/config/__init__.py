"""The configuration: one TOML file, checked whole before anything starts."""

from smartshoe.config.example import render
from smartshoe.config.loading import default_path, load_config, with_options
from smartshoe.config.model import Config

__all__ = ["Config", "default_path", "load_config", "render", "with_options"]
