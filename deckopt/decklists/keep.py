"""Keep or mulligan: one hand played out, against what a mulligan is worth."""

from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.as_listed import as_listed
from deckopt.decklists.named_cards import read_cards
from deckopt.decklists.playing import Playing, Totals, Understanding, understanding
from deckopt.errors import InputError
from deckopt.objectives.objective import Deck
from deckopt.objectives.real.whole.learning import Policy
from deckopt.objectives.real.whole.objective import KillTurn, WholeGames
from deckopt.objectives.real.whole.openings import Opening, by_rule
from deckopt.results import Listener
from deckopt.runner.meter import Meter
from deckopt.runner.runner import run_job
from deckopt.runner.scorer import Purpose, derive_seed
from deckopt.runner.workers import Workers
from deckopt.sim.mulligans import HAND

_SECONDS = 0.7  # Of one core by default, for each of the two figures.
_RACE_TURNS, _COMMANDER_RACE_TURNS = 6, 8  # A deck races if it wins half its games by then.
_RACE_GAMES = 200
_FEWEST_GAMES = 8  # For each choice of cards to put on the bottom, in each round.
_SPENDING = {"name": "mana-spent", "start": "play", "casting": "pairs"}


class Choice(NamedTuple):
    bottom: dict[str, int]
    kept: Totals
    mulligan: Totals
    policy: Policy  # For the hands after a mulligan.


class Verdict(NamedTuple):
    title: str
    objective: WholeGames
    objective_name: str
    is_slow: bool  # The deck does not race, so it is judged by the mana that it spends.
    seed: int
    hand: dict[str, int]
    cards_kept: int
    understanding: Understanding
    choice: Choice

    @property
    def gain(self) -> float:
        """Of keeping, in the score's own unit."""
        sign = 1 if self.objective.direction == "max" else -1
        return sign * (self.choice.kept.mean - self.choice.mulligan.mean)

    @property
    def se(self) -> float:
        return float(np.hypot(self.choice.kept.se, self.choice.mulligan.se))


def judge(
    real: RealDeck,
    hand: str,
    settings: Mapping[str, Any],
    *,
    mulligans: int = 0,
    games: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    on_progress: Listener | None = None,
) -> Verdict:
    """`mulligans` have been taken already. `settings` changes keys of the list's study."""
    if "objective.mulligan" in settings:
        raise InputError(
            "`keep` weighs London mulligans, and learns its own keeps. Leave that out."
        )
    held = _read_hand(real, hand)
    title = settings.get("title", f"Keep or mulligan: {real.list.title}")
    name = settings.get("objective.name", "kill-turn")
    if name != "kill-turn" and settings.keys() & {"objective.want", "objective.life"}:
        raise InputError(f"--want and --life are for kill-turn, and not for {name}.")
    defaults = {"name": name, "start": "play"} if name != "mana-spent" else _SPENDING
    objective, deck, games = as_listed(real, WholeGames, defaults, settings, games)
    settings = {key: value for key, value in settings.items() if not key.startswith("search")}
    with closing(Workers(workers)) as pool:
        run = partial(run_job, workers=pool, title=title, listener=on_progress)
        is_chosen = settings.keys() & {"objective.name", "objective.want", "objective.life"}
        is_slow = not is_chosen and not run(partial(_Racing, real, settings, seed))
        if is_slow:
            name, objective = "mana-spent", as_listed(real, WholeGames, _SPENDING, settings)[0]
        kept = min(HAND - mulligans + objective.has_free_mulligan, HAND)
        kinds = sorted(objective.cards.index(card) for card in held.elements())
        choice = run(partial(_Choosing, objective, deck, seed, kinds, mulligans, kept, games))
    read = understanding(objective, deck)
    return Verdict(title, objective, name, is_slow, seed, dict(held), kept, read, choice)


def _read_hand(real: RealDeck, text: str) -> Counter[str]:
    hand = read_cards(text, real.known, lambda name: real.listed(name, "--hand"))
    for name, count in hand.items():
        if count > real.counts.get(name, 0):
            has = f"only {real.counts[name]}" if name in real.counts else "none"
            raise InputError(f'--hand has {count} of "{name}", but the main deck has {has}.')
    if hand.total() != HAND:
        raise InputError(
            f"--hand has {hand.total()} cards. Give all seven as they were dealt, in the form "
            '"2 NAME; 5 NAME", and --mulligans N if some must go to the bottom.'
        )
    return +hand


class _Racing(Playing[bool]):
    """Whether the deck usually wins early enough for its kill turn to be what a hand is for."""

    def __init__(
        self, real: RealDeck, settings: Mapping[str, Any], seed: int, meter: Meter
    ) -> None:
        turns = _COMMANDER_RACE_TURNS if real.list.commanders else _RACE_TURNS
        settings = {**settings, "objective.turns": turns}
        objective, deck, _ = as_listed(real, KillTurn, {"name": "kill-turn"}, settings)
        super().__init__(objective, deck, seed, meter)

    def run(self) -> bool:
        self.try_out()
        totals = Totals()
        self.play(self.objective.opening, 0, range(_RACE_GAMES), totals.add)
        return bool(totals.by_turn[: self.objective.turns + 1].sum() >= totals.games / 2)


class _Choosing(Playing[Choice]):
    def __init__(
        self,
        objective: WholeGames,
        deck: Deck,
        seed: int,
        hand: list[int],
        mulligans: int,
        kept: int,
        games: int | None,
        meter: Meter,
    ) -> None:
        super().__init__(objective, deck, seed, meter)
        self._hand, self._mulligans, self._kept, self._games = hand, mulligans, kept, games

    def run(self) -> Choice:
        self.try_out()
        games = self._games or self.games_in(_SECONDS)
        opening = self._best_bottom(games // 2)
        policy = self.learn_keeps(self._mulligans + 1, 2 * games)
        kept, mulligan = Totals(), Totals()
        self.play(opening, self.seed, range(games), kept.add)
        # Other games, so that the two errors are independent.
        self.play(policy.opening, self.seed, range(games, 2 * games), mulligan.add)
        bottom = Counter(self.objective.cards[kind] for kind in opening.hand[: opening.bottom])
        return Choice(dict(bottom), kept, mulligan, policy)

    def _best_bottom(self, budget: int) -> Opening:
        """All choices play the same games, and the worse half drops out after each round."""
        count, base = HAND - self._kept, by_rule("none")
        left = {}
        for bottom in dict.fromkeys(combinations(self._hand, count)):
            rest = Counter(self._hand) - Counter(bottom)
            left[bottom] = base._replace(hand=[*bottom, *rest.elements()], bottom=count), Totals()
        rounds, first = (len(left) - 1).bit_length(), 0
        sign = 1 if self.objective.direction == "min" else -1
        while len(left) > 1:
            games = range(first, first + max(budget // rounds // len(left), _FEWEST_GAMES))
            for opening, totals in left.values():
                self.play(opening, derive_seed(self.seed, Purpose.RESCORING), games, totals.add)
            ranked = sorted(left.items(), key=lambda item: sign * item[1][1].mean)
            left, first = dict(ranked[: (len(left) + 1) // 2]), games.stop
        return next(iter(left.values()))[0]
