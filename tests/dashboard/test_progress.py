"""What a listener is told of a search."""

import time

import pytest

import deckopt
from deckopt.dashboard.frame import status_line
from tests import toys


class Slow(toys.Bowl):
    def sample(self, decks, seed, games):
        time.sleep(0.015)
        return super().sample(decks, seed, games)


def searching(searcher, games):
    events = []
    options = {"method": "sample", "workers": 1, "store": False, "on_progress": events.append}
    deckopt.run(toys.study(), objective=Slow(), searcher=searcher, games=games, **options)
    return [event for event in events if event.stage == "searching"]


def test_one_long_step_has_leaders_and_a_true_count_before_its_end():
    first, *later = searching("grid", 1_000_000)  # All 55 decks are one request.
    assert first.decks_scored == 0
    assert any(1 < event.decks_scored < 55 and event.leaders for event in later)
    assert " left" in status_line(later[-1], 1.0)


def test_a_search_that_stops_when_it_is_sure_does_not_count_down_its_budget():
    last = searching("race", 10**9)[-1]
    assert last.seconds >= 0.5
    assert 0 < last.fraction < 0.1
    assert " left" not in status_line(last, 1.0)
    assert "of the budget" in status_line(last, 1.0)


class SlowToSolve(toys.Bowl):
    """Too dear to solve for every deck, but not for a search's leaders."""

    def exact_seconds(self, decks):
        return 0.1 if decks <= 10 else 1e9

    def exact(self, decks):
        time.sleep(0.6)
        return super().exact(decks)

    def sample(self, decks, seed, games):
        return toys.Bowl().sample(decks, seed, games)


def test_an_exact_finish_does_not_count_down_the_games_that_were_left():
    events = []
    options = {"workers": 1, "store": False, "on_progress": events.append}
    result = deckopt.run(
        toys.study(), objective=SlowToSolve(), searcher="race", games=10**9, **options
    )
    assert result.results[0].exact_finish
    finishing = [status_line(event, 1.0) for event in events if event.stage == "confirming"]
    assert finishing
    assert not any(" left" in line for line in finishing)


def test_a_stop_has_a_result_though_the_machine_has_become_busy():
    is_busy = []

    class Starved(toys.Bowl):
        def sample(self, decks, seed, games):
            # Slow enough before the stop, too, that the search lasts until progress is shown.
            time.sleep(0.5 * (len(games) > 1000) if is_busy else 0.03)
            return super().sample(decks, seed, games)

    def stop(progress):
        if progress.leaders and not is_busy:
            is_busy.append(True)
            raise KeyboardInterrupt

    options = {"method": "sample", "games": 10**9, "workers": 1, "store": False, "top": 2}
    with pytest.raises(deckopt.Interrupted) as caught:
        deckopt.run(toys.study(), objective=Starved(), searcher="race", on_progress=stop, **options)
    assert len(caught.value.result.results[0].ranking) == 2
