"""Four published studies of learning and evolution."""

from ecology import Study, hookimpl
from ecology_studies.construction import ConstructionModel, ConstructionSettings
from ecology_studies.explorers import ExplorersModel, ExplorersSettings
from ecology_studies.parity import ParityModel, ParitySettings
from ecology_studies.seasons import SeasonsModel, SeasonsSettings


@hookimpl
def ecology_studies() -> list[Study]:
    return [
        Study("parity", ParityModel, ParitySettings, step="generation"),
        Study("seasons", SeasonsModel, SeasonsSettings, step="generation"),
        Study("explorers", ExplorersModel, ExplorersSettings),
        Study("construction", ConstructionModel, ConstructionSettings, step="generation"),
    ]
