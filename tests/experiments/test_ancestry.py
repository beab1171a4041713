import numpy as np
import pandas as pd
import pytest
import tskit

import ecology

NUMBERS = tuple(map(str, range(100)))
LATE = {"tick": 150, "animals": "random", "count": 5}


def genotypes(trees):
    genes = [site.metadata["gene"] for site in trees.sites()]
    return pd.DataFrame(trees.genotype_matrix(alleles=NUMBERS).T, columns=genes, dtype=np.int64)


def test_the_export_has_the_genotypes_of_the_animal_table(small_model, quick_cli, tmp_path):
    model = small_model(then=[LATE, LATE | {"tick": 600}])
    model.run(600)
    folder = ecology.save_run(model, tmp_path / "run")
    quick_cli("ancestry", folder)
    trees, animals = tskit.load(folder / "ancestry.trees"), pd.read_csv(folder / "animals.csv")
    assert genotypes(trees).equals(animals[list(model.catalogue.genes)])
    assert [one.metadata["id"] for one in trees.individuals()] == animals["id"].tolist()
    ages = trees.nodes_time[trees.samples()] + (animals["mother"] > 0)
    assert ages.tolist() == animals["age"].tolist()


def test_each_allele_is_traced_to_the_parent_that_gave_it(small_model):
    paint = [{"item": "shrub", "density": 0.3, "regrows": True}]
    paint += [{"animals": "forager", "count": 90, "genes": {"colour": "R", "legs": "R"}}]
    model = small_model(paint=paint, enable=["ancestry"], heredity={"mutation": 0})
    ancestry = ecology.Ancestry(model)
    ancestry.run(500)
    trees = ancestry.tree_sequence()
    assert model.survey().animals["generation"].max() > 2
    assert set(trees.mutations_time) == {500}  # only the founders' own alleles
    assert trees.num_trees > 1


def test_memory_stays_bounded(small_model):
    model = small_model(enable=["ancestry"], heredity={"mutation": 0.2})
    ancestry, sizes = ecology.Ancestry(model), []
    ancestry.run(16_000, lambda _: sizes.append(len(ancestry.tables.nodes)))
    assert model.survey().population["births"].sum() > 1.5 * max(sizes)
    assert max(sizes[8000:]) < 1.3 * max(sizes[:8000])
    trees = ancestry.tree_sequence()
    assert genotypes(trees).equals(model.survey().animals[list(model.catalogue.genes)])


def test_a_world_with_no_animals_has_an_empty_ancestry(small_model):
    model = small_model(enable=["ancestry"], then=[{"tick": 5, "animals": "none"}])
    ancestry = ecology.Ancestry(model)
    ancestry.run(10)
    assert ancestry.tree_sequence().num_samples == 0


def test_misuse_is_explained(small_model):
    with pytest.raises(ecology.EcologyError, match="enable"):
        ecology.Ancestry(small_model())
    ancestry = ecology.Ancestry(small_model(enable=["ancestry"]))
    ancestry.model.run(5)
    with pytest.raises(ecology.EcologyError, match="births were missed"):
        ancestry.tree_sequence()
