"""A user's objective that builds on another."""

import math
from collections.abc import Hashable
from typing import Any, Literal, Self

from pydantic import Field

from deckopt.errors import InputError
from deckopt.objectives.objective import Decks, Details, Objective, Setup


class Wrapper(Objective):
    """An objective around another. Write `exact`, `sample` or both, and call those of `inner`.

    The direction, the speeds, the starts and the side metrics are those of `inner`.

    Example:
        >>> class FewFives(Wrapper):
        ...     def exact(self, decks):
        ...         return self.inner.exact(decks) - decks[:, self.cards.index("5-drop")]
        >>> own = FewFives(inner=deckopt.objective("mana-spent", turns=5))
        >>> deckopt.run("limited-curve", objective=own).best.deck["5-drop"]
        0
    """

    inner: Objective = Field(exclude=True)

    def bind(self, setup: Setup, shared: dict[Hashable, Any] | None = None) -> Self:
        if type(self).exact is Objective.exact and type(self).sample is Objective.sample:
            raise InputError(
                f"{type(self).__name__} scores nothing. Give it exact, sample or both."
            )
        around_bound = self.model_copy(update={"inner": self.inner.bind(setup, shared)})
        return Objective.bind(around_bound, setup, shared)

    @property
    def direction(self) -> Literal["max", "min"]:  # type: ignore[override]
        return self.inner.direction

    @property
    def card_properties(self) -> frozenset[str]:  # type: ignore[override]
        return self.inner.card_properties

    def games_per_second(self) -> float:
        return 0.0 if type(self).sample is Objective.sample else self.inner.games_per_second()

    def exact_seconds(self, decks: int) -> float:
        return math.inf if type(self).exact is Objective.exact else self.inner.exact_seconds(decks)

    @property
    def solves_before_sampling(self) -> bool:
        return self.inner.solves_before_sampling

    def starts(self) -> Decks:
        return self.inner.starts()

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        return self.inner.details(decks, seed, games)
