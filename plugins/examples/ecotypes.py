"""An analysis. It sorts animals as a museum would, by build, whether or not they can mate."""

import numpy as np

from ecology import Analysis, Population, hookimpl


def by_build(population: Population) -> np.ndarray:
    return population.column("size") >= 3


@hookimpl
def ecology_analyses() -> list[Analysis]:
    return [Analysis("ecotypes", by_build)]
