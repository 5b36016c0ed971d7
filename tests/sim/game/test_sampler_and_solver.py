import math

import numpy as np
import pytest
from scipy.stats import chisquare, hypergeom

from deckopt.errors import InputError
from deckopt.game import rules
from deckopt.objectives.game import engine as engine_module
from deckopt.objectives.game.details import outcomes
from deckopt.objectives.game.program import Program
from deckopt.sim.game import solver
from deckopt.sim.game.chain import SizeCap
from deckopt.testing import check_game
from tests.objectives.game.helpers import engine, exact, turn_one
from tests.objectives.game.twins import braintwist


@pytest.mark.parametrize(
    ("deck", "hand"), [([9, 14, 17], 7), ([90, 60, 50], 40), ([30] + [2] * 99, 7), ([20], 5)]
)
def test_draws_are_hypergeometric(deck, hand):
    cards = [f"card {number}" for number in range(len(deck))]

    @rules(hand=hand)
    def count(game):
        return game.end(game.hand[game.cards[0]])

    scores, _ = engine(count, cards).sample(np.array(deck), 0, range(60_000))
    expected = 60_000 * hypergeom(sum(deck), deck[0], hand).pmf(range(hand + 1))
    seen, common = np.bincount(scores.astype(int), minlength=hand + 1), expected > 5
    assert seen[~common].sum() < 30
    assert not chisquare(seen[common], expected[common], sum_check=False).pvalue < 1e-4


@rules(cards=["head", "tail"], hand=1, state={"lead": 0})
def ruin(game, goal=5):
    game.lead += game.hand["head"] - game.hand["tail"]
    game.shuffle(game.hand)
    if abs(game.lead) == goal:
        return game.win() if game.lead > 0 else game.lose()
    return game.draw(1)


@pytest.mark.parametrize(("goal", "most_hubs"), [(5, 1000), (400, 1000), (5, 0)])
def test_cycles(goal, most_hubs, monkeypatch):
    monkeypatch.setattr(solver, "_MOST_HUBS", most_hubs)
    score = engine(ruin, goal=goal).score(np.array([128, 127]))
    assert score == pytest.approx(1 / (1 + (127 / 128) ** goal), abs=1e-11)


def test_a_counter_without_a_cap_can_be_sampled_but_not_solved():
    @rules(cards=["hit", "miss"], hand=1, state={"turn": 1})
    def again(game):
        if "hit" in game.hand:
            return game.end(game.turn)
        game.turn += 1
        game.shuffle(game.hand)
        return game.draw(1)

    uncapped, deck = engine(again), np.array([1, 3])
    assert uncapped.seconds(deck) == math.inf
    assert uncapped.sample(deck, 0, range(100_000))[0].mean() == pytest.approx(4, abs=0.05)
    with pytest.raises(InputError, match=r"game\.turn went beyond.*Cap it"):
        uncapped.score(deck)


def test_best_play_can_minimise():
    @rules(cards=["hit", "miss"], hand=0, state={"turn": 0}, direction="min")
    def waiting(game):
        if "hit" in game.hand or game.turn == 9:
            return game.end(game.turn)
        game.turn += 1
        if game.choose("Shuffle back", (False, True), usual=True):
            game.shuffle(game.hand)
        return game.draw(1)

    assert engine(waiting, best=True).score(np.array([1, 4])) == pytest.approx(3)
    check_game(waiting, [{"hit": 1, "miss": 4}])


def test_every_combination_of_choices_is_tried():
    @rules(cards=["a", "b"], hand=1)
    def pick(game):
        first = game.choose("First", range(4), usual=2)
        second = game.choose("Second", range(first + 1), usual=first)
        card = game.choose("Card", [c for c in game.cards if c in game.library], usual="b")
        return game.end(10 * (first == 3 and second == 1) + (card == "a") + game.hand["a"] * 100)

    assert engine(pick, best=True).score(np.array([1, 3])) == pytest.approx(110 / 4 + 11 * 3 / 4)


def test_best_play_never_stalls_even_when_every_ending_is_bad():
    @rules(cards=["a", "b"], hand=1)
    def stall(game):
        if game.choose("Pass", (True, False), usual=False):
            return game.draw(0)
        return game.end(-1 - game.hand["a"])

    best, deck = engine(stall, best=True), np.array([1, 1])
    assert best.score(deck) == pytest.approx(-1.5)
    assert outcomes(best, deck, 0, None).distributions["score"] == {-2: 0.5, -1: 0.5}


@pytest.mark.parametrize("games", [None, range(20_000)])
def test_over_a_thousand_different_scores_make_no_distribution(games):
    @rules(cards=list("abcdef"), hand=12)
    def numbered_hands(game, scores=997):
        number = sum(game.hand[card] * 13**place for place, card in enumerate(game.cards))
        return game.end(number % scores)

    deck = np.full(6, 10)
    assert len(outcomes(engine(numbered_hands), deck, 0, games).distributions["score"]) > 800
    assert outcomes(engine(numbered_hands, scores=10**6), deck, 0, games).distributions == {}


def test_best_play_does_not_see_the_order_of_the_library():
    @rules(cards=["red", "black"], hand=0, state={"guess": 0})
    def guess(game):
        if len(game.hand):
            return game.win() if game.hand["red"] == game.guess else game.lose()
        game.guess = game.choose("Red", (0, 1), usual=0)
        return game.draw(1)

    best, deck = engine(guess, best=True), np.array([3, 2])
    assert best.score(deck) == pytest.approx(0.6)
    assert best.sample(deck, 0, range(40_000))[0].mean() == pytest.approx(0.6, abs=0.01)


@pytest.mark.parametrize("sometimes", [False, True])
def test_endless_games(sometimes):
    @rules(cards=["a", "b"], hand=1, state={"stuck": 0})
    def forever(game):
        if sometimes and not game.stuck and "a" in game.hand:
            return game.win()
        game.stuck = 1
        game.shuffle(game.hand)
        return game.draw(1)

    endless, deck = engine(forever), np.array([1, 1])
    for games in (range(20), range(10**6, 10**6 + 20)):
        with pytest.raises(InputError, match="never ends"):
            endless.sample(deck, 0, games)
    with pytest.raises(InputError, match=r"never ends(.|\n)*stuck 1"):
        endless.score(deck)


def test_too_many_states(monkeypatch):
    @rules(hand=20)
    def wide(game):
        return game.win() if game.hand[game.cards[0]] else game.lose()

    for name in ("LIMIT", "_TRIAL"):
        monkeypatch.setattr(engine_module, name, SizeCap(bytes=2**20, work=10**5))
    large, deck = engine(wide, [str(number) for number in range(20)]), np.full(20, 4)
    assert large.seconds(deck) == math.inf
    with pytest.raises(InputError, match=r"too many states.*--method sample"):
        large.score(deck)
    scores, _ = large.sample(deck, 0, range(60_000, 70_000))
    assert scores.mean() == pytest.approx(hypergeom(80, 4, 20).sf(0), abs=0.02)


def test_the_cap_on_spare_mana_is_harmless():
    # In this deck mana drifts neither up nor down, and the one Braingeyser is slow to come.
    found = exact(turn_one(size=21, opponent_deck=15), 3, 17, 1)
    assert found == pytest.approx(braintwist((3, 17, 1), 10, 12), abs=1e-11)


def test_check_game_notices_rules_that_compile_differently(monkeypatch):
    step = Program.step
    monkeypatch.setattr(Program, "step", lambda *given: step(*given)._replace(score=0.5))
    with pytest.raises(AssertionError, match="Python and the compiled rules differ"):
        check_game(ruin)


def test_check_game_notices_a_biased_sampler(monkeypatch):
    monkeypatch.setattr(engine_module.Engine, "score", lambda *_: 0.53)
    with pytest.raises(AssertionError, match="Sampling gives"):
        check_game(ruin)
