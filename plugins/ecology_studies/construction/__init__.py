"""Evolving teams that gather and build.

After D. W. F. van Krevelen, "Specialization with NeuroEvolution in a Collective Behavior Task",
GECCO 2008.
"""

from ecology_studies.construction.model import ConstructionModel
from ecology_studies.construction.settings import PRESETS, TREATMENTS, ConstructionSettings

__all__ = ["PRESETS", "TREATMENTS", "ConstructionModel", "ConstructionSettings"]
