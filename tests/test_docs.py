"""Runs what the README and the manual show."""

import re
import shutil

import click
import nbclient
import nbformat
import pytest

from deckopt.cli.main import group
from tests import manual
from tests.manual import PAGES, ROOT, blocks


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def check(page, shown, output):
    assert manual.agrees(shown, output), (
        f"{output}\nIf that is right, run: python -m tests.manual {page.relative_to(ROOT)}"
    )


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pages_with("console")
def test_the_commands_print_what_is_shown(page, cli, tmp_path, monkeypatch):
    manual.prepare(page, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", manual.COLUMNS)
    for arguments, shown in manual.commands(page):
        done = cli(*arguments)
        assert done.returncode == 0, f"{arguments}\n{done.stderr}"
        check(page, shown, done.stdout)


@pages_with("pycon")
def test_the_python_prints_what_is_shown(page, folder):
    for _, shown, output in manual.run_python(page):
        check(page, shown, output)


@pages_with("sh")
def test_commands_without_output_have_options_that_exist(page):
    for arguments in manual.untried_commands(page):
        command, context = group, None
        while isinstance(command, click.Group) and arguments:
            context = click.Context(command, context)
            command = command.get_command(context, arguments.pop(0))
        command.make_context(command.name, arguments, context)


@pytest.mark.parametrize(
    ("shown", "is_right"),
    [
        ("a 1\n…\nd in 2 s\n", True),
        ("…\nc\n…\n", True),
        ("a 2\n…\n", False),
        ("a 1\nb\n", False),
        ("", False),
    ],
)
def test_only_gaps_and_times_may_differ(shown, is_right):
    output = "a 1\nb\nc\nd in 0.4 s\n"
    assert manual.agrees(shown, output) == is_right
    assert manual.agrees(manual.refreshed(shown, output), output)


def test_a_column_of_seconds_may_differ():
    output = "Regret  Seconds\n0.25  1.50\n\nGap 0.5\n"
    assert manual.agrees(output.replace("1.50", "0.07"), output)
    assert not manual.agrees(output.replace("0.25", "0.26"), output)
    assert not manual.agrees(output.replace("0.5\n", "0.6\n"), output)


def test_the_notebook_runs_and_shows_its_results(folder, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # Not the user's own kernels and settings.
        monkeypatch.setenv(name, str(folder))
    notebook = nbformat.read(folder / "examples" / "notebook.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=folder / "examples")
    shown = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.output_type for output in shown] == ["execute_result"] * 8
    assert sum("image/png" in output.data for output in shown) == 2
    assert sum("text/html" in output.data for output in shown) == 4


def test_the_study_page_shows_a_study_that_runs(cli, folder):
    (folder / "shown.toml").write_text(blocks(ROOT / "docs/writers/studies.md", "toml")[1])
    assert cli("run", "shown.toml").returncode == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = (
            re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M) if anchor else []
        )
        slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
        assert not anchor or anchor in slugs, f"{file}#{anchor}"
