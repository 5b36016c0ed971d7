"""`Game`: all that rules can do."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from deckopt.errors import InputError
from deckopt.game import mulligans
from deckopt.game.dealer import Dealer, Option, check_finite, check_number, check_zones
from deckopt.game.zones import Hidden, Names, Zone
from deckopt.sim.game.encoding import LARGEST, LIBRARY

TURN_COUNTERS = ("turn", "mulligans")  # The state that a game of turns keeps by itself.
_TRUTHS = (int, np.bool_, np.integer, type(None))


class Step:
    """What happens next. Rules get one from the game and return it."""


class _Drawn(Step):
    """It is easily taken for the card that was drawn, which it would silently never equal."""

    def _refuse(self) -> NoReturn:
        raise InputError(
            "game.draw does not give the cards. To see one, write `seen = game.look()` and "
            "`for card in seen`, and move it to the hand"
        )

    def __eq__(self, other: object) -> bool:
        return self._refuse() if isinstance(other, str) else self is other

    __hash__ = __iter__ = _refuse


DECIDED = Step()  # The position says what.
AGAIN = _Drawn()  # The cards are drawn already.


class Game(Dealer):
    """One game in progress. The state and zones that `@rules` names are its attributes too."""

    cards: tuple[str, ...]  # The kinds that the study lists.
    library: Zone
    hand: Zone
    in_play: Zone
    graveyard: Zone
    turn: int  # In a game of turns: from 1, and 0 in the opening.
    mulligans: int  # Those that `mulligan` has taken.

    _counters: Names
    _fractions: dict[str, int]  # Where each is among `_reals`, which are the cells as doubles.
    _reals: Any
    _fixed: tuple[str, ...]  # The attributes that rules cannot set.
    _attempts: Mapping[tuple[Any, ...], Any]

    def draw(self, count: int = 1, *, into: Zone | None = None, source: Zone | None = None) -> Step:
        """Draw cards. To return this is to have the function called again, from the top.

        In a game of turns the cards arrive at once, and the function may go on instead.

        Args:
            count: How many, at most as many as there are.
            into: The zone that gets them; by default the hand.
            source: A zone to take them from at random, and at once, in place of the library.
        """
        target = self.hand if into is None else into
        self._check_draw(count, self.library if source is None else source, target)
        if self._turns or source is not None:
            self._deal(int(count), self.library if source is None else source, target)
            return AGAIN
        self._draw_next(int(count), target)
        return DECIDED

    def look(self, count: int = 1) -> Zone:
        """Lift the top cards of the library into a zone, which the function must empty again.

        Args:
            count: How many, at most `len(game.library)`.
        """
        seen: Zone = self._parts["look"]
        self._check_put_away()
        self._check_draw(count, self.library, seen)
        self._deal(int(count), self.library, seen)
        return seen

    def search(self, *cards: str, into: Zone | None = None) -> str | None:
        """Look through the library, take one card, and shuffle. Gives the card, or None.

        Args:
            *cards: What may be taken. The rule of thumb takes the first that is there.
            into: The zone that gets it; by default the hand.
        """
        for card in cards:
            if isinstance(card, list | tuple):
                raise InputError("game.search takes each card by itself; write game.search(*cards)")
        self._reveal(self.library)
        self._library._mix(0)
        found = [card for card in cards if self._library._holds(card)]
        if not found:
            self.say("Search the library in vain")
            return None
        card = self.choose("Search for", found, usual=found[0])
        self.move(card, self.library, self.hand if into is None else into)
        return card

    def reveal(self, *zones: Zone) -> None:
        """Show the player hidden zones or the library, so that best play may use what they hold.

        Args:
            *zones: They stay hidden for cards that come later. No order is shown.
        """
        check_zones(*zones)
        self._reveal(*zones)

    def toss(self) -> bool:
        """Toss a coin: true for heads."""
        heads: bool = self._parts["tape"].toss()
        self.say("Toss a coin: heads" if heads else "Toss a coin: tails")
        return heads

    def win(self) -> Step:
        """End the game with a score of 1."""
        self._finish(1)
        return DECIDED

    def lose(self) -> Step:
        """End the game with a score of 0."""
        self._finish(0)
        return DECIDED

    def end(self, score: float) -> Step:
        """End the game with any score.

        Args:
            score: A finite number.
        """
        check_finite("a score", score)
        self._finish(score)
        return DECIDED

    def record(self, name: str, value: float) -> None:
        """Give reports a side metric: the mean of each game's last value, or 0 if it has none.

        Args:
            name: The column's name.
            value: A finite number, or true or false for a rate.
        """
        check_finite("a value to record", value)
        self._record(name, value)
        self.say(f"Record {name}: {value}")

    def play(self, card: str, count: int = 1) -> None:
        """Move cards from the hand into play.

        Args:
            card, count: As for `move`.
        """
        self.move(card, self.hand, self.in_play, count)

    def discard(self, card: str, count: int = 1) -> None:
        """Move cards from the hand to the graveyard.

        Args:
            card, count: As for `move`.
        """
        self.move(card, self.hand, self.graveyard, count)

    def move(self, card: str, source: Zone, target: Zone, count: int = 1) -> None:
        """Move cards between any two zones. If one is the library, it is shuffled.

        Args:
            card: The card's name.
            source: The zone that it leaves, which must hold that many.
            target: The zone that it goes to.
            count: How many copies.
        """
        check_zones(source, target)
        self._take(card, source, count, target is self.library or target._is_hidden)
        if target is self.library and count:
            self._library._mix(1)
        kind = self._kinds[card]
        if kind >= 0:
            self._cells[target._first + kind] += int(count)
        if self._log is not None:
            self._log.moved(card, source._name, target._name, int(count))

    def top(self, card: str, count: int = 1, *, source: Zone | None = None) -> None:
        """Put cards on top of the library, to be drawn next.

        Args:
            card, count: As for `move`.
            source: The zone that they leave; by default the hand.
        """
        self._put("top", card, count, self.hand if source is None else source)

    def bottom(self, card: str, count: int = 1, *, source: Zone | None = None) -> None:
        """Put cards on the bottom of the library, to be drawn last.

        Args:
            card, count, source: As for `top`.
        """
        self._put("bottom", card, count, self.hand if source is None else source)

    def shuffle(self, *zones: Zone) -> None:
        """Shuffle the library, with the cards of these zones.

        Args:
            *zones: The zones to empty.
        """
        check_zones(*zones)
        incoming = 0
        for zone in zones:
            incoming += 0 if zone is self.library else zone._total()
            if isinstance(zone, Hidden):
                self._cells[zone._owed] = 0
        self._library._mix(incoming)
        for zone in zones:
            if zone._is_hidden and zone._total():
                self._library._bury_secret()
            for kind in range(len(self.cards)):
                count = self._cells[zone._first + kind]
                self._cells[zone._first + kind] = 0
                self._cells[LIBRARY + kind] += count
        if self._log is not None:
            self._log.shuffled([zone._name for zone in zones])

    def mulligan(
        self,
        rule: str = "london",
        *,
        keep: bool | None = None,
        land: str | None = None,
        bottom: Iterable[str] | None = None,
        down_to: int | None = None,
        free: bool = False,
    ) -> None:
        """Keep the hand and go on, or take a mulligan and start the opening rule again.

        Best play chooses what to keep, and what goes to the bottom.

        Args:
            rule: "london", "paris" or "none". Or "forced", where a hand that is not to be kept is
                dealt again at no cost, as often as it takes, and there is no choice.
            keep: Whether the rule of thumb keeps this hand. A hand of 7 may go by its lands.
            land: The card that counts as a land; by default "land".
            bottom: The kinds that it puts on the bottom first. By default spare spells, from the
                last of `game.cards` to the first, and then lands.
            down_to: The size of the hand that is always kept; by default the one after three
                mulligans, or after two under Paris.
            free: Whether the first mulligan costs no card.
        """
        if not self._turns or self.turn:
            raise InputError("game.mulligan belongs in the function of @rules(opening=...)")
        if not isinstance(keep, _TRUTHS):  # A function would always count as true.
            raise InputError('keep must be true or false, such as keep=game.hand["land"] >= 2')
        if isinstance(bottom, str):
            raise InputError(f'bottom takes a list of cards, such as ["{bottom}"]')
        if rule == "forced":
            mulligans.forced(self, keep)
        else:
            mulligans.mulligan(self, self._attempts[rule, down_to, free], keep, land, bottom)

    def redraw(self, unwanted: Iterable[str] | Mapping[str, int]) -> None:
        """Set any part of the hand aside, draw as many cards, and shuffle that part back in.

        Args:
            unwanted: What the rule of thumb puts back: kinds, for all their copies, or a dict of
                counts. Best play chooses.
        """
        mulligans.redraw(self, unwanted)

    def choose(self, question: str, options: Iterable[Option], *, usual: Option) -> Option:
        """One of the options: `usual`, or under best play the one that scores best.

        Args:
            question: Names the choice in replays and advice.
            options: What the player may choose.
            usual: The option that the rule of thumb takes.
        """
        if not isinstance(options, Sequence):
            options = list(options)
        if usual not in options:
            raise InputError(f"the usual choice, {usual!r}, is not among {list(options)}")
        chosen = self._pick(options, usual)
        if self._log is not None and len(options) > 1:
            self._log.chose(question, chosen, usual)
        return chosen

    def say(self, text: str) -> None:
        """Add a line to a replay. It costs nothing otherwise, unless it reads hidden cards.

        Args:
            text: The line.
        """
        if self._log is not None:
            self._log.said(text)

    def __getattr__(self, name: str) -> Any:
        if name in self._fractions:
            return self._reals[self._fractions[name]]
        return self._cells[self._counters[name]]

    def __setattr__(self, name: str, value: float) -> None:
        if name in self._fixed:
            raise InputError(f"game.{name} cannot be set; use game.play, discard, move or shuffle")
        if self._turns and name in TURN_COUNTERS:
            raise InputError(f"game.{name} counts by itself; a turn ends when the function does")
        check_number(f"game.{name}", value)
        if name in self._fractions:
            if not abs(value) < math.inf:
                raise OverflowError(f"game.{name} is no longer a finite number. Cap it")
            self._reals[self._fractions[name]] = float(value) + 0.0  # Never -0.0.
            return
        cell = self._counters[name]
        if value != int(value):
            raise InputError(
                f"game.{name} holds whole numbers, not {value}; for fractions, start it at 0.0"
            )
        if not -LARGEST <= value <= LARGEST:
            raise OverflowError(f"game.{name} went beyond ±{LARGEST:,}. Cap it, or end the game")
        self._cells[cell] = int(value)


ATTRIBUTES = [name for name in (*Game.__annotations__, *vars(Game)) if not name.startswith("_")]
