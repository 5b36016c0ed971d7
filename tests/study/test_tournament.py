import json

import numpy as np
import pytest
from scipy import stats

import deckopt
from deckopt.runner import store
from deckopt.stats.regrets import duel, places, shares_solved
from deckopt.study import compare, tournament
from tests.toys import Bowl, study

SEARCHERS = ["random:trials=3", "grid", "random:trials=20"]
OPTIONS = {"method": "exact", "games": 100, "repeats": 7}


@pytest.fixture
def files(toy_file):
    other = toy_file.with_name("other.toml")
    other.write_text(toy_file.read_text("utf-8").replace("size = 9", "size = 12"), "utf-8")
    return [toy_file, other]


def figures(outcome):
    def timeless(value):
        if isinstance(value, dict):
            return {k: timeless(v) for k, v in value.items() if k not in ("run", "mean_seconds")}
        return list(map(timeless, value)) if isinstance(value, list) else value

    return timeless(outcome.to_dict())


def test_mean_ranks_and_shares_solved_follow_from_each_study_s_own_comparison(files):
    found = deckopt.compare(files, SEARCHERS, **OPTIONS)
    alone = [deckopt.compare(file, SEARCHERS, **OPTIONS) for file in files]
    assert [figures(each)["searchers"] for each in found.studies.values()] == [
        figures(each)["searchers"] for each in alone
    ]
    regrets = np.array(
        [
            [{s.name: s.regrets for s in each.searchers}[name] for name in SEARCHERS]
            for each in alone
        ]
    )
    ranks = stats.rankdata(regrets.round(9), axis=1).mean(axis=0)
    for standing in found.searchers:
        row = SEARCHERS.index(standing.name)
        assert standing.ranks == pytest.approx(ranks[row])
        assert standing.rank_low <= standing.mean_rank == pytest.approx(ranks[row].mean())
        budgets, solved, low, high = np.array(standing.solved_by_budget).T
        assert solved[-1] == standing.found_best == pytest.approx((regrets[:, row] == 0).mean())
        assert ((low <= solved) & (solved <= high) & (low < high)).all()
        assert (budgets[-1], (np.diff(solved) >= 0).all()) == (1, True)
    first, *_, last = found.searchers
    assert (first.name, first.verdict, first.solved_by_budget[0][1]) == ("grid", "best", 0)
    assert (last.name, last.verdict) == (SEARCHERS[0], "worse")


def test_the_command_reports_exports_and_stores_it(cli, files, tmp_path):
    words = [
        "--searchers",
        ",".join(SEARCHERS),
        "--method",
        "exact",
        "--games",
        100,
        "--repeats",
        7,
    ]
    exports = [tmp_path / f"found.{kind}" for kind in ("json", "csv", "html")]
    done = cli("compare", *files, *words, *(f"--export={path}" for path in exports))
    assert "On these studies, grid ranks above" in done.stdout
    data = json.loads(exports[0].read_text())
    assert (data["format"], list(data["studies"])) == (1, list(map(str, files)))
    assert data["command"].startswith(f"deckopt compare {files[0]} {files[1]} --")
    assert len(exports[1].read_text().splitlines()) == 1 + 2 * 3
    assert json.loads(cli("report", data["run"], "--json").stdout) == data
    assert "Searchers on 2 studies" in cli("list", "runs").stdout
    one = json.loads(cli("compare", files[0], *words, "--json").stdout)
    assert ("studies" in one, one["best_is_proven"]) == (False, True)
    assert deckopt.load_run().to_dict() == one
    study = deckopt.run("limited-curve", top=1)
    deckopt.compare("limited-curve", ["random"], repeats=1, games=2000, method="sample")
    assert deckopt.load_run() == study


@pytest.mark.parametrize(
    ("error", "several", "at"),
    [(KeyboardInterrupt, False, 4), (KeyboardInterrupt, True, 9), (SystemError, True, 1)],
)
def test_a_resume_ends_like_an_unbroken_one(files, monkeypatch, error, several, at):
    def play_repeat(*arguments):
        played.append(arguments)
        if len(played) == stop_at:
            raise error
        return plain(*arguments)

    plain, played, stop_at = compare.play_repeat, [], 0
    monkeypatch.setattr(compare, "play_repeat", play_repeat)
    arguments = files if several else files[0], ["random:trials=5", "race"]
    unbroken = deckopt.compare(*arguments, repeats=3, games=5000)
    everything, stop_at = len(played), len(played) + at
    with pytest.raises(error) as stop:
        deckopt.compare(*arguments, repeats=3, games=5000)
    if error is KeyboardInterrupt:
        assert deckopt.load_run() == stop.value.result
        assert len(stop.value.result.to_frame()) == 2 + 2 * several
        assert not stop.value.result.finished
    for file in files:
        file.unlink()
    assert figures(deckopt.resume()) == figures(unbroken)
    assert len(played) == 2 * everything + 1


@pytest.mark.parametrize("change", ["damaged", "changed"])
def test_a_resume_starts_over_if_its_record_cannot_be_trusted(files, monkeypatch, change):
    def stop(self):
        plain(self)
        raise KeyboardInterrupt

    plain = tournament.ComparisonRun._save_if_due
    with monkeypatch.context() as patch:
        patch.setattr(tournament.ComparisonRun, "_save_if_due", stop)
        with pytest.raises(deckopt.Interrupted):
            deckopt.compare(files, ["grid"], repeats=1, method="exact")
    if change == "damaged":
        (store.find_run("last").folder / "repeats.json").write_text("{")
    else:
        monkeypatch.setattr(Bowl, "version", 2)
    found = deckopt.resume()
    assert (found.finished, change in found.notes[0]) == (True, True)
    assert len(found.notes) == 1  # The second study had not begun, so it did not begin again.


def test_mistakes_come_before_any_work(files):
    with pytest.raises(deckopt.InputError, match="named twice"):
        deckopt.compare([files[0]] * 2, ["race"])
    with pytest.raises(deckopt.InputError, match="no study"):
        deckopt.compare([], ["race"])
    with pytest.raises(deckopt.InputError, match="discount-sweep: compare takes one point"):
        deckopt.compare([files[0], "discount-sweep"], ["race"])
    assert not store.stored_runs()
    found = deckopt.compare([study(), study(4)], ["grid"], objective=Bowl(), repeats=1, games=9000)
    assert list(found.studies) == ["Study 1", "Study 2"]


def test_equal_searchers_seldom_get_a_verdict_though_the_studies_share_their_luck():
    random, wrong = np.random.default_rng(0), []
    for _ in range(400):
        regrets = (random.exponential(size=(3, 12)) + 0.1 * random.random((5, 3, 12)) - 0.5).clip(0)
        first, *rivals = sorted(np.mean([places(each, 0) for each in regrets], 0), key=np.mean)
        wrong.append(any(duel(first, rival, 3, 1e-9).is_better for rival in rivals))
    assert np.mean(wrong) <= 0.05


@pytest.mark.parametrize("studies", [1, 4])
@pytest.mark.parametrize("chance", [0.05, 0.5, 0.9])
def test_the_bands_hold_the_true_share(studies, chance):
    solved = (np.random.default_rng(0).random((studies, 10, 2000)) < chance).mean(axis=0)
    *_, low, high = np.array(shares_solved(range(2000), solved)).T
    assert np.mean((low <= chance) & (chance <= high)) >= 0.95
