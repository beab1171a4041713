"""The parity study's settings, treatments and presets."""

from typing import Literal

from ecology_studies.base import CHANCE, Preset, Settings, our_choice, published, repaired


class ParitySettings(Settings):
    change: Literal["gradual", "sudden"] = published("gradual", "How food and poison swap")
    learning: bool = published(True, "Whether agents learn before their test")
    population: int = published(200, "Agents in a generation", ge=1)
    generations: int = published(300, "Generations in a run", ge=1)
    flip_interval: int = published(19, "Generations between the flips of gradual change", ge=2)
    reversal: int = published(150, "Generation at which sudden change flips every label", ge=2)
    crossover_rate: float = published(0.6, "Chance that a pair of parents is crossed", **CHANCE)
    mutation_rate: float = published(0.02, "Genes redrawn, on average, per child or gene", **CHANCE)
    mutation_per: Literal["child", "gene"] = repaired(
        "child",
        "What the mutation rate counts against: each child, or each of its genes",
        was="gene",
        reason="Five genes of every child were redrawn. Selection could not keep up, and "
        "non-learners stayed at chance.",
    )
    genome_length: int = our_choice(256, "Bytes in a genome", ge=2)
    most_hidden: int = our_choice(12, "Most hidden units in a net", ge=1)
    epochs: int = our_choice(10, "Passes over the 16 patterns in a life's training", ge=0)
    learning_rate: float = our_choice(0.5, "Step size of backpropagation", ge=0)
    fitness_power: float = our_choice(
        2, "Fitness is accuracy to this power, chosen to fit the published fall", gt=0
    )


TREATMENTS = {
    f"{change}-{name}": {"change": change, "learning": learning}
    for change in ("gradual", "sudden")
    for name, learning in (("fixed", False), ("learning", True))
}

PRESETS = {
    "quick": Preset(
        2,
        {"population": 30, "generations": 40, "flip_interval": 3, "reversal": 20, "epochs": 3},
        TREATMENTS,
    ),
    "full": Preset(20, {}, TREATMENTS),
}
