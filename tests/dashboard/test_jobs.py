"""The app's forms against the commands and the functions that they stand for."""

import asyncio
import inspect
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import deckopt
from deckopt.api import browsing
from deckopt.cli.main import COMMANDS
from deckopt.dashboard import layout
from deckopt.dashboard.jobs import JOBS, FieldError, Job, Subject
from deckopt.dashboard.processes import Call, Processes
from deckopt.document import Column, Table

BY_NAME = {command.name: command for command in COMMANDS}


def job(verb, name="my list.txt"):
    kind = next(kind for kind, jobs in JOBS.items() if verb in jobs)
    return Job(Subject(browsing.Entry(kind, "", name, name)), BY_NAME[verb])


@pytest.mark.parametrize("verb", [verb for jobs in JOBS.values() for verb in jobs])
def test_a_full_form_makes_the_call_that_its_command_makes(verb, cli, monkeypatch):
    class CalledError(Exception):
        pass

    def record(*arguments, **keywords):
        (given := signature.bind(*arguments, **keywords)).apply_defaults()
        calls.append(given.arguments | {"on_progress": None})
        raise CalledError

    name, calls, filled = layout.FUNCTIONS.get(verb, verb), [], job(verb)
    signature = inspect.signature(getattr(deckopt, name))
    record.__signature__ = signature
    monkeypatch.setattr(deckopt, name, record, raising=False)
    for field in filled.fields:
        filled[field.key] = field.choices[0] if field.choices else "3"
    if any(field.key == "settings" for field in filled.fields):
        filled["settings"], filled["deck.cards.St. B's"] = "a.b=1; c.d=two words", "[0, 2]"
    if verb == "resume":  # The command first looks the run up.
        monkeypatch.setattr("deckopt.runner.store.find_run", lambda _: Unfinished)
    with pytest.raises(CalledError):
        layout.call_command(verb, "my list.txt", filled.options(), print)
    with pytest.raises(CalledError):
        cli(*shlex.split(filled.command)[1:])
    assert calls[0] == calls[1]


class Unfinished:
    finished = False


def test_a_form_takes_its_defaults_from_the_help():
    fields = {field.key: field for field in job("tune").fields}
    defaults = [fields[key].default for key in ("top", "method", "life_price", "mulligan")]
    assert defaults == ["10", "auto", "1", "london"]
    assert fields["add"].help.endswith("Put ; between several.")


def test_a_needed_field_is_named():
    with pytest.raises(FieldError, match="hand") as caught:
        job("keep").options()
    assert (caught.value.key, caught.value.is_missing) == ("hand", True)


@pytest.mark.parametrize("text", ["--help", "--json", "-x.txt"])
def test_a_file_in_a_form_is_never_taken_for_an_option(text):
    (filled := job("mana"))["other"] = text
    assert filled.options()["other"] == f"./{text}"


@pytest.mark.parametrize(
    ("key", "text", "cause"), [("cards", "a\0b", "null"), ("top", "0", "from 1 up")]
)
def test_bad_text_is_an_error_of_the_form(key, text, cause):
    (filled := job("run"))[key] = text
    with pytest.raises(FieldError, match=cause):
        filled.options()


def test_a_call_that_cannot_be_made_is_an_error_to_show(monkeypatch):
    def fail(*arguments, **keywords):
        raise OSError(24, "Too many open files")

    with closing(Processes()) as processes:
        with pytest.raises(deckopt.InputError, match="pickle"):
            asyncio.run(processes.make(Call("builtins:str", lambda: 0)))
        monkeypatch.setattr(subprocess, "Popen", fail)
        with pytest.raises(deckopt.InputError, match="Too many open files"):
            asyncio.run(processes.make(Call("builtins:str", 0)))


def test_a_table_opens_on_its_best_row():
    rows = [(22, ""), (23, "as good"), (24, "best, yours")]
    assert layout.Page.of(Table("", [Column("Lands"), Column("Verdict")], rows)).best_row == 2


def test_the_folder_gives_lists_and_studies_but_no_other_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"-odd.txt": "", "a.dek": "", "cube.csv": "Count,Name", "ratings.csv": "Name,GIH WR"}
    texts |= {"requirements.txt": "", "pyproject.toml": "[project]", "mine.toml": "[deck]"}
    for name, text in texts.items():
        Path(name).write_text(text)
    Path("folder.txt").mkdir()
    assert [entry.name for entry in browsing.decklists()] == ["./-odd.txt", "a.dek", "cube.csv"]
    groups = {entry.name: entry.group for entry in browsing.studies()}
    assert "pyproject.toml" not in groups
    apart = ("mine.toml", "braintwist", "limited-curve", "combo-ratios", "pokemon-setup")
    assert len({groups[name] for name in apart}) == len(apart)


def test_the_first_screen_needs_nothing_that_is_slow_to_load():
    code = "import sys, deckopt.cli.main, deckopt.dashboard.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba", "pandas", "pydantic", "scipy"} & set(loaded)
