"""What becomes of the weights that an animal learns in its life."""

from ecology_neuro.arrays import Vector

NO_LEARNING, BALDWINIAN, LAMARCKIAN = range(3)


def bequeath(inheritance: int, born: Vector, learned: Vector, legacy: Vector, share: float) -> None:
    """Add one life's share to the genome that will breed.

    `legacy` starts as a copy of `born`. Under Lamarckian inheritance it ends as the mean of the
    learned copies, if their shares sum to 1. Otherwise it stays as it is.
    """
    if inheritance == LAMARCKIAN:
        for gene in range(len(born)):
            legacy[gene] += share * (learned[gene] - born[gene])
