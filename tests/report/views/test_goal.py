"""What the reports of goals and sweeps say, through the command."""

import csv
import json
import shlex

import pytest

import deckopt
from deckopt import plugins
from deckopt.document import Scatter
from deckopt.report.outcomes import document
from tests.toys import TwoBowls, study


@pytest.fixture
def run(cli, toy_file, monkeypatch):
    def call(objective, words):
        plugin = plugins.Plugin(f"tests.toys:{objective}", "")
        monkeypatch.setitem(plugins.BUILT_IN["objective"], "bowl", plugin)
        done = cli("run", toy_file, *shlex.split(words))
        assert done.returncode == 0, done.stderr
        return " ".join(done.stdout.split())

    return call


def test_a_front_has_a_table_and_one_column_for_each_criterion(run, tmp_path):
    exports = f"--export {tmp_path / 'front.csv'} --export {tmp_path / 'front.svg'}"
    text = run("TwoBowls", f"--pareto Speed --pareto 'min cost' --require 'speed>0.9' {exports}")
    assert "Wanted: higher bowl, higher speed, lower cost." in text
    assert "Required: speed > 0.9." in text
    header = next(csv.reader((tmp_path / "front.csv").open()))
    assert [name for name in header if name.lower() in ("speed", "meets")] == ["meets", "speed"]
    assert "cost (lower is better)" in (tmp_path / "front.svg").read_text()


def test_a_sampled_front_is_plotted_with_its_intervals_and_the_baseline():
    options = {"pareto": "speed", "method": "sample", "games": 30_000}
    result = deckopt.run(study(baseline=[0, 9, 0]), objective=TwoBowls(steepness=0.1), **options)
    (chart,) = (block for block in document(result).blocks if isinstance(block, Scatter))
    dots = sorted(chart.series["on the front"], key=lambda dot: dot.x)
    assert [dot.y for dot in dots] == sorted((dot.y for dot in dots), reverse=True)
    assert all(dot.x_range[0] < dot.x < dot.x_range[1] for dot in dots)
    first = "/".join(map(str, result.best.deck.values()))
    assert (dots[0].label, chart.key) == (f"#1  {first}", "Counts: card 0 / card 1 / card 2")
    assert [dot.y for dot in chart.series["baseline"]] == [result.results[0].ranking[-1].score]


def test_decks_that_are_too_close_to_a_bound_are_shown_apart(run):
    bound = "--require 'speed >= 0.026' --set objective.steepness=0.1 --seed 1"
    text = run("TwoBowls", f"{bound} --method sample --games 30k")
    assert "Too close to a bound to tell" in text
    assert "more --games would help" in text


def test_a_sweep_says_what_each_winner_loses_elsewhere(run):
    sweep = "--set sweep.objective.peak=[2,4] --set objective.steepness=0.1"
    # The winner for 2 is 0.4 behind at 4, whose best is 3.996; the other way round it is 1.996.
    assert "2 0.00% 10.01% 4 20.04% 0.00%" in run("Moving", sweep)
    text = run("Moving", f"{sweep} --across worst")
    assert "the largest shortfall from a point's best" in text
    assert "5.01%" in text


def test_the_command_that_repeats_a_run_has_its_goal(run):
    flags = "--direction min --require 'speed >= 0.9' --require 'cost < 4' --pareto speed"
    assert flags in json.loads(run("TwoBowls", f"{flags} --json"))["command"]
