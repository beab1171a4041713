"""One replicate of the explorers study.

A step is the stretch of a mission between two rewards. Conventional evolution first takes a step
for each training scenario.
"""

import math
from typing import Any

import numpy as np

from ecology_neuro import Array, random_weights
from ecology_studies.base import StudyModel
from ecology_studies.explorers.evolution import best_of, breed_shared_pool
from ecology_studies.explorers.flight import genome_length
from ecology_studies.explorers.mission import Mission
from ecology_studies.explorers.settings import SPECIALISED, ExplorersSettings
from ecology_studies.explorers.world import ACTIONS, PARKED

ROLES = (*SPECIALISED, "generalists")
CEILING = 0.95
MOST_FRAMES = 250


class ExplorersModel(StudyModel):
    settings_type = ExplorersSettings

    def __init__(self, settings: ExplorersSettings, rng: int | None = None) -> None:
        self.training_steps = settings.scenarios if settings.group == "conventional" else 0
        stretches = math.ceil(settings.mission_steps / settings.reward_interval)
        super().__init__(self.training_steps + stretches, rng)
        self.settings, controllers = settings, None
        if self.training_steps:
            shape = (settings.explorers, settings.hidden, genome_length(settings.hidden))
            controllers = random_weights(self.rng, *shape)
        self.mission = self._launch(controllers)

    def _launch(self, controllers: Array | None) -> Mission:
        return Mission(self.settings, int(self.rng.integers(2**63)), controllers)

    def advance(self, step: int) -> dict[str, Any]:
        settings, trained = self.settings, self.mission.controllers
        stretch = max(step - self.training_steps, 0)
        if trained is not None and step > 1 and stretch == 0:
            pool = breed_shared_pool(settings, self.stream, trained, self.mission.found)
            self.mission = self._launch(self.rng.permutation(pool).reshape(trained.shape))
        elif trained is not None and stretch == 1:
            best = best_of(settings, self.stream, self.mission.found)
            self.mission = self._launch(trained[np.resize(best, settings.explorers)])
        mission_step = min(stretch * settings.reward_interval, settings.mission_steps)
        self.mission.fly_until(mission_step or settings.scenario_steps)
        explorers = self.mission.world.explorers
        return {
            "mission_step": mission_step,  # 0 in training
            "rocks_found": self.mission.found.sum(),
            "battery": explorers["battery"].sum() / len(explorers),
            "parked": np.count_nonzero(explorers["mode"] == PARKED) / len(explorers),
            **dict(zip(ROLES, self._role_shares(), strict=True)),
        }

    def _role_shares(self) -> Array:
        return np.bincount(self.mission.roles, minlength=len(ROLES)) / self.settings.explorers

    def results(self) -> dict[str, float]:
        """Give the score and the roles. `commonest_role` is a place in `ROLES`."""
        score, shares = self.mission.found.sum(), self._role_shares()
        results = {
            "score": score,
            "at_ceiling": score > CEILING * self.settings.rocks,
            "specialised": shares[:ACTIONS].max() > 0.5,
            "commonest_role": shares[:ACTIONS].argmax() if shares[:ACTIONS].any() else np.nan,
            **dict(zip(ROLES, shares, strict=True)),
        }
        return {name: float(value) for name, value in results.items()}

    def replay(self) -> dict[str, Array]:
        """Fly the present mission or scenario again. Each array has a row for each frame."""
        flown = self.mission
        mission = Mission(self.settings, flown.seed, flown.controllers)
        explorers, frames = mission.world.explorers, []
        for step in np.linspace(0, flown.step, min(flown.step, MOST_FRAMES) + 1).astype(int):
            mission.fly_until(int(step))
            frame = {
                name: explorers[name].copy() for name in ("x", "y", "battery", "mode", "found")
            }
            rocks = mission.world.rocks.clip(max=255).astype(np.uint8)  # [x, y]
            frames.append(frame | {"step": step, "role": mission.roles, "rocks": rocks})
        return {name: np.stack([frame[name] for frame in frames]) for name in frames[0]}
