"""The standard analyses, on populations whose groups are known."""

import numpy as np
import pytest

import ecology


def sizes(model):
    return sorted(model.survey().animals["species"].value_counts(), reverse=True)


@pytest.mark.parametrize("analysis", ["interbreeding", "components"])
def test_a_rare_species_is_found_beyond_the_sample(planted, analysis):
    founders = {0: 9000, 10: 12, 20: 9000, 30: 1}
    model = planted(founders, sides=(150, 150), species={"analysis": analysis})
    assert sizes(model) == [9000, 9000, 12, 1]


@pytest.mark.parametrize("analysis", ["interbreeding", "components", "kmeans"])
def test_fifty_species(planted, analysis):
    founders = {(10 * (n % 10) + d, 10 * (n // 10)): 10 for n in range(50) for d in (0, 1)}
    model = planted(founders, species={"analysis": analysis}, kmeans={"k": 50})
    assert sizes(model) == [20] * 50
    assert np.array_equal(model.survey().interbreeding, np.eye(50))


@pytest.mark.parametrize("bridges", [1, 4, 6, 20])
def test_the_cut_is_at_five_percent_of_pairs(planted, bridges):
    model = planted({0: 100 - bridges, 1: bridges, 3: 30, 4: 0})
    assert sizes(model) == ([100, 30] if bridges < 5 else [130])


def test_a_sampled_outlier_does_not_carry_off_the_tail_of_a_species(planted):
    """The sample holds an outlier. The tail is a closer match to it than to the rest."""
    founders = {(0, 2): 4000, (2, 2): 4000, (4, 2): 25, (6, 2): 21}
    model = planted(founders, sides=(100, 100))
    shares = model.survey().interbreeding.to_numpy()
    assert (shares[~np.eye(len(shares), dtype=bool)] < 0.05).all()


@pytest.mark.parametrize("count", [1, 2, 3, 6])
def test_kmeans_chooses_k(planted, count):
    cloud = [(a, b) for a in range(4) for b in range(4)]
    founders = {(15 * n + a, b): 2 + n for n in range(count) for a, b in cloud}
    model = planted(founders, species={"analysis": "kmeans"})
    assert sizes(model) == [16 * (2 + n) for n in reversed(range(count))]


@pytest.mark.parametrize("analysis", ["interbreeding", "components", "kmeans"])
@pytest.mark.parametrize("count", [0, 1, 2])
def test_next_to_no_animals(planted, analysis, count):
    model = planted({0: count}, species={"analysis": analysis}, kmeans={"k": 3}).wait(2)
    assert sizes(model) == [count][:count]


@pytest.mark.parametrize("analysis", ["interbreeding", "components", "kmeans"])
def test_neutral_genes_make_no_species(planted, analysis):
    neutral = {"a": {"neutral": True}, "b": {"neutral": True}}
    assert sizes(planted({0: 30, 9: 30}, species={"analysis": analysis}, genes=neutral)) == [60]


def test_the_mating_shares_are_those_counted_by_hand(planted):
    shares = planted({0: 96, 1: 4, 3: 25, 5: 25}).survey().interbreeding
    assert shares.to_numpy() == pytest.approx(np.array([[1, 0.02], [0.02, 1]]))


def test_a_faulty_analysis_is_named(planted):
    short = ecology.Analysis("short", lambda population: [0])
    with pytest.raises(ecology.PluginError, match=r'analysis "short":\s+it must return one'):
        planted({0: 5}, parts=[short], species={"analysis": "short"})


def test_counting_never_changes_the_run(small_model):
    hashes = set()
    for every, analysis in [(20, "interbreeding"), (7, "kmeans"), (1000, "components"), (1, None)]:
        others = {"analyses": [] if analysis else ["kmeans"]}
        species = {"every": every, "analysis": analysis, "min_size": 2, "confirm": 1}
        paint = [{"item": "shrub", "density": 0.3}, {"animals": "random", "count": 80}]
        model = small_model(species=species, paint=paint, options=others)
        model.run(45, lambda model: not model.lineage)
        assert model.tick == 45
        assert model.population > 0
        hashes.add(model.state_hash())
    assert len(hashes) == 1
