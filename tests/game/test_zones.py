"""Own and hidden zones, the ends of the library, and coins, each against an exact value."""

import itertools
import random
from functools import cache

import numpy as np
import pytest

from deckopt.errors import InputError
from deckopt.game import rules
from deckopt.objectives.game.narration import narrate
from deckopt.testing import check_game
from tests.objectives.game.helpers import engine, solved

COLOURS = ["red", "black"]


def guess(game):
    return game.choose("Guess", COLOURS, usual="black")


@rules(COLOURS, hand=0, hidden=["prizes"])
def guess_after_a_draw(game):
    if not game.prizes:
        return game.draw(1, into=game.prizes)
    return game.win() if guess(game) in game.prizes else game.lose()


@rules(COLOURS, hand=0, turns=True, hidden=["prizes"])
def guess_a_prize(game):
    game.draw(3, into=game.prizes)
    colour = guess(game)
    game.draw(source=game.prizes)
    return game.win() if colour in game.hand else game.lose()


@rules(COLOURS, hand=0, turns=True)
def guess_the_top(game):
    colour = guess(game)
    game.draw()
    return game.win() if colour in game.hand else game.lose()


@pytest.mark.parametrize("game", [guess_after_a_draw, guess_a_prize, guess_the_top])
def test_a_blind_guess_is_worth_exactly_its_chance(game):
    best = engine(game, best=True)
    assert best.score(np.array([5, 5])) == pytest.approx(0.5, abs=1e-12)
    assert best.score(np.array([6, 4])) == pytest.approx(0.6, abs=1e-12)
    assert best.sample(np.array([6, 4]), 0, range(40_000))[0].mean() == pytest.approx(0.6, abs=0.01)
    assert solved(game, [6, 4]) == pytest.approx(0.4)


def test_a_coin_cannot_be_foreseen():
    @rules(COLOURS, hand=0)
    def calls(game):
        right = 0
        for _ in range(3):
            right += game.choose("Call", (True, False), usual=True) == game.toss()
        return game.end(right)

    assert solved(calls, [1, 1], best=True) == pytest.approx(1.5)
    check_game(calls)


def test_coins_until_tails_are_sampled():
    @rules(COLOURS, hand=0)
    def streak(game):
        heads = 0
        while game.toss():
            heads += 1
        return game.end(heads)

    endless, deck = engine(streak), np.array([1, 1])
    assert endless.seconds(deck) == np.inf
    assert endless.sample(deck, 0, range(40_000))[0].mean() == pytest.approx(1, abs=0.03)


def peeking(peek):
    @rules(COLOURS, hand=0, turns=True, hidden=["prizes", "banished"])
    def peeks(game):
        game.draw(into=game.prizes)
        peek(game)
        return game.win() if guess(game) in game.prizes else game.lose()

    return peeks


def read_the_prizes(game):
    game.say(f"{game.prizes['red']}")


def read_the_library(game):
    game.say(f"{game.library['red']}")


def shuffle_a_card_in(game):
    game.draw()
    game.shuffle(game.hand)


def search_with_two_hidden_zones(game):
    game.draw(into=game.banished)
    game.search("red")


def read_and_shuffle_away(game):
    read_the_prizes(game)
    game.shuffle(game.prizes)
    game.reveal(game.library)


def show_one_of_two(game):
    game.draw(into=game.banished)
    read_the_library(game)
    game.reveal(game.prizes)


@pytest.mark.parametrize(
    "peek",
    [
        *(read_the_prizes, read_the_library, shuffle_a_card_in),
        *(search_with_two_hidden_zones, read_and_shuffle_away, show_one_of_two),
    ],
)
def test_best_play_is_refused_where_it_would_know_a_hidden_card(peek):
    with pytest.raises(InputError, match=r"test_zones.py, line \d+: best play .* face-down cards"):
        solved(peeking(peek), [3, 3], best=True)
    assert solved(peeking(peek), [3, 3]) == pytest.approx(0.5 * (peek is not read_and_shuffle_away))


def show_the_prizes(game):
    read_the_prizes(game)
    game.reveal(game.prizes)


def show_both(game):
    show_one_of_two(game)
    game.reveal(game.prizes, game.banished)


def search(game):
    game.search("red")


def draw_two(game):
    game.draw(2)


@pytest.mark.parametrize(
    ("look", "chance"), [(show_the_prizes, 1), (show_both, 1), (search, 1), (draw_two, 0.6)]
)
def test_best_play_uses_what_the_player_has_seen(look, chance):
    # Two cards of one colour, with chance 2/5, leave 3 to 1 for the other.
    assert solved(peeking(look), [3, 3], best=True) == pytest.approx(chance)


def test_cards_that_are_turned_up_keep_no_secret():
    @rules(COLOURS, hand=0, turns=True, hidden=["table"], state={"right": 0})
    def every_card(game):
        game.draw(into=game.table)
        game.right += guess(game) in game.table
        for card in game.table:
            game.move(card, game.table, game.graveyard)
        return None if game.library else game.end(game.right)

    assert solved(every_card, [2, 2], best=True) == pytest.approx(17 / 6)


def test_the_ends_of_the_library_keep_their_order():
    @rules(["a", "b", "c"], hand=0, state={"drawn": 0})
    def stacked(game):
        if not game.hand and not game.graveyard:
            for card in "cabca":
                game.move(card, game.library, game.hand)
            game.bottom("c")
            game.top("a")
            game.top("c")
            game.bottom("a")
            game.bottom("b")
        for card in game.hand:
            game.drawn = 4 * game.drawn + "abc".index(card) + 1
            game.discard(card)
        return game.draw() if game.library else game.end(game.drawn)

    assert solved(stacked, [2, 2, 2]) == pytest.approx(int("312312", 4))


def test_a_whole_deck_can_go_to_the_bottom():
    @rules(COLOURS, hand=60, turns=True)
    def cycle(game):
        for card in ("red", "black"):
            game.bottom(card, game.hand[card])
        game.draw(41)
        return game.end(100 * game.hand["black"] + game.library["black"])

    assert solved(cycle, [40, 20]) == pytest.approx(119)


@rules(["land", "spell"], hand=0, turns=True)
def scry(game):
    seen = game.look(1)
    for card in seen:
        if game.choose("Scry", ("top", "bottom"), usual="top") == "top":
            game.top(card, source=seen)
        else:
            game.bottom(card, source=seen)
    game.draw()
    return game.win() if "land" in game.hand else game.lose()


def test_scry():
    assert solved(scry, [2, 3]) == pytest.approx(2 / 5)
    best, deck = engine(scry, best=True), np.array([2, 3])
    assert best.score(deck) == pytest.approx(2 / 5 + 3 / 5 * 2 / 4)
    told = {"\n".join(narrate(best.program, deck, best.follow(deck, 0, n))) for n in range(20)}
    assert (
        "Turn 1\n  Look at 1 land\n  Scry: top\n"
        "  Put 1 land from the cards looked at on the top of the library\n"
        "  Draw land from the top\nWin"
    ) in told


# Each action, for the toolkit and for a list of real cards whose last is the top.
ACTIONS = {
    "draw": lambda game: game.draw(),
    "prize": lambda game: game.draw(2, into=game.prizes),
    "take": lambda game: game.draw(min(len(game.prizes), 1), source=game.prizes),
    "top": lambda game: game.top(max(game.hand)) if game.hand else None,
    "bottom": lambda game: game.bottom(min(game.hand)) if game.hand else None,
    "shuffle": lambda game: game.shuffle(game.hand),
    "return": lambda game: game.shuffle(game.prizes),
    "search": lambda game: game.search("a"),
    "hide": lambda game: game.draw(min(len(game.hand), 1), source=game.hand, into=game.prizes),
}


@cache
def orders(cards):
    """Each different one, since all are equally likely."""
    return sorted({"".join(order) for order in itertools.permutations(cards)})


def real_outcomes(action, library, hand, prizes):
    """Equally likely (library, hand, prizes)."""

    def shuffled(cards, hand, prizes):
        return [(order, hand, prizes) for order in orders("".join(sorted(cards)))]

    match action:
        case "draw":
            return [(library[:-1], hand + library[-1], prizes)]
        case "prize":
            return [(library[:-2], hand, prizes + library[-2:])]
        case "take" if prizes:
            return [(library, hand + card, prizes.replace(card, "", 1)) for card in prizes]
        case "hide" if hand:
            return [(library, hand.replace(card, "", 1), prizes + card) for card in hand]
        case "top" if hand:
            return [(library + max(hand), hand.replace(max(hand), "", 1), prizes)]
        case "bottom" if hand:
            return [(min(hand) + library, hand.replace(min(hand), "", 1), prizes)]
        case "shuffle":
            return shuffled(library + hand, "", prizes)
        case "return":
            return shuffled(library + prizes, hand, "")
        case "search":
            return shuffled(library.replace("a", "", 1), hand + "a" * ("a" in library), prizes)
    return [(library, hand, prizes)]


def worth(hand, prizes):
    return (hand["a"] + 3 * hand["b"] + 1) * (prizes["a"] + 5 * prizes["c"] + 2)


def random_script(seed):
    """One that never draws from an empty library."""
    chance = random.Random(seed)
    while True:
        script = [*chance.choices(list(ACTIONS), k=6), "draw"]
        states = {(library, "", ""): 1 / 60 for library in orders("aaabbc")}
        for action in script:
            if min(len(state[0]) for state in states) < {"draw": 1, "prize": 2}.get(action, 0):
                break
            earlier, states = states, {}
            for state, share in earlier.items():
                outcomes = real_outcomes(action, *state)
                for library, hand, prizes in outcomes:
                    key = library, "".join(sorted(hand)), "".join(sorted(prizes))
                    states[key] = states.get(key, 0) + share / len(outcomes)
        else:
            return script, states


@pytest.mark.parametrize("seed", range(4))
def test_random_scripts_match_real_cards(seed):
    script, states = random_script(seed)

    @rules(list("abc"), hand=0, turns=True, hidden=["prizes"])
    def scripted(game):
        for action in script:
            ACTIONS[action](game)
        return game.end(worth(game.hand, game.prizes))

    expected = sum(
        share * worth(*({card: zone.count(card) for card in "abc"} for zone in zones))
        for (_, *zones), share in states.items()
    )
    assert solved(scripted, [3, 2, 1]) == pytest.approx(expected, abs=1e-9), script


def test_state_may_have_the_name_of_a_newer_method():
    @rules(COLOURS, hand=1, state={"top": 3, "turn": 1, "record": 0})
    def old(game):
        game.record += game.top + game.turn
        return game.end(game.record)

    assert solved(old, [1, 1]) == 4
    check_game(old)


def test_fractions_in_the_state():
    @rules(COLOURS, hand=0, turns=True, state={"lands": 0, "value": 0.5})
    def discounted(game):
        game.draw()
        game.value += 0.7**game.turn * game.hand["red"]
        return game.end(game.value) if game.turn == 3 else None

    expected = 0.5 + sum(0.7**turn * turn * 0.4 for turn in (1, 2, 3))
    assert solved(discounted, [4, 6]) == pytest.approx(expected)
    check_game(discounted)
