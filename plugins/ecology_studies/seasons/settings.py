"""The seasons study's settings, treatments and presets."""

from typing import Literal, Self

from pydantic import model_validator

from ecology_studies.base import CHANCE, Preset, Settings, our_choice, published


class SeasonsSettings(Settings):
    task: Literal["full", "reduced", "explore"] = published(
        "reduced", "Survive winter with full or reduced sensors, or explore for sparse plants"
    )
    net: Literal["fixed", "teaching", "noise"] = published(
        "teaching", "What changes the action weights in life: nothing, a teaching net, or noise"
    )
    size: int = our_choice(20, "Width and height of the torus", ge=5, le=50)
    season_length: int = our_choice(100, "Steps in a summer, and in a winter", ge=1)
    lifespan: int = our_choice(600, "Most steps in a life", ge=1)
    most_energy: int = our_choice(60, "Energy at birth, and its limit; a step costs 1", ge=1)
    plant_energy: int = our_choice(20, "Energy in a plant", ge=0)
    first_plants: int = our_choice(36, "Plants at the start of a life", ge=0)
    sprouting: float = our_choice(0.002, "Chance that an empty cell sprouts in summer", **CHANCE)
    summer_withering: float = our_choice(0.02, "Chance that a plant withers in summer", **CHANCE)
    winter_withering: float = our_choice(0.2, "Chance that a plant withers in winter", **CHANCE)
    learning_rate: float = our_choice(0.15, "Step size of the delta rule", ge=0)
    weight_noise: float = our_choice(0.02, "Deviation of a noise net's change a step", ge=0)
    mutation_rate: float = our_choice(0.2, "Chance that a gene mutates", **CHANCE)
    mutation_scale: float = our_choice(0.5, "Deviation of a mutation", ge=0)
    population: int = our_choice(100, "Animats in a generation", ge=1)
    parents: int = our_choice(20, "Best animats, which share the next generation", ge=1)
    generations: int = our_choice(100, "Generations in a run", ge=1)
    scoring_lives: int = our_choice(50, "Fresh lives in which the champion is scored", ge=1)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.parents > self.population:
            raise ValueError("parents must not exceed population")
        if self.first_plants > self.size**2:
            raise ValueError("first_plants must not exceed the number of cells")
        return self


SPARSE_PLANTS = {"first_plants": 10, "sprouting": 0.0005}

TREATMENTS = {
    f"{task}-{net}": {"task": task, "net": net, **(SPARSE_PLANTS if task == "explore" else {})}
    for task in ("full", "reduced", "explore")
    for net in ("fixed", "teaching", "noise")
    if net != "noise" or task == "explore"
}

PRESETS = {
    "quick": Preset(
        2,
        {"population": 20, "parents": 4, "generations": 5, "lifespan": 250, "scoring_lives": 5},
        TREATMENTS,
    ),
    "full": Preset(20, {}, TREATMENTS),
}
