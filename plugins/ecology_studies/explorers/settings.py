"""The explorers study's settings, treatments and presets."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import model_validator

from ecology_studies.base import (
    CHANCE,
    Overrides,
    Preset,
    Settings,
    our_choice,
    published,
    repaired,
)

# In the order of the actions that they favour.
SPECIALISED = ("detectors", "evaluators", "movers", "communicators")
UNSPECIALISED = ("mixed", "generalists")
EVOLVED = ("conventional", "collective")


class ExplorersSettings(Settings):
    group: Literal[
        "detectors",
        "evaluators",
        "movers",
        "communicators",
        "mixed",
        "generalists",
        "conventional",
        "collective",
    ] = our_choice("collective", "A hand-made mix of agent types, or a way to evolve the group")
    level: int = published(10, "Structure level: the higher, the tighter the rocks", ge=1, le=10)
    size: int = published(200, "Width and height of the map", ge=8, le=1000)
    rocks: int = published(40_000, "Rocks on the map", ge=1, le=10_000_000)
    explorers: int = published(100, "Explorers in the group", ge=1, le=1000)
    battery: int = published(1000, "Energy in a full battery; an action costs 1", ge=1)
    mission_steps: int = our_choice(2500, "Steps in a mission", ge=1)
    rock_energy: int = our_choice(10, "Energy paid at the lander for each rock", ge=0)
    reserve: int = our_choice(10, "Spare energy with which the autopilot turns home", ge=2)
    reach: int = our_choice(3, "Cells that an explorer flies or evaluates across", ge=1)
    radio_range: int = our_choice(20, "Cells over which targets are shared", ge=0)
    most_targets: int = our_choice(49, "Length of an explorer's list of targets", ge=1)
    shared_targets: int = our_choice(5, "Newest targets that Communicate gives away", ge=0)
    remembers_empty: bool = repaired(
        True,
        "Whether an explorer refuses a target that it has itself found empty",
        was=False,
        reason="A few empty cells were passed round faster than they were dropped. They held "
        "generalists at the lander after their first return, where nothing could score.",
    )
    discovery: float = our_choice(0.3, "Chance that Evaluate discovers a rock", **CHANCE)
    turning: float = our_choice(0.1, "Chance that an aimless Move redraws its heading", **CHANCE)
    speciality: float = our_choice(0.7, "Chance that a specialist takes its own action", **CHANCE)
    majority: float = our_choice(0.7, "Share of a specialised group in its main type", **CHANCE)
    hidden: int = published(10, "Hidden neurons in a controller", ge=1)
    scenarios: int = published(100, "Training scenarios of conventional evolution", ge=1)
    scenario_steps: int = published(250, "Steps in a training scenario", ge=1)
    pool: int = published(100, "Neurons in each explorer's pool in collective evolution", ge=1)
    elite: float = our_choice(
        0.2, "Share of a pool that breeds (published for collective evolution)", gt=0, le=1
    )
    reward_interval: int = our_choice(50, "Steps between collective evolution's rewards", ge=1)
    mutation_rate: float = our_choice(0.1, "Chance that a gene mutates", **CHANCE)
    mutation_scale: float = repaired(
        0.03,
        "Scale of a Cauchy mutation",
        was=0.3,
        reason="The noise outran selection, and collective evolution was no better than none.",
        ge=0,
    )
    weight_limit: float = our_choice(10, "Size at which a mutated gene is clipped", gt=0)
    role_window: int = our_choice(500, "Latest freely chosen actions that tell a role", ge=1)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if round(self.elite * self.pool) < self.hidden:
            raise ValueError("the elite of a pool must hold at least `hidden` neurons")
        return self


def _treatments(groups: Iterable[str], levels: Iterable[int], prefix: str = "") -> Overrides:
    return {
        f"{prefix}{group}-{level}": {"group": group, "level": level}
        for level in levels
        for group in groups
    }


_HAND_MADE = SPECIALISED + UNSPECIALISED
_LEVELS, _QUICK_LEVELS = range(1, 11), (1, 10)
_QUICK = {
    "size": 40,
    "rocks": 1600,
    "explorers": 10,
    "battery": 100,
    "mission_steps": 200,
    "scenarios": 3,
    "scenario_steps": 50,
}

TREATMENTS = _treatments(_HAND_MADE + EVOLVED, _LEVELS)

PRESETS = {
    "quick": Preset(2, _QUICK, _treatments(_HAND_MADE + EVOLVED, _QUICK_LEVELS)),
    "full": Preset(20, {}, TREATMENTS),
}

PILOTS = {
    "quick": Preset(2, _QUICK, _treatments(_HAND_MADE, _QUICK_LEVELS, "pilot-")),
    "full": Preset(10, {}, _treatments(_HAND_MADE, _LEVELS, "pilot-")),
}
"""Missions that only pick each level's best hand-made groups. They need seeds of their own."""
