import errno
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import deckopt
from deckopt.runner import meter, store
from deckopt.runner.journal import Journal
from tests.toys import SEARCHERS, Bowl, counts, figures


class Crash(BaseException):
    """Stands in for a kill: nothing catches it."""


@pytest.fixture
def breaker(monkeypatch):
    """Counts the journal's notes, all of which are saved, and fails at the chosen one."""

    class Breaker:
        notes, at, error = 0, None, Crash

    def note(self, *step):
        Breaker.notes += 1
        if Breaker.notes == Breaker.at:
            raise Breaker.error
        plain(self, *step)

    plain = Journal.note
    monkeypatch.setattr(Journal, "note", note)
    return Breaker


def crashed(breaker, monkeypatch, at, *arguments, **options):
    breaker.notes, breaker.at = 0, at
    with monkeypatch.context() as patch:
        patch.setattr(meter, "_SAVE_SECONDS", -1)
        with pytest.raises(breaker.error) as stop:
            deckopt.run(*arguments, **options)
    breaker.at = None
    return stop.value


@pytest.mark.parametrize("searcher", SEARCHERS)
@pytest.mark.parametrize("method", ["exact", "sample"])
def test_resume_ends_like_an_unbroken_run(toy_file, breaker, monkeypatch, searcher, method):
    few = {
        key: value if type(value) is str else min(value, 14)
        for key, value in SEARCHERS[searcher].items()
    }
    settings = few | {"sweep.objective.steepness": [0.1, 0.2], "deck.baseline": [9, 0, 0]}
    options = {"searcher": searcher, "method": method, "games": 60_000, "settings": settings}
    unbroken = deckopt.run(toy_file, **options)
    for at in {2, breaker.notes // 2 + 1, breaker.notes}:
        crashed(breaker, monkeypatch, at, toy_file, **options)
        assert figures(deckopt.resume()) == figures(unbroken)


def test_resume_does_not_play_saved_games_again(toy_file, breaker, monkeypatch):
    crashed(breaker, monkeypatch, 40, toy_file, searcher="grid", method="sample", games=10**6)
    played, plain = [], Bowl.sample

    def sample(self, decks, seed, games):
        played.append(len(decks) * len(games))
        return plain(self, decks, seed, games)

    monkeypatch.setattr(Bowl, "sample", sample)
    toy_file.unlink()
    assert deckopt.resume().results[0].games > 990_000
    assert 0 < sum(played) < 600_000


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_ctrl_c_gives_the_best_so_far(toy_file, breaker, monkeypatch, method):
    options = {"searcher": "hill-climb", "method": method, "games": 10**6}
    breaker.error = KeyboardInterrupt
    partial = crashed(breaker, monkeypatch, 10, toy_file, **options).result
    assert (partial.finished, partial.results[0].stopped) == (False, "interrupted")
    assert deckopt.load_run() == partial
    assert figures(deckopt.resume()) == figures(deckopt.run(toy_file, **options))


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_real_kill(home):
    words = ["run", "discount-curve", "--searcher", "t-test", "--set", "search.paired=true"]
    with subprocess.Popen([sys.executable, "-m", "deckopt", *words]) as process:
        while process.poll() is None and not list(home.glob("runs/*/journal.sqlite")):
            time.sleep(0.02)
        with pytest.raises(deckopt.InputError, match="still running"):
            deckopt.resume()
        process.kill()
    assert process.returncode == -signal.SIGKILL
    resumed = deckopt.resume()
    assert figures(resumed) == figures(
        deckopt.run("discount-curve", searcher="t-test", settings={"search.paired": True})
    )
    assert resumed.best.score == pytest.approx(6.394080, abs=0.01)


@pytest.mark.parametrize("change", ["journal", "one bit", "version"])
def test_a_journal_that_cannot_be_trusted_is_set_aside(toy_file, breaker, monkeypatch, change):
    options = {"method": "sample", "games": 50_000}
    crashed(breaker, monkeypatch, 5, toy_file, **options)
    journal = store.find_run("last").folder / "journal.sqlite"
    if change == "journal":
        journal.write_bytes(b"rubbish" * 999)
    elif change == "one bit":
        content = bytearray(journal.read_bytes())
        content[content.index(b"NUMPY") + 200] ^= 1
        journal.write_bytes(content)
    else:
        monkeypatch.setattr(Bowl, "version", 2)
    resumed = deckopt.resume()
    assert "began again" in resumed.notes[0]
    assert figures(resumed) == figures(deckopt.run(toy_file, **options))


def test_report_list_and_remove(cli, toy_file):
    first = json.loads(cli("run", toy_file, "--json").stdout)
    second = json.loads(cli("eval", toy_file, "--deck", "1,2,6", "--json").stdout)
    assert json.loads(cli("report", first["run"], "--json").stdout) == first
    assert json.loads(cli("resume", "last", "--json").stdout) == second
    assert first["run"] in cli("list").stdout
    cli("remove", "last")
    cli("remove", "--older-than", 1)
    assert [run.id for run in store.stored_runs()] == [first["run"]]
    cli("remove", "--older-than", 0)
    assert store.stored_runs() == []


def test_runs_at_once_keep_apart(toy_file):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda seed: deckopt.run(toy_file, seed=seed), range(12)))
    assert [deckopt.load_run(result.run).seed for result in results] == list(range(12))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("run.json", '{"format": 99}', "Upgrade deckopt"),
        ("run.json", "", "is damaged"),
        ("result.json", '{"format": 1', "is damaged"),
        ("result.json", '{"format": 1}', "is damaged"),
    ],
)
def test_an_unreadable_run_is_explained(cli, toy_file, file, content, message):
    run = deckopt.run(toy_file).run
    (store.find_run(run).folder / file).write_text(content)
    for command in ("report", "resume"):
        done = cli(command, "last")
        assert done.returncode == 2
        assert message in done.stderr
    assert run in cli("list").stdout
    assert cli("remove", run).returncode == 0


@pytest.mark.parametrize("content", ['{"format": 99}', ""])
def test_an_unreadable_older_run_does_not_hide_the_last(toy_file, content):
    older, last = (deckopt.run(toy_file).run for _ in range(2))
    (store.find_run(older).folder / "run.json").write_text(content)
    assert deckopt.load_run("last").run == last


def test_a_home_that_cannot_be_written_does_not_cost_the_result(cli, toy_file, monkeypatch):
    monkeypatch.setenv("DECKOPT_HOME", str(toy_file / "below a file"))
    done = cli("run", toy_file)
    assert done.returncode == 0
    assert "not stored" in done.stdout + done.stderr
    assert "Café" in done.stdout


def test_a_disk_that_fills_up_does_not_cost_the_result(toy_file, monkeypatch):
    def fill(progress):
        monkeypatch.setattr(Path, "write_text", raising(OSError(errno.ENOSPC, "No space left")))
        monkeypatch.setattr(sqlite3, "connect", raising(sqlite3.OperationalError("disk is full")))

    def raising(error):
        def call(*arguments, **options):
            raise error

        return call

    monkeypatch.setattr(meter, "_SAVE_SECONDS", -1)
    result = deckopt.run(toy_file, on_progress=fill)
    assert counts(result.best) == (3, 3, 3)
    assert all(words in " ".join(result.notes) for words in ("disk is full", "No space left"))


def test_runs_of_format_1_still_open(home):
    shutil.copytree(Path(__file__).parent / "format-1", home / "runs")
    finished, unfinished = (run.id for run in store.stored_runs())
    stored = json.loads((home / "runs" / finished / "result.json").read_text())
    opened = deckopt.load_run(finished).to_dict()["results"][0]["ranking"][0]
    assert opened.items() >= stored["results"][0]["ranking"][0].items()
    assert counts(deckopt.resume(unfinished).best)[:6] == (17, 3, 8, 7, 4, 1)
