"""The objective `pool-value`. It loads its kernel only when it plays."""

from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from pydantic import Field

from deckopt.cards.ratings import MOST, read_ratings
from deckopt.document import Table
from deckopt.errors import InputError
from deckopt.objectives.objective import BATCHES, Deck, Decks, Scores
from deckopt.objectives.options import Discount, Start
from deckopt.objectives.real.objective import RealCards
from deckopt.objectives.real.pool import worth
from deckopt.objectives.real.pool.colours import Pool
from deckopt.sim.mulligans import attempts

if TYPE_CHECKING:
    from deckopt.sim.real.pool.state import Game

RATING = "rating"  # In standard deviations above the average card of its set.


class PoolValue(RealCards):
    """The worth of the spells that a deck gets to cast, with earlier turns counting more."""

    version = 2
    card_properties = RealCards.card_properties | {RATING}
    constants: ClassVar[worth.Constants] = worth.FITTED

    start: Start = "both"
    turns: int = Field(9, ge=1, le=20, description="How many turns are played")
    discount: Discount = worth.FITTED.discount
    ratings: str | None = Field(None, description="A file of card ratings, such as 17Lands'")

    def check(self) -> None:
        if self.commanders:
            raise InputError("pool-value is for Limited, and plays no commander. Leave it out.")
        for name in self.cards:
            rating = self._properties(name).get(RATING, 0)
            if type(rating) not in (int, float) or not abs(rating) <= MOST:
                raise InputError(
                    f"deck.cards.{name}.{RATING} must be a number of standard deviations above "
                    "the average card, such as 1.5 or -0.5."
                )
        super().check()
        self.known_ratings  # noqa: B018 (It reads the file.)

    @cached_property
    def known_ratings(self) -> dict[str, float]:
        """Of the cards that have one. A card's own key counts before the file."""
        given = {name: self._properties(name).get(RATING) for name in self.cards}
        own = {name: rating for name, rating in given.items() if rating is not None}
        if self.ratings is None:
            return own
        return read_ratings(self.setup.folder / self.ratings).of(self.cards) | own

    @property
    def fingerprint(self) -> str:
        """Changes with the file of ratings, so that a resumed run does not mix two."""
        return repr(self.known_ratings) if self.ratings else ""

    @cached_property
    def worths(self) -> list[float]:
        """What playing each card scores on turn one."""
        cards = zip(self.behaviours, self._ratings, strict=True)
        return [worth.worth(card, rating, self.constants) for card, rating in cards]

    @cached_property
    def pool(self) -> Pool:
        cards = zip(self.behaviours, self._ratings, strict=True)
        qualities = [worth.quality(card, rating, self.constants) for card, rating in cards]
        return Pool(self.behaviours, qualities, self.setup.legal or self.setup)

    @cached_property
    def _ratings(self) -> list[float]:
        if known := self.known_ratings:
            return [
                worth.in_its_colours(card, known[name], self.constants)
                if name in known
                else worth.UNRATED
                for name, card in zip(self.cards, self.behaviours, strict=True)
            ]
        return [worth.without_ratings(card, self.constants) for card in self.behaviours]

    def splash_prices(self, decks: Decks) -> Scores:
        """What each deck pays in every game for its spells of a third colour.

        With no opponent, a stumble on colours costs some turns of a spell, and never the game.
        """
        return self.pool.splashed(decks).astype(np.float64) * self.constants.splash

    def assumptions(self) -> list[str]:
        cards = zip(self.cards, self.behaviours, strict=True)
        spells = [name for name, card in cards if card.cost and card.value is None]
        if not (unrated := [name for name in spells if name not in self.known_ratings]):
            return []
        if not self.known_ratings:
            return [
                "There are no ratings, so the score rests on mana and curve alone, prefers "
                "creatures, and knows no bomb from filler. Give 17Lands' card table as --ratings, "
                "or in a study as objective.ratings."
            ]
        return [
            "These have no rating, and count as poor, one standard deviation below average: "
            f"{'; '.join(unrated)}."
        ]

    def starts(self) -> Decks:
        return self.pool.starts()

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        sums = self._play(copy(self._game), decks, seed, games, max(len(games), 1))
        return np.roll(sums, -games.start, axis=1)[:, : len(games)]

    def sample_sums(self, decks: Decks, seed: int, games: range) -> Scores:
        return self._play(copy(self._game), decks, seed, games, BATCHES)

    def games_per_second(self) -> float:
        return 1e9 / (150 + 150 * self.turns)

    def explain(self, deck: Deck) -> list[Table]:
        from deckopt.objectives.real.pool.questions import answers

        return answers(self, deck)

    def replay(self, deck: Deck, seed: int, game: int) -> list[str]:
        from deckopt.objectives.real.game_log import log_lines

        logged = copy(self._game)
        logged.log.is_on = True
        score = self._play(logged, deck[None], seed, range(game, game + 1), 1)[0, 0]
        lines = log_lines(logged.log, [self.cards[kind] for kind in self._order])
        price = float(self.splash_prices(deck[None])[0])
        return [*lines, f"Score: {score:g}" + f", after {price:g} for the splash" * bool(price)]

    def _play(self, game: "Game", decks: Decks, seed: int, games: range, columns: int) -> Scores:
        from deckopt.sim.real.pool.games import play_games

        prices = self.splash_prices(decks := np.asarray(decks, np.int64))
        decks = np.ascontiguousarray(decks[:, self._order])
        nearest = np.abs(decks[:, None] - self._homes).sum(axis=2).argmin(axis=1)
        sums, seed = np.zeros((len(decks), columns)), (seed + 2**63) % 2**64 - 2**63
        play_games(game, decks, self._homes[nearest], seed, (games.start, games.stop), sums)
        played = np.bincount(np.arange(games.start, games.stop) % columns, minlength=columns)
        return sums - np.outer(prices, played)

    @cached_property
    def _order(self) -> list[int]:
        """The kernel's kinds. Where cards must share slots, those of like cost do."""
        pool = self.pool
        return sorted(range(len(self.cards)), key=lambda k: (not pool.is_land[k], pool.costs[k]))

    @cached_property
    def _homes(self) -> Decks:
        """A deck is laid out like the nearest plain pair, so a swap changes few other cards."""
        pairs = self.pool.pairs()
        return np.ascontiguousarray(
            (pairs if len(pairs) else self.pool.least[None])[:, self._order]
        )

    @cached_property
    def _game(self) -> "Game":
        from deckopt.objectives.real.pool.encoding import UNITS, Encoding

        cards = [self.behaviours[kind] for kind in self._order]
        game = Encoding(cards, [self.worths[kind] for kind in self._order]).game
        game.turns, game.stranded_cost = self.turns, round(UNITS * self.constants.stranded)
        game.shuffle.smooths = self.smoothing == "arena"
        game.first_draws[0], game.first_draws[1] = self.first_draws
        for turn in range(1, self.turns + 1):
            game.weights[turn] = self.discount ** (turn - 1) / UNITS
        for number, attempt in enumerate(attempts(self.mulligan, free=self.has_free_mulligan)):
            game.attempts[number] = attempt
        return game
