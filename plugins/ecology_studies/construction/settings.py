"""The construction study's settings, treatments and presets."""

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

METHODS = ("mono", "poly", "team", "cone")
MODES = ("reactive", "adaptive", "lamarckian")


class ConstructionSettings(Settings):
    method: Literal["mono", "poly", "team", "cone", "random", "teacher"] = published(
        "cone", "Mono-, Poly- or Team-ESP, or CONE; or no nets: act at random or as taught"
    )
    mode: Literal["reactive", "adaptive", "lamarckian"] = published(
        "lamarckian", "No learning, learning that is forgotten, or learning that is inherited"
    )
    generations: int = published(240, "Generations in a run", ge=1)
    robots: int = our_choice(6, "Robots in a team", ge=1, le=50)
    objects_per_type: int = our_choice(4, "Objects of each of the three types", ge=1, le=20)
    obstacles: int = our_choice(12, "Obstacles, from level 2 on", ge=0, le=50)
    trials: int = our_choice(100, "Trials in a generation", ge=1)
    trial_steps: int = our_choice(400, "Steps in a trial", ge=1)
    sight: float = our_choice(25, "Distance at which things are seen", ge=5)
    hearing: float = our_choice(30, "Distance at which callers are heard", gt=0)
    turning: float = our_choice(0.1, "Chance that Explore redraws its heading", **CHANCE)
    hidden: int = our_choice(8, "Hidden neurons in a net at first", ge=1)
    fewest_hidden: int = our_choice(4, "Fewest hidden neurons in a net", ge=1)
    most_hidden: int = our_choice(12, "Most hidden neurons in a net", ge=1)
    learning_rate: float = our_choice(0.1, "Step size of backpropagation", ge=0)
    pool: int = our_choice(20, "Neurons in the pool of a hidden position", ge=2)
    parents: int = our_choice(5, "Best neurons of a pool, which breed", ge=2)
    offspring: int = our_choice(10, "Worst neurons of a pool, which are replaced", ge=0)
    transfers: int = our_choice(5, "CONE offspring with a parent from another robot", ge=0)
    kinship: float = our_choice(0.5, "Difference below which CONE crosses two pools", ge=0)
    mutation_rate: float = our_choice(0.1, "Chance that a gene mutates", **CHANCE)
    mutation_scale: float = repaired(
        0.1,
        "Scale of a Cauchy mutation",
        was=0.3,
        reason="The noise outran selection. Weights grew fivefold, and evolved learners did no "
        "better than unevolved ones.",
        ge=0,
    )
    burst_scale: float = repaired(
        0.03,
        "Scale of the Cauchy noise of a burst",
        was=0.3,
        reason="The noise was larger than the weights, so each burst undid the best team, and "
        "evolved learners did worse than unevolved ones.",
        ge=0,
    )
    weight_limit: float = our_choice(10, "Size at which a mutated gene is clipped", gt=0)
    patience: int = our_choice(10, "Generations with no new best reward before a burst", ge=1)
    lesion_trials: int = our_choice(5, "Trials that test a net without one neuron", ge=1)
    lesion_share: float = our_choice(0.9, "Share of the reward that a lesion must keep", ge=0)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not self.fewest_hidden <= self.hidden <= self.most_hidden:
            raise ValueError("hidden must lie between fewest_hidden and most_hidden")
        if self.parents + self.offspring > self.pool:
            raise ValueError("parents and offspring together must not exceed pool")
        if self.transfers > self.offspring:
            raise ValueError("transfers must not exceed offspring")
        if self.trials % self.pool:
            raise ValueError("trials must be a multiple of pool, so that all neurons play alike")
        return self


TREATMENTS: dict[str, Overrides] = {
    f"{method}-{mode}": {"method": method, "mode": mode} for mode in MODES for method in METHODS
} | {"random": {"method": "random", "mode": "reactive"}}

_QUICK = {
    "robots": 3,
    "objects_per_type": 1,
    "hidden": 4,
    "pool": 8,
    "parents": 2,
    "offspring": 4,
    "transfers": 2,
    "trials": 8,
    "trial_steps": 60,
    "generations": 3,
}

PRESETS = {"quick": Preset(2, _QUICK, TREATMENTS), "full": Preset(10, {}, TREATMENTS)}
