import io
from concurrent.futures import ThreadPoolExecutor

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image, ImageColor

import ecology


def colour_at(picture, model, x, y):
    image = Image.open(io.BytesIO(picture.render("png"))).convert("RGB")
    across, up = (x + 0.5) / model.state.width, (y + 0.5) / model.state.height
    return image.getpixel((int(across * image.width), int((1 - up) * image.height)))


@pytest.mark.parametrize(("width", "height"), [(7, 3), (3, 7), (60, 2)])
def test_the_map_has_x_to_the_east_and_y_to_the_north(small_model, width, height):
    paint = [
        {"terrain": "water", "area": [width - 1, 0, width, 1]},
        {"animals": "forager", "count": 1, "area": [1, height - 1, 2, height]},
    ]
    model = small_model(width, height, paint=paint)
    picture, terrains = ecology.map_picture(model), model.catalogue.terrains
    for place, colour in {
        (width - 1, 0): terrains["water"].colour,
        (width - 1, height - 1): terrains["grass"].colour,
        (1, 0): terrains["grass"].colour,
        (1, height - 1): ecology.species_colour(1),
    }.items():
        expected = pytest.approx(ImageColor.getrgb(colour), abs=1)
        assert colour_at(picture, model, *place) == expected


def test_a_layer_can_shade_the_map(planted):
    hills = ecology.Process("hills", layers=[ecology.Field("altitude", 0.0, shades=True)])
    paint = [{"layer": "altitude", "value": 50.0 * x, "area": [x, 0, x + 1, 3]} for x in (1, 2)]
    model = planted({}, sides=(3, 3), parts=[hills], paint=paint)
    picture = ecology.map_picture(model)
    low, middle, high = (sum(colour_at(picture, model, x, 1)) for x in range(3))
    assert low > middle > high


def test_the_population_lines_are_the_counts(planted):
    model = planted({0: 50, 50: 12}).wait().mutate(0, 9, 20).wait(2).kill(50).wait()
    lines = ecology.population_picture(model).axes[0].collections[0]
    pairs = zip(lines.get_colors(), lines.get_segments(), strict=True)
    drawn = {to_hex(colour): line.tolist() for colour, line in pairs}
    assert drawn[ecology.species_colour(1)] == [[0, 50], [10, 50]]
    assert drawn[ecology.species_colour(2)] == [[0, 12], [10, 12], [20, 12], [30, 12], [40, 0]]
    assert drawn[ecology.species_colour(4)] == [[20, 20], [30, 20], [40, 20]]


def test_gene_means_fork_at_a_split_and_the_changing_gene_comes_first(planted):
    model = planted({0: 50}).wait().mutate(0, 9, 20).wait(3)
    axes = ecology.gene_means_picture(model).axes[0]
    assert axes.get_title("left") == "a"
    assert axes.collections[0].get_segments()[2].tolist() == [[10, 0], [20, 9], [30, 9], [40, 9]]


def test_only_strokes_that_have_happened_are_marked(small_model):
    strokes = [
        {"tick": 2, "name": "flood", "terrain": "water", "area": [0, 0, 1, 1]},
        {"tick": 2, "item": "none"},
        {"tick": 3, "item": "rock", "skip": True},
        {"tick": 9, "item": "rock"},
    ]
    model = small_model(then=strokes)
    model.run(5)
    assert ecology.stroke_marks(model) == {2: "flood, items cleared"}


def test_threads_and_the_users_settings_change_no_picture(planted):
    graph = planted({0: 50}).mutate(0, 9, 20).wait(3).lineage

    def draw(_):
        return ecology.lineage_picture(graph, {10: "$a_b$"}).render("svg")

    alone = draw(0)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(draw, range(4))) == {alone}
        assert matplotlib.rcParams["font.size"] == 30
    assert b">$a_b$<" in alone


def test_a_picture_is_saved_as_its_ending_says(planted, tmp_path):
    picture = ecology.alleles_picture(planted({0: 5}))
    picture.save(tmp_path / "alleles.png")
    assert np.asarray(Image.open(tmp_path / "alleles.png")).std() > 0
    with pytest.raises(ecology.RunFolderError, match=r"unknown ending"):
        picture.save(tmp_path / "alleles.doc")
