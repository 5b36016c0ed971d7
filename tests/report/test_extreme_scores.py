"""The scale of the scores changes no verdict, and breaks no output."""

import sys

import pytest

import deckopt
from deckopt.dashboard.frame import Frame, status_line
from deckopt.report import outcomes
from deckopt.report.render import exports, terminal
from tests.toys import Bowl, counts, study

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SCALES = [2.0**660, 2.0**-660]  # About 1e200 and 1e-200. Powers of two round nothing.


class Scaled(deckopt.Objective):
    scale: float = 1.0

    def exact(self, decks):
        return self.scale * Bowl().exact(decks)

    def sample(self, decks, seed, games):
        return self.scale * Bowl().sample(decks, seed, games)

    def games_per_second(self):
        return 1e6


def watch(progress):
    status_line(progress, 1)
    Frame(80, 24).draw(progress, 1)


def show_everywhere(outcome, folder):
    document = outcomes.document(outcome)
    assert max(map(len, terminal.render(document).split())) < 120
    for extension in exports.FORMATS:
        exports.write(document, folder / f"out{extension}")


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("method", ["exact", "sample"])
def test_a_run_at_any_scale(tmp_path, monkeypatch, scale, method):
    monkeypatch.setattr("deckopt.runner.meter._TICK_SECONDS", -1)
    options = {"method": method, "games": 20_000, "searcher": "grid", "on_progress": watch}
    plain, scaled = (
        deckopt.run(study(), objective=Scaled(scale=s), **options) for s in (1.0, scale)
    )
    for one, other in zip(plain.results[0].ranking, scaled.results[0].ranking, strict=True):
        assert (counts(one), one.verdict) == (counts(other), other.verdict)
        assert other.se / scale == pytest.approx(one.se)
        assert (other.p_value or 0) == pytest.approx(one.p_value or 0, abs=0.01)
    show_everywhere(scaled, tmp_path)


@pytest.mark.parametrize("scale", SCALES)
def test_a_comparison_at_any_scale(tmp_path, scale):
    names = ["race", "t-test", "hill-climb", "random"]
    found = deckopt.compare(study(), names, objective=Scaled(scale=scale), games=5000, repeats=3)
    worst = found.searchers[-1]
    assert 0 < worst.mean_regret / scale < worst.regret_high / scale < 10
    show_everywhere(found, tmp_path)


def test_scores_too_large_to_add_are_refused():
    with pytest.raises(deckopt.InputError, match="too large to add up"):
        deckopt.run(study(), objective=lambda deck: 1e308 * (-1) ** deck["card 0"])


@pytest.mark.parametrize(
    "objective",
    [
        lambda deck: deck["card 0"] or -sys.float_info.max,
        lambda deck, random: deck["card 0"] + random.random() if deck["card 0"] else -1e300,
    ],
)
def test_a_penalty_may_be_of_any_size(objective):
    result = deckopt.run(study(2), objective=objective, searcher="grid", games=20_000)
    ranking = result.results[0].ranking
    assert [counts(each)[0] for each in ranking] == list(range(9, -1, -1))
