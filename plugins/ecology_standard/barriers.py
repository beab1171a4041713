"""Mating barriers. Neutral genes, sex among them, never count."""

from ecology import Animal, Barrier, Setting, World


def close_in_every_gene(a: Animal, b: Animal, world: World) -> bool:
    for gene in range(len(a.genome)):
        gap = abs(a.genome[gene] - b.genome[gene])
        if gap > world.per_gene.threshold and not world.genes[gene].neutral:
            return False
    return True


def close_in_sum(a: Animal, b: Animal, world: World) -> bool:
    gap = 0
    for gene in range(len(a.genome)):
        if not world.genes[gene].neutral:
            gap += a.genome[gene] - b.genome[gene]
    return abs(gap) <= world.sum.threshold


BARRIERS = [
    Barrier(
        "per-gene",
        close_in_every_gene,
        help="Bars a pair that differs too much in any one gene.",
        settings=[
            Setting(
                "threshold",
                2,
                "The most that a gene may differ.",
                unit="alleles",
                low=0,
                published="2",
            )
        ],
    ),
    Barrier(
        "sum",
        close_in_sum,
        optional=True,
        help="Bars a pair whose alleles add up to very different sums.",
        settings=[
            Setting("threshold", 2, "The most that the sums may differ.", unit="alleles", low=0)
        ],
    ),
]
