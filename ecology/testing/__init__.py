"""Helpers for testing plugins."""

from ecology.testing.checking import check_plugin
from ecology.testing.tiny_world import LEGEND, Sighting, TinyWorld

__all__ = ["LEGEND", "Sighting", "TinyWorld", "check_plugin"]
