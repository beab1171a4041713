"""Specialisation in a group of aerial explorers.

After A. E. Eiben, G. S. Nitschke and M. C. Schut, "Collective Specialization for Evolutionary
Design of Agent Controllers".
"""

from ecology_studies.explorers.model import ExplorersModel
from ecology_studies.explorers.settings import PILOTS, PRESETS, TREATMENTS, ExplorersSettings

__all__ = ["PILOTS", "PRESETS", "TREATMENTS", "ExplorersModel", "ExplorersSettings"]
