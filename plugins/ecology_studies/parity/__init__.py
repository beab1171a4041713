"""Lifetime learning when food and poison swap.

After Dara Curran and Colm O'Riordan, "Lifetime learning in multi-agent systems: Examining
Robustness in Changing Environments".
"""

from ecology_studies.parity.model import ParityModel
from ecology_studies.parity.settings import PRESETS, TREATMENTS, ParitySettings

__all__ = ["PRESETS", "TREATMENTS", "ParityModel", "ParitySettings"]
