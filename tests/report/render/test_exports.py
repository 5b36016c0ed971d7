import base64
import csv
import json
import math
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html import unescape
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from markdown_it import MarkdownIt
from matplotlib.image import imread

from deckopt.cli.main import COMMANDS
from deckopt.document import Bars, Column, Document, Intervals, Lines, Surface, Table, Tree
from deckopt.errors import InputError
from deckopt.report import outcomes
from deckopt.report.render import exports, picture, plots
from tests.report import samples

NAMES = [
    "=1+1",
    "+2 Mace",
    "@SUM(A1)",
    "<script>alert(1)</script>",
    "<r>&amp;</r>",
    "_a_ *b* `c` | [d](e) ~~f~~ \\",
    "$x^$ and $\\nothing$",
    "1. Lim-Dûl 稲妻",
    "# {{ 7*7 }} #",
    "---",
]
TABLE = Table("Cards", [Column("name"), Column("chance", ".1%")], [[n, 1 / 3] for n in NAMES])
ONES = [1.0] * len(NAMES)
AWKWARD = Document(
    NAMES[3],
    [*NAMES, TABLE, Tree("root", [Tree(n) for n in NAMES]), Bars(NAMES[6], NAMES, {"n": ONES})],
    {"names": NAMES},
    TABLE,
    "deckopt run '```<b>.toml'",
)


@pytest.fixture
def written(tmp_path):
    def write(document, extension):
        exports.write(document, tmp_path / f"out.{extension}")
        return tmp_path / f"out.{extension}"

    return write


def svg_texts(content):
    return [node.text for node in ElementTree.fromstring(content).iterfind(".//{*}text")]


def csv_texts(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    return [cell.removeprefix("'") for cell in cells if cell[0] not in "=+-@"]


def page_texts(page):
    return map(unescape, re.findall(r">([^<]*)<", page))


# The texts that a program which opens each format would show, and not obey.
READERS = {
    ".html": lambda path: page_texts(path.read_text("utf-8")),
    ".md": lambda path: page_texts(MarkdownIt().render(path.read_text("utf-8"))),
    ".svg": lambda path: svg_texts(path.read_bytes()),
    ".csv": csv_texts,
    ".xlsx": lambda path: [
        cell.value.strip()
        for cell in openpyxl.load_workbook(path)["Data"]["A"]
        if cell.data_type == "s"
    ],
    ".json": lambda path: json.loads(path.read_text())["names"],
}


@pytest.mark.parametrize("extension", exports.FORMATS)
def test_every_format_keeps_awkward_names_as_text(written, extension):
    path = written(AWKWARD, extension[1:])
    if extension == ".png":  # It has no text to read back, and draws what the SVG does.
        assert imread(path).std() > 0
    else:
        assert set(NAMES) <= set(READERS[extension](path))


def test_the_help_and_the_manual_list_every_format_and_command(cli):
    page = (Path(__file__).parents[3] / "docs/players/exports.md").read_text(encoding="utf-8")
    exporting = [each.name for each in COMMANDS if "exports" in [p.name for p in each.params]]
    assert [name for name in [*exports.FORMATS, *exporting] if f"`{name}`" not in page] == []
    assert [name for name in exports.FORMATS if name not in cli("run", "--help").stdout] == []


def test_csv_is_unrounded_and_holds_no_formula(written):
    with written(AWKWARD, "CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"].removeprefix("'") for row in rows] == NAMES
    assert not any(row["name"][0] in "=+-@" for row in rows)
    assert float(rows[0]["chance"]) == 1 / 3


def test_json_has_no_nan_and_takes_numpy_numbers(written):
    data = {"a": [math.nan, {"b": -math.inf}], "c": np.int64(3), "d": np.array([np.nan, 1])}
    text = written(replace(AWKWARD, data=data), "json").read_text()
    assert json.loads(text) == {"a": [None, {"b": None}], "c": 3, "d": [None, 1]}


def test_excel_has_text_as_text_and_numbers_as_numbers(written):
    book = openpyxl.load_workbook(written(AWKWARD, "xlsx"))
    names, chances = book["Data"].iter_cols(min_row=2)
    assert [(cell.value.strip(), cell.data_type) for cell in names] == [(n, "s") for n in NAMES]
    assert (chances[0].value, chances[0].number_format) == (pytest.approx(1 / 3), "0.0%")
    report = [cell for row in book["Report"] for cell in row]
    assert AWKWARD.command in [cell.value for cell in report]
    assert all(cell.data_type != "f" for cell in report)


def test_markdown_renders_back_to_the_same_text(written):
    text = written(AWKWARD, "md").read_text(encoding="utf-8")
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    leaves = [(tag, unescape(text)) for tag, text in re.findall(r"<(\w+)[^>]*>([^<]*)</\1>", page)]
    for name in NAMES:
        assert {("p", name), ("td", name), ("li", name)} <= set(leaves)
    assert {("h1", AWKWARD.title), ("code", AWKWARD.command + "\n")} <= set(leaves)


def test_a_picture_without_charts_shows_the_table(written):
    document = replace(AWKWARD, blocks=[TABLE])
    assert any(
        re.fullmatch(r"=1\+1 +33.3%", t) for t in svg_texts(written(document, "svg").read_bytes())
    )
    assert 0.005 < (imread(written(document, "png"))[..., 0] < 0.5).mean() < 0.2


def test_charts_with_nothing_much_in_them_still_draw(written):
    charts = [
        Bars("no bars", [], {}),
        Intervals("unknown", ["a"], [math.nan], [-math.inf], [math.inf]),
        Lines("zero", "x", "y", {"_a": [(1, 0.0)], "b": []}, logarithmic=True),
        Lines("named", "x", "y", {"a": [("play", 1.0), ("draw", 2.0)]}),
        Surface("flat", "x", "y", [(x, y, 0.0) for x in range(9) for y in range(9)]),
        Surface("a line", "x", "y", [(x, x, x) for x in range(4)], higher_is_better=False),
    ]
    texts = svg_texts(written(replace(AWKWARD, blocks=charts), "svg").read_bytes())
    assert {chart.title for chart in charts} | {"_a", "play", "0, 0: 0"} <= set(texts)


def test_contours_mark_both_peaks():
    scores = {(x, y): score for x, y, score in samples.two_peaks().points}
    assert plots.peaks(scores, higher_is_better=True) == [(19, 10), (30, 2)]


@pytest.mark.skipif(not (shutil.which("chromium") or os.environ.get("CI")), reason="no Chromium")
def test_the_html_report_in_a_browser(written, tmp_path):
    report = outcomes.document(
        samples.result(samples.point(samples.LOTUS, surface=samples.two_peaks()))
    )
    path = written(replace(report, blocks=[*report.blocks, *AWKWARD.blocks]), "html")
    # The report allows no script, so a page around it does the looking.
    (tmp_path / "frame.html").write_text(
        """<iframe src="out.html" width="900" onload="const page = this.contentDocument;
        document.body.textContent = JSON.stringify({text: page.body.innerText,
            scripts: page.scripts.length, spill: page.body.scrollWidth > 900,
            images: [...page.images].map(image => image.naturalWidth)})"></iframe>"""
    )
    flags = ["headless", "no-first-run", "allow-file-access-from-files", "dump-dom"]
    unwanted = ["gpu", "quic", "background-networking", "component-update", "sync"]
    flags += [f"disable-{feature}" for feature in unwanted]
    flags += ["host-resolver-rules=MAP * ~NOTFOUND", f"user-data-dir={tmp_path / 'profile'}"]
    flags += ["no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *(f"--{flag}" for flag in flags), (tmp_path / "frame.html").as_uri()]
    dump = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    seen = json.loads(unescape(re.search("<body>(.*)</body>", dump, re.DOTALL)[1]))
    for text in ["Which deck?", "6.39408000", "deckopt run study.toml --seed 0", *NAMES]:
        assert text in seen["text"]
    assert (seen["scripts"], seen["spill"], len(seen["images"])) == (0, False, 4)
    assert min(seen["images"]) > 500
    sources = re.findall(r'(?:src|href)="([^"]*)"', path.read_text(encoding="utf-8"))
    assert all(source.startswith("data:") for source in sources)
    assert "30, 2: 0.9" in svg_texts(base64.b64decode(sources[2].partition(",")[2]))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out.pdf", "one of .html"),
        ("out", "one of .html"),
        ("missing/out.csv", "folder does not exist"),
        ("folder.csv", "Name a file"),
        ("x" * 300 + ".csv", "too long"),
        ("a\0.csv", "null"),
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_a_bad_path_is_refused(tmp_path, name, message):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(InputError, match=message):
        exports.check(tmp_path / name)


def test_a_good_path_is_left_untouched(tmp_path):
    exports.check(tmp_path / "deck.txt", extra=[".txt"])
    assert not list(tmp_path.iterdir())


def test_a_place_that_cannot_be_written_is_refused(tmp_path, monkeypatch):
    def refuse(**_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(exports.tempfile, "TemporaryFile", refuse)  # Root may write anywhere.
    with pytest.raises(InputError, match="Permission denied"):
        exports.check(tmp_path / "out.csv")


def test_excel_without_its_extra_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(exports, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="excel extra"):
        exports.check(tmp_path / "out.xlsx")


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def half(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(InputError, match="No space left"):
        exports.write(AWKWARD, tmp_path / "out.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_command_can_bring_its_own_format(written):
    document = replace(AWKWARD, files={".txt": "4 Lim-Dûl\n"})
    assert written(document, "txt").read_text(encoding="utf-8") == "4 Lim-Dûl\n"


def drawn(chart, size=None):
    document = Document("", [chart], {}, Table("", [], []))
    return picture.as_figure(document, exports.Framing(1, size))


def test_a_small_plot_has_all_its_words_inside_it():
    figure = samples.result(samples.point(margin=0.01)).plot("gaps", size=(4, 3))
    (panel,) = figure.subfigs
    assert panel.get_supxlabel().startswith("Counts: ")
    for text in (*panel.texts, panel.axes[0].xaxis.label):
        box = text.get_window_extent()
        assert 0 <= box.x0 < box.x1 <= figure.bbox.width


def test_a_size_without_room_for_the_plots_is_refused():
    with pytest.raises(InputError, match="name one plot"):
        samples.result(samples.point(margin=0.01)).plot(size=(4, 2))


def test_every_line_has_a_look_of_its_own_and_a_place_in_the_key():
    series = {f"deck {n}": [(1, n), (2, n)] for n in range(18)}
    (axes,) = drawn(Lines("", "x", "y", series)).axes
    assert len({(line.get_color(), line.get_linestyle()) for line in axes.lines}) == 18
    assert len(axes.get_legend().get_texts()) == 18


@pytest.mark.parametrize("width", [4, 8])
def test_a_histogram_has_round_ticks_that_do_not_touch(width):
    (axes,) = drawn(Bars("", [*map(str, range(33, 230))], {"a": [1] * 197}), (width, 3)).axes
    ticks = axes.get_xticklabels()
    assert len(ticks) > 3
    assert all(int(tick.get_text()) % 10 == 0 for tick in ticks)
    assert all(a.get_window_extent().x1 < b.get_window_extent().x0 for a, b in pairwise(ticks))


def test_the_colours_of_a_contour_map_are_named():
    assert drawn(samples.two_peaks()).axes[1].get_ylabel() == "Scores"
