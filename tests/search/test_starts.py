"""A needle that no climb leads to is found only by starting from it."""

import numpy as np
import pytest

import deckopt

NEEDLE = [1, 7, 2, 9, 4, 0, 8, 9]
STUDY = {"deck": {"size": 40, "cards": {name: [0, 40] for name in "abcdefgh"}}}


class Haystack(deckopt.Objective):
    def exact(self, decks):
        return 1000.0 * (decks == NEEDLE).all(axis=1) - np.abs(decks - 5).sum(axis=1)

    def sample(self, decks, seed, games):
        return self.exact(decks)[:, None] + np.sin(seed + np.array(games) ** 2.0)


class Offering(Haystack):
    def starts(self):
        return np.array([[40] * 8, NEEDLE])


def search(objective, searcher, method="exact", starts=()):
    settings = {"deck.starts": list(starts)}
    settings |= {"search.patience": 2} if searcher == "hill-climb" else {}
    options = {"method": method, "games": 50_000 if method == "sample" else None}
    return deckopt.run(STUDY, objective=objective, searcher=searcher, settings=settings, **options)


@pytest.mark.parametrize("method", ["exact", "sample"])
@pytest.mark.parametrize("searcher", ["race", "hill-climb"])
def test_a_study_or_an_objective_offers_starts(searcher, method):
    assert list(search(Haystack(), searcher, method).best.deck.values()) != NEEDLE
    assert list(search(Offering(), searcher, method).best.deck.values()) == NEEDLE
    assert list(search(Haystack(), searcher, method, [NEEDLE]).best.deck.values()) == NEEDLE


def test_starts_that_are_not_used_get_a_note():
    notes = " ".join(search(Haystack(), "random", "sample", [NEEDLE, {"a": 3}]).notes)
    assert "Deck 2 of deck.starts is outside" in notes
    assert "random has no use for deck.starts" in notes


def test_offered_starts_that_are_not_legal_get_a_note():
    (note,) = (note for note in search(Offering(), "race").notes if "start from" in note)
    assert "objective's 2 decks" in note
    assert "rule out 1," in note
    assert "start from" not in " ".join(search(Haystack(), "race").notes)


def test_offered_starts_do_not_use_up_the_baseline_s_climb():
    class Peak(Haystack):
        def exact(self, decks):
            near = 100.0 * np.maximum(10 - np.abs(decks - NEEDLE).sum(axis=1), 0)
            return near - np.abs(decks - 5).sum(axis=1)

    beside = [0, 8, 1, 10, *NEEDLE[4:]]
    starts = [[5 + more, 5 - more, *[5] * 6] for more in range(5)]
    settings = {"deck.starts": starts, "deck.baseline": beside, "search.patience": 2}
    found = deckopt.run(STUDY, objective=Peak(), searcher="hill-climb", settings=settings)
    assert list(found.best.deck.values()) == NEEDLE
