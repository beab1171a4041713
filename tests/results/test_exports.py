"""Other programs must be able to read what Ecology writes."""

import csv
import io
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest
from Bio import Phylo
from PIL import Image

import ecology
from ecology.results.exports import write_table

GRAPHML, SVG = "{http://graphml.graphdrawing.org/xmlns}", "{http://www.w3.org/2000/svg}"


def eventful(planted):
    model = planted({0: 100, 50: 40, 60: 20, 70: 15}).wait().mutate(0, 10, 40).wait(4)
    return model.mutate(10, 20, 15).mutate(60, 51).kill(70).add(90, 5).wait(4)


HISTORIES = {
    "no animal": lambda planted: planted({}),
    "one animal, no time": lambda planted: planted({0: 1}),
    "all dead": lambda planted: planted({0: 5}).wait().kill(0).wait(),
    "one split": lambda planted: planted({0: 50}).mutate(0, 9, 20).wait(4),
    "eventful": eventful,
}


@pytest.fixture(params=HISTORIES)
def graph(request, planted):
    return HISTORIES[request.param](planted).lineage


def exported(graph, path):
    ecology.export_lineage(graph, path)
    return path


def test_biopython_reads_newick_and_each_depth_is_a_date(graph, tmp_path):
    tree = Phylo.read(exported(graph, tmp_path / "tree.nwk"), "newick")
    clades = list(tree.find_clades())
    assert all(clade.branch_length >= 0 and clade.confidence is None for clade in clades)
    depths = {clade.name: depth for clade, depth in tree.depths().items() if clade.name != "root"}
    assert depths == {
        f"species_{number}" if node["fate"] == "split" else str(number): node["ended"]
        for number, node in graph.nodes.items()
    }


def test_graphml_is_sound_xml_and_holds_the_whole_graph(graph, tmp_path):
    path = exported(graph, tmp_path / "lineage.graphml")
    root = ElementTree.parse(path).getroot()
    keys = [key.get("id") for key in root.iter(f"{GRAPHML}key")]
    assert len(keys) == len(set(keys))
    assert {data.get("key") for data in root.iter(f"{GRAPHML}data")} == set(keys)
    assert [node.get("id") for node in root.iter(f"{GRAPHML}node")] == list(map(str, graph))
    for read in (nx.read_graphml(path, node_type=int), ecology.read_lineage(tmp_path)):
        assert read.is_directed()
        assert (read.nodes, read.adj) == (graph.nodes, graph.adj)
        assert ecology.tree_text(read) == ecology.tree_text(graph)


def test_svg_is_xml_that_names_every_tip(graph, tmp_path):
    root = ElementTree.parse(exported(graph, tmp_path / "tree.svg")).getroot()
    named = {text.text.split(":")[0] for text in root.iter(f"{SVG}text") if ":" in text.text}
    assert named == {node["name"] for node in graph.nodes.values() if node["fate"] != "split"}


def test_png_and_pdf_whatever_the_case_of_the_ending(planted, tmp_path):
    graph = eventful(planted).lineage
    with Image.open(exported(graph, tmp_path / "tree.PNG")) as image:
        colours = {"#{:02x}{:02x}{:02x}".format(*rgb) for _, rgb in image.getcolors(10**6)}
    assert colours >= {ecology.species_colour(number) for number in graph}
    assert exported(graph, tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")


def test_a_very_deep_lineage(tmp_path):
    graph = nx.DiGraph(tick=1200)
    graph.add_node(1, name="species 1", born=0, ended=1, fate="split", count=0)
    for tick in range(1, 1200):
        for number in (2 * tick, 2 * tick + 1):
            fate = "split" if number % 2 and tick < 1199 else "extinct"
            graph.add_node(number, name="", born=tick, ended=tick + 1, fate=fate, count=0)
            graph.add_edge(2 * tick - 1, number, kind="split", tick=tick)
    assert ecology.newick(graph).count("(") == 1199
    assert len(ecology.tree_text(graph).splitlines()) == len(graph)
    assert ElementTree.parse(exported(graph, tmp_path / "deep.svg")).getroot().tag == f"{SVG}svg"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("tree.sgv", r"(?s)unknown ending.*\.svg"),
        ("no/a.svg", "cannot write"),
        ("no/a.nwk", "cannot write"),
    ],
)
def test_a_bad_path_is_explained(planted, tmp_path, name, message):
    with pytest.raises(ecology.RunFolderError, match=message):
        ecology.export_lineage(planted({0: 1}).lineage, tmp_path / name)
    assert list(tmp_path.iterdir()) == []


def test_a_spreadsheet_finds_no_formula(tmp_path):
    table = pd.DataFrame({"=head": ["=1+1", "@a", 'b,"c"\nd', "é"], "number": [-1, 0, 1, 2]})
    write_table(table, tmp_path / "table.csv")
    rows = list(csv.reader(io.StringIO((tmp_path / "table.csv").read_text(encoding="utf-8"))))
    assert [row[0] for row in rows] == ["'=head", "'=1+1", "'@a", 'b,"c"\nd', "é"]
    assert rows[1][1] == "-1"
