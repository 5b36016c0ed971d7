"""Compiled rules must do what Python does."""

import functools
import math
import operator
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest

from deckopt.game import rules
from tests.objectives.game.helpers import engine

CARDS = ("a", "b", "c")
COSTS = {"a": 1, "b": 2.5, "c": 4}
TABLE = np.array([3, 1, 4, 1, 5, 9, 2, 6])
TABLE_SUM = TABLE[:2].sum()


@dataclass(frozen=True)
class Spell:
    name: str
    cost: int

    @property
    def double(self):
        return 2 * self.cost


SPELLS = [Spell("a", 3), Spell("b", 1)]


def arithmetic(game, a, b, c):
    signed, divisor = a - 2 * b, c - 3 or 5
    whole = signed // divisor + 10 * (signed % divisor) + a**2 + abs(signed) + (a & b | c ^ 1)
    real = (
        signed / divisor + signed // 1.5 + signed % -2.5 + 0.5**a + math.sqrt(b) + math.log(c + 1)
    )
    rounded = round(a / 2) + int(signed / 3) + math.floor(signed / 3) + math.ceil(signed / 4)
    return whole + real + rounded + sum(divmod(signed, 3)) + float(-c)


def logic(game, a, b, c):
    return (
        (a and b)
        + 7 * (b or c)
        + (a < b <= c)
        + 3 * (not c)
        + bool(a)
        + (a in (1, b))
        + (c not in range(a, 5, 2))
    )


def loops(game, a, b, c):
    total = 0
    for outer in range(a):
        for inner in range(b + 3, outer, -2):
            if inner == c:
                continue
            if inner + outer == 5:
                break
            total += inner / 2
        else:
            total += 100
    while c:
        c -= 1
        if c == b + 1:
            return -total
    for number in range(40):
        total += number * a
    return total


def names(game, a, b, c):
    best = None
    for card in game.cards:
        if card in game.hand and (best is None or game.hand[card] > game.hand[best]):
            best = card
    size = None if a > 3 else b
    if best != "c":
        game.play(best)
    return COSTS[best] + COSTS.get(best, 0) + len(game.in_play) + (9 if size is None else size)


def collections(game, a, b, c):
    held = [card for card in game.cards if game.hand[card] > 1]
    counts = {card: game.hand[card] for card in CARDS}
    dearest = max(held, key=lambda card: COSTS[card] * counts[card], default="a")
    first = next((cost for card, cost in COSTS.items() if counts[card] > 2), -1)
    listed = sum(at * count for at, count in enumerate([a, b, c]))
    ends = COSTS[held[0]] + COSTS[held[-1]] + len(held) + ("b" in held)
    return COSTS[dearest] + first + listed + ends + TABLE[a] + (a, b, c)[c % 3] + {1: 5}.get(b, 2)


def functions(game, a, b, c):
    def scaled(number, factor=a):
        return number * factor, c

    a += 1
    product, other = scaled(b)
    if b > 2:
        late = c + 1
    spell = SPELLS[c % 2]
    order = sorted(COSTS, key=lambda card: -COSTS[card])
    peak = max(range(a + 1), key=lambda x: x * (b - x))
    return product + other + (late if b > 2 else 0) + spell.double + game.hand[order[0]] + peak


def cast(game, card):
    if game.hand[card] < 2:
        return False
    game.play(card)
    return True


def laziness(game, a, b, c):
    any(cast(game, card) for card in CARDS)
    return len(game.in_play) + 10 * all(game.hand[card] for card in CARDS) + min(a, b, c)


def matching(game, a, b, c):
    match max(CARDS, key=lambda card: (game.hand[card], COSTS[card])):
        case "a" | "b" if c:
            score = 1
        case "c":
            score = 2
        case _:
            score = 3
    while (a := a - 1) > b:
        score += 10
    score += min(game.hand[card] for card in CARDS) / 8
    return score + 100 * ((a, b) <= (c, 2)) + 1000 * ([a, "x"] == [b, "x"])


def appending(game, a, b, c):
    held = []
    for card in CARDS:
        if game.hand[card] > 1 and len(held) < 2:
            held.append(card)
    if c > a:
        held.append("a")
    return sum(COSTS[card] for card in held) + 10 * COSTS[held[-1]]


GRID = np.arange(64).reshape(8, 8)
PAIRS = {(1, "a"): 5, (2, "b"): 7, (2, "a"): 9}
TALLY = Counter([1, 1, 3])
EFFECTS = {"a": [], "b": [1], "c": [2, 3]}


@functools.cache
def tables(game, a, b, c):
    card = "a" if a > b else "b" if b > c else "c"
    looked_up = GRID[a, b] + PAIRS.get((c, card), 0) + TALLY[a] + {0.5: 3, 1.0: 4}.get(b / 2, 0)
    return looked_up + 100 * sum(effect * a for effect in EFFECTS[card])


class Empty:
    def __len__(self):
        return 0

    def __bool__(self):
        return True


EMPTY = Empty()


def lookalikes(game, a, b, c):
    guarded = [x for count in (a, b) if count for x in (12 // count, c)]
    listed = sum(a == number for number in TABLE) + (b == TABLE_SUM)
    return sum(guarded) + 100 * listed + len({1, 2, len("a")}) + (a in {b, c}) + bool(EMPTY)


def zones(game, a, b, c):
    most = max(game.hand, key=game.hand.get)
    cheapest, copies = min(game.hand.items(), key=lambda pair: COSTS[pair[0]] * pair[1])
    for card, count in game.hand.items():
        game.play(card, count // 2)
    numbered = sum(at * COSTS[card] for at, card in enumerate(game.in_play, 1))
    return COSTS[most] + 10 * COSTS[cheapest] * copies + numbered + max(game.hand.values())


def sorting(game, a, b, c):
    by_cost = sorted(game.hand, key=COSTS.get, reverse=True)
    by_count = sorted(game.hand.items(), key=operator.itemgetter(1), reverse=a > 2)
    low, middle, _ = sorted([a, b, c])
    top_two = sum(COSTS[card] * count for card, count in by_count[:2])
    zipped = sum(COSTS[x] * n for x, n in zip(by_cost[::-1], (1, 10), strict=False))
    return COSTS[by_cost[0]] + top_two + 100 * low + 1000 * middle + zipped


def changing(game, a, b, c):
    queue, counts = [card for card in game.hand for _ in range(2)], {"a": 0, "b": 0, "c": 0}
    queue.remove(queue[a % 2 - 1])
    first = queue.pop(0) if b else "c"
    queue.insert(c, first)
    queue[0], queue[-1] = queue[-1], queue[0]
    for at, card in enumerate(queue):
        counts[card] += at
    return counts["a"] + 10 * counts["b"] + 100 * queue.index(first) + queue.count("c") / 8


def carrying(game, a, b, c):
    best, pair, card, stack = None, (0, 1), "a", [a, b]
    for x in range(a + c):
        pair = pair[1], pair[0] + pair[1] / 2
        if best is None or x * (b - x) > best[0]:
            best, card = (x * (b - x), card), "b" if card == "a" else "c"
    while stack and stack.pop() > 2:
        c += 1
    return sum(pair) + (best[0] * COSTS[best[1]] if best else -1) + 100 * c + len(stack)


def growing(game, a, b, c):
    laps = []
    while len(laps) < a:
        laps += [b - len(laps)]
    return sum(at * lap for at, lap in enumerate(laps))


@pytest.mark.parametrize(
    "formula",
    [
        *(arithmetic, logic, loops, names, collections, functions, laziness),
        *(matching, appending, tables, lookalikes),
        *(zones, sorting, changing, carrying, growing),
    ],
)
def test_same_as_python(formula):
    @rules(cards=CARDS)
    def game(game):
        return game.end(formula(game, game.hand["a"], game.hand["b"], game.hand["c"]))

    compiled, seen = engine(game), set()
    for deck in np.array([[5, 5, 5], [9, 2, 2], [2, 9, 2], [2, 2, 9]]):
        for number, score in enumerate(compiled.sample(deck, 0, range(40))[0]):
            (position,), _ = compiled.follow(deck, 0, number)
            assert score == pytest.approx(compiled.program.step(position, 0).score, rel=1e-12)
            seen.add(score)
    assert len(seen) > 2
