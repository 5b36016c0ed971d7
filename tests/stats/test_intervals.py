import numpy as np
import pytest
from scipy import stats

from deckopt.stats import intervals
from deckopt.stats.estimates import Estimates


def estimates(scores):
    games = scores.shape[1]
    padded = np.pad(scores, ((0, 0), (0, -games % 128)))
    return Estimates.from_sums(padded.reshape(len(scores), -1, 128).sum(axis=1), games)


def test_with_a_game_a_batch_the_errors_and_tests_are_the_textbook_ones():
    scores = np.random.default_rng(0).normal(size=(2, 100)) * [[1], [2]] + [[0], [0.4]]
    both = estimates(scores)
    assert both.se == pytest.approx(stats.sem(scores, axis=1))
    paired = 2 * intervals.p_value(both[0] - both[1], 0.0)[0]
    assert paired == pytest.approx(stats.ttest_rel(*scores).pvalue)
    welch = stats.ttest_ind(*scores, equal_var=False).pvalue
    assert intervals.welch_p_value(both[0], both[1]) == pytest.approx(welch)


@pytest.mark.parametrize("games", [200, 1000, 1024])
def test_batches_of_any_size_give_an_unbiased_variance(games):
    found = estimates(np.random.default_rng(games).exponential(size=(2000, games)))
    assert np.mean(found.spread**2) == pytest.approx(1, abs=0.02)


def test_the_p_value_is_where_the_margin_meets_the_difference():
    difference = estimates(np.random.default_rng(0).normal(0.1, size=(1, 500)))
    alpha = intervals.p_value(difference, 3.0)[0]
    assert intervals.margin(difference, 3.0, alpha) == pytest.approx(abs(difference.mean))


@pytest.mark.parametrize("chance", [0, 1e-4, 0.002, 0.01, 0.5, 0.999, 1])
def test_a_win_rate_is_covered_even_near_the_ends(chance):
    wins = np.random.default_rng(0).binomial(8, chance, (4000, 128)).astype(float)
    low, high = intervals.score_interval(Estimates.from_sums(wins, 1024), True, 0.025)
    assert np.mean((low <= chance) & (chance <= high)) >= 0.95
    assert (low < high).all()


@pytest.mark.parametrize("chance", [0.0005, 0.002, 0.02])
def test_a_rare_difference_is_covered(chance):
    differences = np.random.default_rng(0).binomial(8, chance, (4000, 128)).astype(float)
    found = Estimates.from_sums(differences, 1024)
    assert np.mean(found.mean + intervals.margin(found, 1.0, 0.05) < chance) <= 0.05


def test_the_sequence_holds_over_repeated_looks_where_a_t_test_does_not():
    random, sums = np.random.default_rng(0), np.zeros((3000, 128))
    fooled, naive = np.zeros(3000, bool), np.zeros(3000, bool)
    for level in range(20):
        sums += random.normal(0, np.sqrt(2 ** max(level - 1, 0)), sums.shape)
        found = Estimates.from_sums(sums, 128 << level)
        fooled |= found.mean > intervals.sequence_margin(found, 1.0, 1)
        naive |= found.mean > intervals.margin(found, 1.0, 0.05)
    assert fooled.mean() <= 0.05 < 0.2 < naive.mean()
