import errno
import io
import json
import os
import re
import subprocess
import sys

import click
import pytest

from deckopt.cli.main import COMMANDS
from deckopt.cli.output import present
from deckopt.errors import InputError
from deckopt.results import Interrupted
from deckopt.study.settings import quoted_for_shell
from tests.report import samples


def test_a_bad_export_is_refused_before_the_job(tmp_path):
    with pytest.raises(InputError, match=r"out\.pdf"):
        present(lambda on_progress: pytest.fail("The job ran."), exports=[tmp_path / "out.pdf"])


def test_a_failed_export_costs_neither_the_result_nor_the_other_exports(tmp_path, capsys):
    def job(on_progress):
        (tmp_path / "gone").rmdir()
        return samples.result()

    (tmp_path / "gone").mkdir()
    with pytest.raises(InputError, match="gone"):
        present(job, exports=[tmp_path / "gone" / "a.csv", tmp_path / "b.csv"])
    assert "The first deck is best." in capsys.readouterr().out
    assert (tmp_path / "b.csv").read_text().startswith("rank,land,")


def test_control_c_gives_the_best_so_far_and_the_way_on(tmp_path, capsys):
    def job(on_progress):
        raise Interrupted(samples.result(finished=False))

    with pytest.raises(Interrupted):
        present(job, as_json=True, exports=[tmp_path / "out.md"])
    out, err = capsys.readouterr()
    assert json.loads(out)["finished"] is False
    assert "deckopt resume r1" in err
    assert "unfinished" in (tmp_path / "out.md").read_text(encoding="utf-8")


def test_a_reader_that_has_gone_is_no_error_and_the_export_is_written(tmp_path):
    script = """
import pathlib, sys
from deckopt.cli.output import deliver
from deckopt.document import Column, Document, Table
deliver(Document("T", [], {}, Table("", [Column("a")], [[1]])), exports=[pathlib.Path("a.csv")])
print(*{"pydantic", "numpy", "pandas", "matplotlib"} & set(sys.modules), end="", file=sys.stderr)
"""
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", script]
    done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "Wrote a.csv\n")  # Nor did it import much.
    assert (tmp_path / "a.csv").read_text() == "a\n1\n"


def test_a_closed_pipe_on_windows_is_quiet(tmp_path, monkeypatch):
    class Pipe(io.TextIOWrapper):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    with Pipe((tmp_path / "pipe").open("wb")) as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        present(lambda on_progress: samples.result(), exports=[tmp_path / "a.csv"])
    assert (tmp_path / "a.csv").exists()


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\decks\Café.toml", r"C:\decks\Café.toml"),
        ("Urza's deck.txt", '"Urza\'s deck.txt"'),
        ("R&D>=2", '"R&D>=2"'),
        ("19,10,11", '"19,10,11"'),
        ('objective.start="draw"', '"objective.start=""draw"""'),
        ("my decks\\", '"my decks\\\\"'),
        ("", '""'),
    ],
)
def test_words_are_quoted_for_windows(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert quoted_for_shell(word) == quoted


def test_new_prints_a_command_for_this_shell(cli, tmp_path):
    path = tmp_path / "my study.toml"
    assert f"deckopt run {quoted_for_shell(str(path))}\n" in cli("new", path).stderr


@pytest.mark.parametrize("stream", ["stdin", "stdout", "stderr"])
def test_a_closed_stream_gives_a_result_or_a_message(cli, toy_file, monkeypatch, stream):
    def closed(*words):
        with monkeypatch.context() as patch:
            patch.setattr(sys, stream, None)  # As Python starts after <&-, >&- or 2>&-.
            return cli(*words)

    table = toy_file.with_suffix(".csv")
    done = closed("run", toy_file, "--export", table)
    assert (done.returncode, table.exists()) == (0, True)
    assert "output is closed" in done.stderr if stream == "stdout" else "Café" in done.stdout
    assert closed().returncode == 0
    failed = closed("run", "-" if stream == "stdin" else "missing.toml")
    assert (failed.returncode, failed.stdout) == (2, "")


@pytest.mark.parametrize("value", ["nan", "inf", "-inf", "1e999"])
def test_no_option_takes_a_number_that_is_not_finite(value):
    options = [each for command in COMMANDS for each in command.params]
    numbers = [each for each in options if re.search("float|integer|count", each.type.name)]
    assert {"days", "time", "games"} <= {each.name for each in numbers}
    for option in numbers:
        with pytest.raises(click.BadParameter):
            option.type.convert(value, option, None)


def test_one_plot_is_exported_at_a_chosen_size(cli, toy_file, tmp_path):
    picture, table = tmp_path / "one.svg", tmp_path / "table.csv"
    exports = ("--export", picture, "--export", table)
    assert cli("run", toy_file, *exports, "--plot", "cards", "--size", "5x2.5").returncode == 0
    drawn = picture.read_text(encoding="utf-8")
    assert 'width="360pt" height="180pt"' in drawn
    assert ("Cards in" in drawn, "Exact scores" in drawn, table.exists()) == (True, False, True)
    for wrong in (("--plot", "1"), (*exports, "--size", "big")):
        refused = cli("run", toy_file, *wrong)
        assert (refused.returncode, refused.stdout) == (2, "")


@pytest.mark.parametrize("plot", ["0", "", "-1", "1,2", "1.5"])
def test_a_plot_that_no_result_has_is_refused_before_the_run(cli, toy_file, tmp_path, plot):
    refused = cli("run", toy_file, "--export", tmp_path / "a.png", "--plot", plot)
    assert (refused.returncode, refused.stdout) == (2, "")


def test_a_plot_that_this_result_lacks_loses_nothing(cli, toy_file, tmp_path):
    picture, table = tmp_path / "a.svg", tmp_path / "a.csv"
    done = cli("run", toy_file, "--export", picture, "--export", table, "--plot", "nonesuch")
    assert (done.returncode, "The best deck" in done.stdout, table.exists()) == (2, True, True)
    assert "1  Exact scores" in done.stderr
    run = re.search(r"deckopt report (\S+) --export", done.stderr)[1]
    assert cli("report", run, "--export", picture, "--plot", "1").returncode == 0
    assert picture.exists()
