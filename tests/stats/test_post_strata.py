import numpy as np
import pytest

from deckopt.stats.post_strata import PostStrata

RUNS, GAMES = 20_000, 500


def corrected(chances, wins):
    """Many runs at once, each as a figure. Both arguments go by class and stratum."""
    chances, wins = np.array(chances), np.array(wins)
    joint = np.stack([chances * (1 - wins), chances * wins], axis=2)
    counts = np.random.default_rng(0).multinomial(GAMES, joint.ravel(), RUNS)
    known, groups = np.tile(chances, (RUNS, 1, 1, 1)), np.ones((RUNS, 1))
    strata = PostStrata(counts.reshape(RUNS, *joint.shape).astype(float), known, groups, True)
    return strata.shares[:, 1], strata.variance(np.tile([0.0, 1.0], (RUNS, 1)))


@pytest.mark.parametrize(
    ("chances", "wins"),
    [
        ([[0.5, 0.002], [0.3, 0.198]], [[1, 0], [1, 0.98]]),
        ([[0.001, 0.001], [0.6, 0.398]], [[0.1, 0], [1, 0.98]]),
    ],
)
def test_a_stratum_or_a_class_that_is_often_empty_brings_no_bias(chances, wins):
    means, _ = corrected(chances, wins)
    exact = np.sum(np.multiply(chances, wins))
    assert means.mean() == pytest.approx(exact, abs=4 * means.std() / np.sqrt(RUNS))


def test_the_variance_is_that_of_the_estimates_and_far_below_plain_sampling():
    means, variance = corrected([[0.3, 0.2], [0.4, 0.1]], [[0.05, 0.2], [0.95, 0.7]])
    assert variance.mean() == pytest.approx(means.var(), rel=0.04)
    assert means.var() < 0.4 * 0.25 / GAMES
