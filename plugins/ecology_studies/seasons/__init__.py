"""Nets that teach themselves in a seasonal world.

After Edward Robinson, "The Neuroevolution of Teaching Architectures in an Artificial Life Model".
"""

from ecology_studies.seasons.model import SeasonsModel
from ecology_studies.seasons.settings import PRESETS, TREATMENTS, SeasonsSettings

__all__ = ["PRESETS", "TREATMENTS", "SeasonsModel", "SeasonsSettings"]
