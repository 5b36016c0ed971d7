"""The objective `on-curve`. It loads its kernel only when it plays."""

from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from deckopt.cards.effects.fine_print import Played, as_played
from deckopt.cards.effects.usual_costs import Casting, UsualCosts, is_spell
from deckopt.errors import InputError
from deckopt.objectives.objective import BATCHES, Deck, Decks, Details, Scores
from deckopt.objectives.real.objective import RealCards
from deckopt.sim.mulligans import attempts

if TYPE_CHECKING:
    from deckopt.objectives.real.on_curve.encoding import Encoding
    from deckopt.objectives.real.on_curve.targets import Target, Targets

POINT = 0.01  # Of a chance.
_RAMPED_TO = 5  # Mana. Cheaper spells keep their turn, and `mana` shows them a turn early too.
_USUALLY = 0.6
_RAMP_GAMES = range(2**41, 2**41 + 4000)  # Far from those that are scored.
_RAMP_STEPS, _CLEAR = (250, 1000, len(_RAMP_GAMES)), 5  # Standard errors.


class OnCurve(RealCards):
    """The chance that the mana is there for a spell on its turn: the mean over every copy."""

    version = 6

    companion: dict[str, dict[str, Any]] = Field(
        default_factory=dict, max_length=1, description="A spell that {3} puts into the hand"
    )
    life_price: float = Field(0, ge=0, le=100, description="Points for each life that lands cost")
    tapped_price: float = Field(
        0, ge=0, le=100, description="Points for each turn that a tapped land holds back"
    )

    @property
    def probability(self) -> bool:
        return True

    def check(self) -> None:
        super().check()
        if all(card.counted is False for card in self.behaviours if card.cost):
            raise InputError("Every spell is ignored, so there is nothing to judge. Ignore fewer.")

    @property
    def outside(self) -> dict[str, dict[str, Any]]:
        return self.commanders | self.companion

    @cached_property
    def played(self) -> list[Played]:
        return list(map(as_played, self.behaviours))

    @cached_property
    def spells(self) -> list[int]:
        """Where the spells are among `behaviours`."""
        return [kind for kind, card in enumerate(self.played) if is_spell(card)]

    @cached_property
    def usual_deck(self) -> Deck:
        """The user's list, or else a middling deck. It fixes the turns for all that are scored."""
        listed = np.array(self.listed)
        middling = (np.array(self.setup.least) + self.setup.most + 1) // 2
        scale = min(self.setup.sizes[-1] / max(middling.sum(), 1), 1)
        return listed if listed.sum() >= self.setup.sizes[0] / 2 else (middling * scale).astype(int)

    @cached_property
    def _costs(self) -> UsualCosts:
        return UsualCosts(self.played, self.with_commanders(self.usual_deck).tolist())

    @cached_property
    def usual_costs(self) -> dict[int, Casting]:
        """By kind, before any ramp."""
        return {
            kind: self._costs.of(self.played[kind], is_companion=self.names[kind] in self.companion)
            for kind in self.spells
        }

    def on_turn(self, place: int, turn: int) -> Casting:
        """One of `spells`, at what the deck pays for it on another turn than its own."""
        kind = self.spells[place]
        is_companion = self.names[kind] in self.companion
        casting = self._costs.on_turn(self.played[kind], turn, is_companion=is_companion)
        return casting._replace(uncounted=self.usual_costs[kind].uncounted)

    def price_spells_in(self, shares: Scores) -> None:
        """Take the usual costs from this mix of the cards, and not from the user's list."""
        vars(self)["_costs"] = UsualCosts(self.played, [*shares, *[1] * len(self.outside)])
        vars(self).pop("usual_costs", None)
        vars(self).pop("_encoding", None)

    @cached_property
    def castings(self) -> list[Casting]:
        """Of each of `spells`. One that the deck ramps to is due when it usually has the mana."""
        from deckopt.objectives.real.on_curve.targets import Target

        castings = list(self.usual_costs.values())
        sooner = [
            (place, self.on_turn(place, turn))
            for place, (kind, casting) in enumerate(self.usual_costs.items())
            if len(casting.modes[0]) >= _RAMPED_TO and not self.played[kind].turn
            if self._encoding.has_ramp
            for turn in range(casting.turn - 1, 1, -1)
        ]
        if sooner and self.usual_deck.sum() >= self.setup.sizes[0] / 2:
            amounts = [
                Target(Casting((f"{{{len(early.modes[0])}}}",), early.turn), self.words_of(place))
                for place, early in sooner
            ]
            for (place, early), is_usual in zip(sooner, self._are_usual(amounts), strict=True):
                if is_usual:
                    castings[place] = early
        if all(casting.uncounted for casting in castings):  # Then nothing else is judged.
            return [casting._replace(uncounted="") for casting in castings]
        return castings

    def _are_usual(self, amounts: "list[Target]") -> list[bool]:
        """Whether each is castable in most games. It is played for until that is clear."""
        from deckopt.objectives.real.on_curve.targets import Targets

        targets = Targets(self.encoding(), amounts)
        won, asked, played = np.zeros(len(amounts)), np.ones(len(amounts), bool), 0
        usual = asked.copy()
        for games in _RAMP_STEPS:
            part, played = _RAMP_GAMES[played:games], games
            won += targets.count(self.usual_deck, 0, part, asked).castable
            usual[asked] = won[asked] >= _USUALLY * games
            asked &= abs(won - _USUALLY * games) < _CLEAR * np.sqrt(games) / 2
        return list(map(bool, usual))

    def words_of(self, place: int) -> frozenset[str]:
        """Of one of `spells`: what a land that pays only for some spells can ask of it."""
        return self.played[self.spells[place]].words

    def copies(self, deck: Deck) -> Deck:
        """Of each of `spells`."""
        return self.with_commanders(deck)[self.spells]

    def weights(self, deck: Deck) -> Scores:
        """The copies that count."""
        return np.where([bool(each.uncounted) for each in self.castings], 0.0, self.copies(deck))

    @property
    def spell_targets(self) -> "list[Target]":
        from deckopt.objectives.real.on_curve.targets import Target

        return [
            Target(casting, self.words_of(place)) for place, casting in enumerate(self.castings)
        ]

    @cached_property
    def targets(self) -> "Targets":
        from deckopt.objectives.real.on_curve.targets import Targets

        return Targets(self.encoding(), self.spell_targets)

    @cached_property
    def hands(self) -> "Targets":
        """For playing hands out, which needs no target."""
        from deckopt.objectives.real.on_curve.targets import Targets

        return Targets(self.encoding(), [])

    def pair_with(self, first: "OnCurve") -> None:
        """Judge the spells that both have on the turns of `first`, and shuffle alike."""
        theirs = dict(
            zip((first.names[kind] for kind in first.spells), first.castings, strict=True)
        )
        for place, kind in enumerate(self.spells):
            if self.names[kind] in theirs:
                casting = self.on_turn(place, theirs[self.names[kind]].turn)
                self.castings[place] = casting._replace(uncounted=self.castings[place].uncounted)
        places = [first.cards.index(name) if name in first.cards else 0 for name in self.cards]
        counts = [
            first.listed[at] * (n in first.cards) for n, at in zip(self.cards, places, strict=True)
        ]
        self.targets.take_slots([sum(first.listed[:at]) for at in places], counts)

    def encoding(self) -> "Encoding":
        """The cards and the rules, as the kernel reads them. The caller may add to it."""
        return copy(self._encoding)

    @cached_property
    def _encoding(self) -> "Encoding":
        from deckopt.objectives.real.on_curve.encoding import Encoding

        encoding = Encoding(self.played, self.usual_costs, self.table_size)
        game = encoding.game
        game.kinds, game.commanders = len(self.cards), len(self.commanders)
        game.first_draws[0], game.first_draws[1] = self.first_draws
        for number, attempt in enumerate(attempts(self.mulligan, free=self.has_free_mulligan)):
            game.attempts[number] = attempt
        self.fill_shuffle(game.shuffle)
        return encoding

    def sample(self, decks: Decks, seed: int, games: range) -> Scores:
        return np.roll(self._sums(decks, seed, games, len(games)), -games.start, axis=1)

    def sample_sums(self, decks: Decks, seed: int, games: range) -> Scores:
        return self._sums(decks, seed, games, BATCHES)

    @property
    def is_priced(self) -> bool:
        return bool(self.life_price or self.tapped_price)

    def refuse_prices(self) -> None:
        if self.is_priced:
            raise InputError(
                "This command shows life and tapped lands, and puts no price on them. "
                "Remove life_price and tapped_price, or use `deckopt tune`."
            )

    def _sums(self, decks: Decks, seed: int, games: range, columns: int) -> Scores:
        from deckopt.objectives.real.on_curve.targets import new_facts

        sums, game = np.zeros((len(decks), columns)), self.targets.new_game()
        facts = new_facts() if self.is_priced else np.zeros(0)
        for deck, row in zip(np.array(decks, np.int64, order="C"), sums, strict=True):
            if games:
                weights = self.weights(deck)
                total = max(weights.sum(), 1)
                game.life_price = POINT * self.life_price * total
                game.tapped_price = POINT * self.tapped_price * total
                self.targets.score(game, deck, seed, games, weights, row, facts)
                row /= total  # Without prices, whole numbers until now: equal decks tie exactly.
        return sums

    def details(self, decks: Decks, seed: int, games: range | None) -> list[Details]:
        from deckopt.objectives.real.on_curve.targets import new_facts
        from deckopt.sim.real.on_curve.state import DELAYS, LIFE

        found, games = [], games or _RAMP_GAMES
        for deck in np.array(decks, np.int64, order="C"):
            weights, total, facts = self.weights(deck), np.zeros(1), new_facts()
            self.targets.score(self.targets.new_game(), deck, seed, games, weights, total, facts)
            sums = {"on_curve": total[0] / max(weights.sum(), 1)}
            sums |= {"life_lost": facts[LIFE], "turns_held_back": facts[DELAYS]}
            found.append(Details({name: float(sums[name] / len(games)) for name in sums}))
        return found

    def games_per_second(self) -> float:
        turns = sum(turn for turn, _ in {(c.turn, c.modes[0]) for c in self.usual_costs.values()})
        has_helpers = any(card.helps or card.cycled for card in self.played)
        return 1e9 / (170 + turns * (100 if has_helpers else 25) + 2500 * self.is_priced)

    def replay(self, deck: Deck, seed: int, game: int) -> list[str]:
        from deckopt.objectives.real.game_log import log_lines
        from deckopt.sim.real.on_curve.state import DELAYS, LIFE

        lines, games = [], range(game, game + 1)
        counted = self.targets.count(deck, seed, games).castable
        for place in np.flatnonzero(self.weights(deck)):
            logged, score = self.targets.new_game(), np.zeros(1)
            logged.log.is_on = True
            self.targets.score(logged, deck, seed, games, np.eye(len(self.spells))[place], score)
            turn = self.castings[place].turn
            verdict = f"{'castable' if counted[place] else 'not castable'} on turn {turn}"
            if counted[place] and not score[0]:  # A logged game takes no shortcut.
                verdict += ", but by other land drops than these"
            lines += [f"{self.names[self.spells[place]]}: {verdict}."]
            lines += [f"  {line}" for line in log_lines(logged.log, self.names)]
        if self.is_priced:
            logged = self.targets.new_game()
            logged.log.is_on = True
            facts = self.targets.play_hands(deck, seed, games, logged)
            lines += [f"Played out: {facts[LIFE]:g} life lost, {facts[DELAYS]:g} turns held back."]
            lines += [f"  {line}" for line in log_lines(logged.log, self.names)]
        return lines
