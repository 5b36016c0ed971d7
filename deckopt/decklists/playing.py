"""What the jobs that play whole games of a list share."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from deckopt import limits
from deckopt.objectives.objective import Deck
from deckopt.objectives.real.whole import prospects
from deckopt.objectives.real.whole.learning import Policy, learn
from deckopt.objectives.real.whole.objective import Played, WholeGames
from deckopt.objectives.real.whole.openings import Opening
from deckopt.runner.meter import Meter
from deckopt.runner.runner import Answer, Job
from deckopt.runner.scorer import Purpose, derive_seed
from deckopt.runner.workers import Task

_TRIAL_GAMES = 24  # To learn how much work a game of this list is.
_TASK_SECONDS = 0.03
_TURNS = limits.TURNS + 2
_FEWEST_GAMES, _MOST_GAMES = 50, 400_000  # By default.
_FEWEST_TO_LEARN = 200


class Understanding(NamedTuple):
    """How much of a list the game can play. The commanders count as spells."""

    spells: int
    understood: int
    idle: int  # Understood, and of no use without an opponent.
    left_out: dict[str, list[str]]  # By card, lands too: the sentences that were not read.
    copies: dict[str, int]

    @property
    def share(self) -> float:
        return self.understood / max(self.spells, 1)


def understanding(objective: WholeGames, deck: Deck) -> Understanding:
    copies = dict(zip(objective.names, objective.with_commanders(deck).tolist(), strict=True))
    spells = understood = idle = 0
    left_out = {}
    for name, card, faces in zip(copies, objective.behaviours, objective.faces, strict=True):
        if card.unread and copies[name]:
            left_out[name] = card.unread
        if "land" not in faces[0].types.casefold().split():
            is_idle = not any(prospects.of_card(face).points > 0 for face in faces)
            spells += copies[name]
            understood += copies[name] * (not card.unread)
            idle += copies[name] * (is_idle and not card.unread)
    return Understanding(spells, understood, idle, left_out, copies)


class Playing(Job[Answer]):
    """Plays whole games of one list. By default, as many as fit in a few seconds.

    The pilot counts its work, so that number is the same on every machine.
    """

    def __init__(self, objective: WholeGames, deck: Deck, seed: int, meter: Meter) -> None:
        self.objective, self.deck, self.seed = objective, deck, seed
        self.meter, self.stage = meter, "playing"
        self._seconds_a_game, self._detail = 1.0, ""

    def progress(self) -> dict[str, Any]:
        return {"detail": self._detail}

    def try_out(self) -> None:
        """A few games that are not reported, which also give the speed."""
        seed = derive_seed(self.seed, Purpose.CHOICES)
        played: Played = self.meter.call(self.objective.play, self.deck, seed, range(_TRIAL_GAMES))
        self._seconds_a_game = played.seconds / _TRIAL_GAMES

    def games_in(self, seconds: float) -> int:
        """A round number that one core plays in about that time."""
        games = min(max(seconds / self._seconds_a_game, _FEWEST_GAMES), _MOST_GAMES)
        return int(float(f"{games:.1e}"))

    def play(
        self, opening: Opening, seed: int, games: range, absorb: Callable[[Played], None]
    ) -> None:
        size = max(int(_TASK_SECONDS / self._seconds_a_game), 1)

        def tasks() -> Iterator[Task]:
            for first in range(0, len(games), size):
                part = games[first : first + size]
                yield Task(
                    WholeGames.play, self.objective, (self.deck, seed, part, opening), len(part)
                )

        self.meter.fold(b"", tasks(), np.empty(0), lambda task, played: absorb(played))

    def learn_keeps(self, mulligans_taken: int, games: int) -> Policy:
        """On games of a seed of their own, so that no figure reported is flattered."""

        def collect(opening: Opening, count: int) -> Played:
            parts: list[Played] = []
            self.play(opening, derive_seed(self.seed, Purpose.SEARCH), range(count), parts.append)
            *columns, seconds = zip(*parts, strict=True)
            return Played._make([*map(np.concatenate, columns), sum(seconds)])

        self._detail = "learning which hands to keep"
        games = min(max(games, _FEWEST_TO_LEARN), _MOST_GAMES)
        policy = learn(self.objective, self.deck, mulligans_taken, games, collect)
        self._detail = ""
        return policy


class Totals:
    """Sums over games, whose memory does not grow with them."""

    def __init__(self) -> None:
        self.games = self.mulligans = self.looped = 0
        self.by_turn = np.zeros(_TURNS, np.int64)  # Games, where their scores are turns.
        self._sum = self._squares = 0.0

    def add(self, played: Played) -> None:
        self.games += len(played.scores)
        self.mulligans += int(np.count_nonzero(played.mulligans))
        self.looped += int(played.looped.sum())
        self._sum += float(played.scores.sum())
        # `@` would wake the threads of BLAS, which then spin for longer than the games take.
        self._squares += float(np.square(played.scores).sum())
        self.by_turn += np.bincount(played.scores.astype(int).clip(0, _TURNS - 1), None, _TURNS)

    @property
    def mean(self) -> float:
        return self._sum / self.games

    @property
    def se(self) -> float:
        return math.sqrt(max(self._squares / self.games - self.mean**2, 0) / max(self.games - 1, 1))
