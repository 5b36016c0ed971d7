"""The objectives that play whole games of real cards. They load the kernel only when they play."""

from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from deckopt.cards.effects import as_effects
from deckopt.cards.effects.vocabulary import Side
from deckopt.objectives.objective import Deck, Decks, Details, Scores
from deckopt.objectives.options import DISCOUNT, Casting, Discount, Start, Turns
from deckopt.objectives.real.objective import Mulligan, RealCards
from deckopt.objectives.real.whole import prospects, sides
from deckopt.objectives.real.whole.openings import Opening, by_rule
from deckopt.sim.mulligans import HAND

if TYPE_CHECKING:
    from deckopt.objectives.real.whole.plans import Needs
    from deckopt.objectives.real.whole.table import CardTable
    from deckopt.sim.real.whole.state import Game

LIFE, COMMANDER_LIFE = 20, 40
_SECONDS_A_STEP = 1.5e-7
_SECONDS_A_DIRECT_TURN = 5e-7


class Played(NamedTuple):
    """A row for each game."""

    scores: Scores
    hands: NDArray[np.int16]  # The kinds that were kept, as dealt.
    mulligans: NDArray[np.int16]
    looped: NDArray[np.int16]  # 1 where a turn was cut short.
    seconds: float  # Of one core for them all, reckoned from the work done and never timed.


class WholeGames(RealCards):
    turns: Turns = 5

    @cached_property
    def faces(self) -> list[list[Side]]:
        """Of each card, like `behaviours`."""
        faces = []
        for kind, (name, card) in enumerate(zip(self.names, self.behaviours, strict=True)):
            # A commander that did not stay in play would go back, to be cast again.
            types = "Permanent" * (kind >= len(self.cards))
            updates = (
                (side, {"name": side.name or name, "types": side.types or types})
                for side in as_effects.sides(card)
            )
            faces.append([side.model_copy(update=update) for side, update in updates])
        return faces

    @cached_property
    def table(self) -> "CardTable":
        from deckopt.objectives.real.whole import briefing, plans
        from deckopt.objectives.real.whole.table import CardTable
        from deckopt.sim.jit.structs import zeroed
        from deckopt.sim.real.whole.state import Game

        game = zeroed(Game)
        game.kinds, game.commanders = len(self.cards), len(self.commanders)
        game.turns, game.opponents = self.turns, self.table_size - 1
        game.life = game.opponent_life = COMMANDER_LIFE if self.commanders else LIFE
        game.first_draws[0], game.first_draws[1] = self.first_draws
        self.fill_shuffle(game.shuffle)
        self._set_goal(game)
        table = CardTable(game, self._played_faces(), self._worth)
        plans.write_plans(table, plans.assemblies(table) | dict.fromkeys(self._ways(table), 0))
        briefing.write_prospects(table)
        return table

    @cached_property
    def opening(self) -> Opening:
        return by_rule(self.mulligan, free=self.has_free_mulligan)

    def play(self, deck: Deck, seed: int, games: range, opening: Opening | None = None) -> Played:
        return self._play(copy(self.table.game), deck, seed, games, opening or self.opening)

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        game = copy(self.table.game)
        scores = [self._play(game, deck, seed, games, self.opening).scores for deck in decks]
        return np.reshape(scores, (len(decks), len(games)))

    def replay(self, deck: Deck, seed: int, game: int, opening: Opening | None = None) -> list[str]:
        from deckopt.objectives.real.whole.narration import narrate

        logged = copy(self.table.game)
        logged.is_logging = True
        played = self._play(logged, deck, seed, range(game, game + 1), opening or self.opening)
        loop = ["A turn was cut short: these cards seem to have a loop."] * int(played.looped[0])
        return [*narrate(self.table, logged), *loop, self._verdict(float(played.scores[0]))]

    def _play(self, game: "Game", deck: Deck, seed: int, games: range, opening: Opening) -> Played:
        from deckopt.sim.real.whole import games as kernel

        opening.write(game)
        scores, facts = np.zeros(len(games)), np.zeros((len(games), kernel.FACTS), np.int16)
        game.work = 0
        kernel.play_games(game, np.array(deck, np.int64), seed, games.start, scores, facts)
        columns = facts[:, :HAND], facts[:, kernel.MULLIGANS], facts[:, kernel.LOOPED]
        return Played(scores, *columns, _SECONDS_A_STEP * game.work)

    def _speed(self, turns: float, lines: float) -> float:
        """Games a second: a rough fit to real lists. More kinds and more digging take longer."""
        seeing = np.mean([prospects.of_card(faces[0]).cards > 0 for faces in self.faces])
        seconds_a_turn = 1e-6 * (1 + len(self.faces) / 4) * lines**0.5 * (1 + 15 * seeing)
        return float(round(1 / (turns * seconds_a_turn)))

    def _set_goal(self, game: "Game") -> None:
        """Fill in what the game is played for."""

    def _played_faces(self) -> list[list[Side]]:
        return self.faces

    def _worth(self, kind: int, casting: sides.Casting) -> float:
        return 0.0

    def _ways(self, table: "CardTable") -> list["Needs"]:
        return []

    def _verdict(self, score: float) -> str:
        return f"Score: {score:g}"


class KillTurn(WholeGames):
    """The turn on which the goldfish loses, or a goal is met; or else one after the last."""

    direction = "min"
    version = 3

    turns: Turns = 12
    life: int | None = Field(
        None, ge=1, le=1000, description="The opponent's: 20, or 40 in Commander"
    )
    want: str | None = Field(None, description='A goal in place of a win, such as "lands >= 6"')

    def check(self) -> None:
        super().check()
        if self.want is not None:
            self.table  # noqa: B018 (It reads the goal.)

    def games_per_second(self) -> float:
        from deckopt.objectives.real.whole.direct import keeps_turns_direct

        turns, most = min(self.turns, 7), np.array(self.setup.most)
        is_direct = [keeps_turns_direct(self.table.game, kind) for kind in range(len(most))]
        # The turns that are direct: about those before any other card is seen.
        share = 0 if self.commanders else (most[is_direct].sum() / most.sum()) ** (HAND + turns / 2)
        seconds = share * turns * _SECONDS_A_DIRECT_TURN + (1 - share) / self._speed(turns, 8)
        return float(round(1 / seconds))

    def partly_modelled(self, deck: Deck) -> dict[str, str]:
        cards = zip(self.names, self.behaviours, self.with_commanders(deck), strict=True)
        return {name: " ".join(card.unread) for name, card, n in cards if n and card.unread}

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        found = []
        for played in (self.play(deck, seed, games or range(0)) for deck in decks):
            turns, counts = np.unique(played.scores.astype(int), return_counts=True)
            shares = dict(zip(turns.tolist(), (counts / counts.sum()).tolist(), strict=True))
            metrics = {"mulligan_rate": float((played.mulligans > 0).mean())}
            found.append(Details(metrics, {"turn": shares}))
        return found

    def _set_goal(self, game: "Game") -> None:
        from deckopt.sim.real.whole.state import Goal

        game.goal, game.can_lose = Goal.KILL if self.want is None else Goal.WANT, True
        game.opponent_life = self.life or game.opponent_life

    def _ways(self, table: "CardTable") -> list["Needs"]:
        from deckopt.objectives.real.whole.plans import read_want

        most = self.with_commanders(np.array(self.setup.most)).tolist()
        return [] if self.want is None else read_want(table, self.want, self.names, most)

    def _verdict(self, score: float) -> str:
        if score > self.turns:
            return (
                f"{'Not won' if self.want is None else 'The goal is not met'} by turn {self.turns}."
            )
        return f"{'Won' if self.want is None else 'The goal is met'} on turn {score:g}."


class ManaSpent(WholeGames):
    """Total mana spent."""

    version = 3

    start: Start = "both"
    mulligan: Mulligan = "paris"
    casting: Casting = "greedy"

    def weights(self) -> Scores:
        return np.ones(self.turns)

    def games_per_second(self) -> float:
        weights = self.weights()
        planned = np.count_nonzero(weights >= 0.1 * weights[0])
        return self._speed(planned + (self.turns - planned) / 4, 1)

    def _set_goal(self, game: "Game") -> None:
        from deckopt.sim.real.whole.state import Goal

        game.goal, game.casts_pairs = Goal.SPEND, self.casting == "pairs"
        for turn, weight in enumerate(self.weights(), 1):
            game.weights[turn] = weight

    def _played_faces(self) -> list[list[Side]]:
        return [list(map(prospects.for_mana_alone, each)) for each in self.faces]

    def _worth(self, kind: int, casting: sides.Casting) -> float:
        value = self.behaviours[kind].value
        return len(casting.price.mana) + casting.price.xs if value is None else value


class DiscountIndex(ManaSpent):
    """Mana spent, with each turn worth `discount` times the one before."""

    turns: Turns = 20
    start: Start = "play"
    casting: Casting = "pairs"
    discount: Discount = DISCOUNT

    def weights(self) -> Scores:
        return np.power(self.discount, np.arange(self.turns))


class BoardMana(ManaSpent):
    """The mana value in play at each turn's end, summed. Rocks and the like count as nothing."""

    turns: Turns = 7
    mulligan: Mulligan = "london"

    def weights(self) -> Scores:
        return np.arange(self.turns, 0.0, -1)

    def _worth(self, kind: int, casting: sides.Casting) -> float:
        card = self.behaviours[kind]
        only_helps = card.helps and "creature" not in card.words
        return 0 if only_helps and card.value is None else super()._worth(kind, casting)
