"""Felix Weidemann's search: take a random step, and play until a t-test picks the better deck."""

import numpy as np
from pydantic import Field

from deckopt.objectives.objective import Deck
from deckopt.runner.evaluator import Evaluator, Searcher
from deckopt.stats import intervals

_FIRST_GAMES = 100
_DRAWS = 256  # Of a step, before a plain swap stands in for it.


class TTest(Searcher):
    proposals: int = Field(2000, ge=1, description="How many steps to try")
    alpha: float = Field(0.001, gt=0, lt=1, description="The level of the test")
    most_games: int = Field(100_000, ge=1, description="Past this many, the higher mean wins")
    paired: bool = Field(False, description="Play both decks on the same games")

    def search(self, evaluator: Evaluator) -> None:
        best = evaluator.baseline
        if best is None:
            best = evaluator.space.sample(evaluator.random, 1)[0]
        games: dict[bytes, int] = {}
        evaluator.score(best, _FIRST_GAMES, paired=self.paired)
        for _ in range(self.proposals):
            rival = _propose(evaluator, best)
            if self._beats(evaluator, rival, best, games):
                best = rival
            evaluator.recommend(best)

    def _beats(
        self, evaluator: Evaluator, rival: Deck, best: Deck, games: dict[bytes, int]
    ) -> bool:
        """`games` holds the size of each deck's sample, which only ever grows."""
        names = rival.tobytes(), best.tobytes()
        while True:
            sizes = [games.setdefault(name, _FIRST_GAMES) for name in names]
            if self.paired or evaluator.exact:
                both = evaluator.score([rival, best], min(sizes))
                first, second = both[0], both[1]
                p_value = 2 * intervals.p_value(first - second, 0.0)[0]
            else:
                first = evaluator.score(rival, sizes[0], paired=False)
                second = evaluator.score(best, sizes[1], paired=False)
                p_value = intervals.welch_p_value(first, second)
            if evaluator.exact or p_value < self.alpha or min(sizes) > self.most_games:
                # A tie goes to the newcomer, so that the search can cross a plateau.
                return bool(first.mean[0] >= second.mean[0])
            for name, size in zip(names, sizes, strict=True):
                if size == min(sizes):
                    games[name] = 2 * size


def _propose(evaluator: Evaluator, deck: Deck) -> Deck:
    """Move each free count by -1, 0 or +1; one kind takes up the remainder."""
    space, random = evaluator.space, evaluator.random
    steps = np.zeros((_DRAWS, len(deck)), np.int64)
    steps[:, space.free] = random.binomial(2, 0.5, (_DRAWS, len(space.free))) - 1
    if len(space.sizes) == 1 and len(space.free):
        lands = [kind for kind in space.free if space.cards[kind] == "land"]
        steps[:, (lands or space.free)[0]] -= steps.sum(axis=1)
    decks = (deck + steps)[steps.any(axis=1) & space.allows(deck + steps)]
    if not len(decks):
        decks = random.permutation(space.neighbours(deck))
    proposal: Deck = decks[0] if len(decks) else space.sample(random, 1)[0]
    return proposal
