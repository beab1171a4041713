"""Helpers for testing plugins."""

from ecology.testing.tiny_world import LEGEND, Sighting, TinyWorld

__all__ = ["LEGEND", "Sighting", "TinyWorld"]
