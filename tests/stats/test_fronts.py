import numpy as np
import pytest

from deckopt.stats import intervals
from deckopt.stats.estimates import Estimates
from deckopt.stats.fronts import front, least_leads
from tests.toys import on_front


@pytest.mark.parametrize("criteria", [1, 2, 3, 5])
def test_the_front_is_that_of_the_definition_with_its_ties(criteria):
    random = np.random.default_rng(criteria)
    for _ in range(20):
        figures = random.integers(-3, 4, (40, criteria)) / 3
        rows = front(figures)
        assert sorted(rows) == np.flatnonzero(on_front(figures)).tolist()
        assert (np.diff(figures[rows, 0]) <= 0).all()
        assert len(front(figures, 1)) == len(np.unique(figures[rows], axis=0))


def test_rounding_puts_no_deck_on_the_front():
    assert front(np.array([[2.0, 0.3], [1.0, 0.1 + 0.2]])).tolist() == [0]


def test_all_pairs_at_once_get_the_margins_of_each_pair_alone():
    random = np.random.default_rng(0)
    decks = Estimates.from_sums(1e6 * random.normal(size=128) + random.normal(size=(5, 128)), 1280)
    for row, leads in enumerate(least_leads(decks, decks, 1.0, 0.01)):
        lead = decks[row] - decks
        assert leads == pytest.approx(lead.mean - intervals.margin(lead, 1.0, 0.01), abs=1e-8)
