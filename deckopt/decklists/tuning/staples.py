"""Lands that a kind of deck plays for their abilities, such as Wasteland or Urza's Saga.

No game without an opponent shows what they are worth, so these are rules of thumb. Each knows its
lands by their rules text, and its decks by the mix of their spells.
"""

import re
from collections.abc import Callable, Sequence, Set
from itertools import islice
from typing import NamedTuple

from deckopt.cards.card import Card
from deckopt.cards.real_deck import RealDeck
from deckopt.decklists.tuning.land_pool import asked_types, has_a_use, is_safe

_COLOURED_LANDS = 6  # That any coloured deck needs. One more for each further colour,
_FOR_ONE_DROPS = 14  # and these times the share of coloured one-drops.
_WITH_A_BASIC = r"(?i)unless (basic land|basic|Plains|Island|Swamp|Mountain|Forest)( or \w+)?"
_MAIN_COLOUR = 0.4  # Of the spells.
_SOUGHT_AFTER = 1.0  # Dollars. The price is the one hint in the data of what an ability is worth.


class Spells:
    """What kind of deck the spells make. The shares are of the spells."""

    def __init__(self, real: RealDeck, colours: Set[str], lands: int) -> None:
        self._cards = [(real.card(name), count) for name, count in real.list.played.items()]
        self.colours, self.lands = len(colours - {"C"}), lands
        self.is_commander = real.is_singleton
        self.coloured = self.share(lambda card: _symbols(card) > 0)
        self.one_drops = self.share(lambda card: card.mana_value == _symbols(card) == 1)
        self.artifacts = self.share(lambda card: "Artifact" in card.types)
        self.cheap_creatures = self.share(
            lambda card: "Creature" in card.types and card.mana_value <= 3
        )
        self.mana_creatures = self.saying(r"^.*Creature(?s:.*): Add ")
        filters = self.share(_is_filter)
        # Such a deck casts its coloured spells from colourless lands.
        self.is_tron = filters >= 0.1 and self.saying("for a land card") >= 0.08
        self.fast_mana = self.share(_is_fast_mana)
        # Those that a land of two colourless mana brings out a turn early.
        self.sped_up = self.share(_is_mostly_generic)

    def share(self, test: Callable[[Card], object]) -> float:
        total = sum(count for _, count in self._cards)
        return sum(count for card, count in self._cards if test(card)) / max(total, 1)

    def saying(self, pattern: str) -> float:
        return self.share(lambda card: re.search(pattern, _text(card)))

    def is_main(self, colour: str) -> bool:
        return self.share(lambda card: colour in card.colours) >= _MAIN_COLOUR

    @property
    def spare_lands(self) -> int:
        """Those that need make no colour."""
        needed = _COLOURED_LANDS + self.colours - 1 + _FOR_ONE_DROPS * self.one_drops
        return self.lands - round(3 if self.is_tron else needed * min(3 * self.coloured, 1))


def _text(card: Card) -> str:
    return f"{card.faces[0].type_line}\n{card.faces[0].oracle_text or ''}"


def _symbols(card: Card) -> int:
    return len(re.findall(r"\{[WUBRG](?:/[WUBRG])?\}", card.faces[0].mana_cost))


def _is_fast_mana(card: Card) -> bool:
    is_quick = card.mana_value == 0 or bool({"Instant", "Sorcery"} & set(card.types))
    return (is_quick and "Add " in _text(card)) or "from your hand: Add" in _text(card)


def _is_filter(card: Card) -> bool:
    is_rock = card.types == {"Artifact"} and card.mana_value > 0
    return is_rock and ": Add one mana of any color" in _text(card)


def _is_mostly_generic(card: Card) -> bool:
    cost = card.faces[0].mana_cost
    generic = sum(map(int, re.findall(r"\{(\d+)\}", cost))) + 2 * cost.count("X") + cost.count("C")
    return generic >= 2 and card.mana_value <= 4 and _symbols(card) <= 1


def _sol_lands(spells: Spells) -> int:
    is_eager = spells.fast_mana >= 0.1 or spells.sped_up >= 0.45
    is_suited = spells.sped_up >= max(spells.one_drops, 0.16) and spells.colours <= 2
    return 4 * (is_eager and is_suited and spells.lands >= 10)


def _brief_sol_lands(spells: Spells) -> int:
    is_all_in = spells.sped_up >= 0.45 and spells.coloured >= 0.3 and spells.fast_mana >= 0.1
    return min(_sol_lands(spells), 4 if is_all_in else 1) * (spells.coloured >= 0.15)


def _artifact_finders(spells: Spells) -> int:
    targets = spells.share(lambda card: "Artifact" in card.types and card.mana_value <= 1)
    has_targets = targets >= (0.05 if spells.is_commander else 0.14)
    return 4 * (spells.artifacts >= 0.35 and has_targets and spells.fast_mana < 0.4)


def _urza_lands(spells: Spells) -> int:
    """With few coloured spells a trial finds them too. It misjudges those cast through filters."""
    return 4 * (spells.is_tron and spells.spare_lands >= 12 and not spells.is_commander)


def _for_big_colourless(spells: Spells) -> int:
    return 4 * (spells.share(lambda card: card.mana_value >= 7 and not card.colours) >= 0.17)


def _for_creatures(spells: Spells) -> int:
    swarm = 0.3 if spells.is_commander else 0.55
    return 3 * (spells.cheap_creatures >= swarm and spells.mana_creatures >= swarm / 5)


def _for_devotion(spells: Spells) -> int:
    permanents = spells.share(lambda card: not {"Instant", "Sorcery"} & set(card.types))
    is_ramp = spells.mana_creatures >= 0.18 and spells.share(lambda card: _symbols(card) > 1) > 0.18
    is_suited = is_ramp or spells.saying("devotion") >= 0.1 or spells.is_commander
    return 4 * (spells.colours == 1 and permanents * spells.coloured >= 0.5 and is_suited)


def _for_rituals(spells: Spells) -> int:
    return 4 * (spells.fast_mana >= 0.25 and spells.one_drops <= 0.2 and spells.lands >= 14)


def _land_destroyers(spells: Spells) -> int:
    is_combo = spells.fast_mana > 0.13 or spells.saying("Dredge|graveyard onto the battlef") > 0.1
    is_tempo = spells.cheap_creatures >= 0.2 and spells.one_drops >= 0.1 and not is_combo
    is_suited = is_tempo and spells.lands >= 16 and not (spells.is_commander or _sol_lands(spells))
    return is_suited * {1: 4, 2: 4, 3: 3}.get(spells.colours, 0)


def _casual(spells: Spells, most_colours: int) -> int:
    """A long game of Commander has the time for a slow ability."""
    return spells.is_commander and spells.colours <= most_colours and spells.lands >= 32


class Staple(NamedTuple):
    text: str  # A pattern for the land's type line and rules text.
    copies: Callable[[Spells], int]
    purpose: str
    kinds: int = 1  # How many different lands may come in.


# In the order of their claim on the spare lands.
_STAPLES = [
    Staple(r"^Land — Urza's (Mine|Power-Plant|Tower)", _urza_lands, "seven mana early", kinds=3),
    Staple(r"\n\{T\}: Add \{C\}\{C\}\. [^.]* deals \d damage to you\.$", _sol_lands, "speed"),
    Staple(r"III — Search your library for an artifact", _artifact_finders, "your artifacts"),
    Staple(r"When you play another land, .*\n\{T\}: Add \{C\}\{C\}", _brief_sol_lands, "speed"),
    Staple(r"exile a colorless card with mana value 7", _for_big_colourless, "speed"),
    Staple(r"\n\{T\}: Add \{.\} for each creature you control", _for_creatures, "your creatures"),
    Staple(r"mana of that color equal to your devotion", _for_devotion, "your devotion"),
    Staple(r"depletion counter from [^:]*: Add \{.\}\{.\}", _for_rituals, "one big turn", kinds=2),
    Staple(
        r"draws three cards, then discards three",
        lambda spells: 4 * (spells.saying(r"Dredge \d") >= 0.15),
        "dredging",
    ),
    Staple(
        r"^Land Creature — Forest",
        lambda spells: spells.saying(r"for a (green )?creature card with mana value X") >= 0.07,
        "your creature tutors",
    ),
    Staple(
        r"\n\{T\}, Sacrifice [^:]*: Destroy target (nonbasic )?land\.$", _land_destroyers, "tempo"
    ),
    Staple(
        r"\n\{2\}, \{T\}: Add \{.\} for each \w+ you control\.$",
        lambda spells: _casual(spells, 1),
        "the late game",
    ),
    Staple(
        r"^Land\n\{T\}: Add \{C\}\.\n\{\d\}, \{T\}(, Pay [^:]*)?: Draw a card\.$",
        lambda spells: _casual(spells, 2),
        "the late game",
    ),
    Staple(r"enters, exile target player's graveyard", lambda s: _casual(s, 2), "graveyards"),
]


class Chosen(NamedTuple):
    name: str
    copies: int
    purpose: str


def staples(real: RealDeck, legal: Sequence[Card], colours: Set[str], lands: int) -> list[Chosen]:
    """For a list of spells alone, which is to have that many lands."""
    spells, chosen = Spells(real, colours, lands), list[Chosen]()
    fitting = [card for card in legal if card.colour_identity <= colours]
    fitting.sort(key=lambda card: (-(card.price or 0), card.name))
    real.list.cards.update({card.name: card for card in fitting} | real.list.cards)
    spare = spells.spare_lands
    for staple in _STAPLES:
        found = [card.name for card in fitting if re.search(staple.text, _text(card))]
        for name in found[: staple.kinds]:
            if (copies := min(int(staple.copies(spells)), real.legal_copies(name), spare)) > 0:
                chosen.append(Chosen(name, copies, staple.purpose))
                spare -= copies
    left = lands - sum(each.copies for each in chosen)
    is_picky = left < 7 or asked_types(real).keys() - {"artifact"}
    extras = 0 if is_picky else {1: min(left // 7, 3), 2: int(left >= 15)}.get(spells.colours, 0)
    main = set(filter(spells.is_main, colours))
    likely = (card for card in fitting if card.colour_identity and card.colour_identity <= main)
    free = (card.name for card in likely if _is_a_better_basic(real, card, spells))
    return chosen + [Chosen(name, 1, "an ability at little cost") for name in islice(free, extras)]


def _is_a_better_basic(real: RealDeck, card: Card, spells: Spells) -> bool:
    """Such as Karakas or Castle Locthwain. The search itself weighs channel and creature lands."""
    has_ability = re.search(r"\n(\{.\})*(, )?\{T\}: (?!Add)", _text(card))
    if not has_ability or (card.price or 0) < _SOUGHT_AFTER or has_a_use(real, card.name):
        return False
    is_for_legends = re.search("[Tt]arget legendary (?!creature to its)", _text(card))
    is_idle = is_for_legends and spells.saying("^Legendary Creature") < 0.1
    if is_idle or re.search(" loses |Prevent", _text(card)):  # Costly only for being scarce.
        return False
    land = real.played(card.name)
    is_quick = land.enters_tapped is False or re.fullmatch(_WITH_A_BASIC, str(land.enters_tapped))
    is_plain = land.mana_colours == card.colour_identity and not (land.life or land.instead)
    return bool(is_quick and is_plain and is_safe(real, card.name))
