"""Lands that make more than one mana, and the decks that play them."""

import re
from collections.abc import Callable

from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, full_text, symbols
from deckopt.decklists.tuning.staples.staple import Staple, if_saying, in_commander

LOTUS = r"sacrifice two lands\.\n.*three mana of any one"
STAGE = "becomes a copy of target land, except it has this"
_TEMPLE = r"Add \{C\}\{C\}\. Spend this mana only to cast colorless Eldrazi"
_NEXUS = "is every nonbasic land type"
_COFFERS = r"\n\{2\}, \{T\}: Add \{.\} for each \w+ you control\.$"


def _has_top_end(deck: Archetype) -> bool:
    """Such as Muxus, which is cast for its full price."""
    return deck.count(lambda card: card.mana_value == 6 and "Creature" in card.types) >= PLAYSET


def sol_lands(deck: Archetype) -> int:
    """Lands that tap for two colourless mana, such as Ancient Tomb."""
    most_ones = 2.5 * PLAYSET if _has_top_end(deck) else PLAYSET
    is_stompy = deck.mostly_generic >= 4 * PLAYSET and deck.one_drops <= most_ones
    # Such as Show and Tell, which wins by coming a turn early.
    if deck.giants >= PLAYSET and deck.mostly_generic >= 2 * PLAYSET and deck.lands >= 10:
        return 4
    is_eager = is_stompy or deck.fast_mana >= (2 if deck.is_singleton else PLAYSET)
    has_uses = deck.is_singleton or deck.mostly_generic >= max(deck.one_drops, 6)
    has_room = (deck.colour_count <= 2 + is_stompy or deck.is_turbo) and deck.lands >= 10
    return 4 * (is_eager and has_uses and has_room)


def _brief_sol_lands(deck: Archetype) -> int:
    """They leave when the next land comes, so only a deck that needs no next one wants four."""
    if deck.is_singleton:
        return sol_lands(deck) * (deck.is_turbo and deck.colour_count <= 3)
    is_all_in = deck.mostly_generic >= 4 * PLAYSET and deck.fast_mana >= PLAYSET
    copies = 4 if is_all_in and deck.coloured >= PLAYSET else int(deck.coloured >= PLAYSET + 2)
    if deck.coloured < PLAYSET and deck.fast_mana >= PLAYSET and not _for_nexus(deck):
        copies = 4
    return min(sol_lands(deck), copies) * (deck.mostly_generic >= deck.one_drops)


def _for_nexus(deck: Archetype) -> int:
    """Beside Planar Nexus each Urza land is a whole set, which a deck of little colour affords."""
    is_suited = deck.coloured <= deck.spells / 2 and deck.saying("^.*Eldrazi") < 4 * PLAYSET
    is_suited &= deck.colour_count <= 1 and deck.lands >= 20 and not deck.is_tron
    is_suited |= deck.colour_count == 0 and deck.lands >= 20
    return 8 * (is_suited and deck.mostly_generic >= 3 * PLAYSET)


def _for_a_few_eldrazi(deck: Archetype) -> int:
    return 4 * (deck.saying("^.*Eldrazi") >= 6 and not deck.is_affinity)


def _for_big_colourless(deck: Archetype) -> int:
    return 4 * (deck.count(lambda card: card.mana_value >= 7 and not card.colours) >= 7)


def _for_artifacts(copies: int) -> Callable[[Archetype], int]:
    return lambda deck: copies * (deck.artifacts >= 0.7 * deck.spells)


def _for_creatures(deck: Archetype) -> int:
    swarm = 11 if deck.is_singleton else 21
    is_suited = deck.cheap_creatures >= swarm and deck.mana_creatures >= swarm / 5
    is_suited &= deck.is_singleton or deck.is_main("G")
    return is_suited * (1 if deck.land_tutors >= PLAYSET else 4)


def _for_devotion(deck: Archetype) -> int:
    permanents = deck.count(lambda card: symbols(card) and not {"Instant", "Sorcery"} & card.types)
    is_ramp = min(deck.mana_creatures, deck.count(lambda card: symbols(card) > 1)) >= 7
    is_ramp &= deck.lands >= 20
    is_suited = is_ramp or deck.saying("devotion") >= PLAYSET - 1 or deck.is_singleton
    return 4 * (deck.colour_count == 1 and permanents >= deck.spells / 2 and is_suited)


def _for_one_big_turn(deck: Archetype) -> int:
    is_storm = deck.fast_mana >= 2.5 * PLAYSET and deck.rituals >= 2 * PLAYSET
    is_storm |= deck.rituals >= PLAYSET and deck.saying(r"you cast costs? \{1\} less") >= 6
    is_eager = is_storm or deck.saying("[Pp]roliferate") >= 2 * PLAYSET > deck.cheap_creatures
    return 8 * (is_eager and deck.one_drops <= 2 * PLAYSET and deck.lands >= 14)


def _for_coffers(deck: Archetype) -> int:
    is_suited = deck.colour_count <= 2 and deck.is_main("B", 0.6) and deck.lands >= 23
    has_uses = deck.land_tutors >= 2 or deck.saying("from outside the game") >= 3
    return 6 * (is_suited and has_uses and deck.cheap_creatures < 2 * PLAYSET)


def _for_fodder(deck: Archetype) -> int:
    fodder = r"^Creature(?s:.*)(When [^,.]* dies|cast this card from your grav)"
    return 3 * (deck.count(lambda c: c.mana_value <= 1 and re.search(fodder, full_text(c))) >= 6)


def _for_copied_lotus(deck: Archetype) -> int:
    """Three mana from one land repay whatever untaps it."""
    is_combo = deck.cheap_creatures < 2 * PLAYSET or deck.land_tutors >= 3
    return 8 * (deck.has_untappers and is_combo)


BIG_MANA = {
    "Planar Nexus and Urza's Tower": Staple(
        rf"{_NEXUS}|^Land — Urza's Tower", _for_nexus, "big mana", is_set=True
    ),
    "Urza lands": Staple(
        r"^Land — Urza's (Mine|Power-Plant|Tower)",
        lambda deck: 12 * deck.is_tron,
        "big mana",
        is_set=True,
    ),
    "Planar Nexus": Staple(_NEXUS, lambda deck: 4 * deck.is_tron, "completing those"),
    "Mishra's Workshop": Staple(
        r"Add \{C\}\{C\}\{C\}\. Spend this mana only to cast artifact", _for_artifacts(4), "speed"
    ),
    "Tolarian Academy": Staple(
        r"\n\{T\}: Add \{.\} for each artifact you", _for_artifacts(1), "your artifacts"
    ),
    "Ancient Tomb": Staple(
        r"\n\{T\}: Add \{C\}\{C\}\. [^.]* deals \d damage to you\.$", sol_lands, "speed"
    ),
    "Ugin's Labyrinth": Staple(
        "exile a colorless card with mana value 7", _for_big_colourless, "speed"
    ),
    "Eldrazi Temple": Staple(_TEMPLE, if_saying("^.*Eldrazi", 12, 4), "speed"),
    "Eye of Ugin": Staple(
        r"Eldrazi spells you cast cost \{2\} less", if_saying("^.*Eldrazi", 16, 3), "speed"
    ),
    "Lotus Field and Thespian's Stage": Staple(
        f"{LOTUS}|{STAGE}", _for_copied_lotus, "your untappers", is_set=True
    ),
    "Lotus Field": Staple(LOTUS, if_saying("Lands you control enter untapped", 5, 4), "big mana"),
    "Cabal Coffers and Urborg": Staple(
        f"{_COFFERS}|Each land is a Swamp", _for_coffers, "big mana", is_set=True, each=3
    ),
    "Cabal Coffers": Staple(_COFFERS, in_commander(1), "big mana"),
    "Crumbling Vestige": Staple(
        "enters, add one mana of any color",
        lambda deck: 4 * (deck.has_amulet or deck.returns_all_lands),
        "what untaps it",
    ),
    "Gaea's Cradle": Staple(
        r"\n\{T\}: Add \{.\} for each creature you control", _for_creatures, "your creatures"
    ),
    "Nykthos": Staple("mana of that color equal to your devotion", _for_devotion, "your devotion"),
    "Sandstone Needle": Staple(
        r"depletion counter from [^:]*: Add \{.\}\{.\}", _for_one_big_turn, "one big turn"
    ),
    "Tinder Farm": Staple(
        r"^Land\n.* tapped\.\n\{T\}: Add \{.\}\.\n\{T\}, Sacrifice [^:]*: Add \{.\}\{.\}",
        lambda deck: 3 * (_for_one_big_turn(deck) > 0 and deck.colour_count > 2),
        "one big turn",
    ),
    "Phyrexian Tower": Staple(
        r"\{T\}, Sacrifice a creature: Add \{.\}\{.\}", _for_fodder, "creatures that gladly die"
    ),
}

# These get what room the abilities leave.
MORE_BIG_MANA = {
    "Urza's Workshop": Staple(
        r"Add \{C\} for each Urza's land",
        lambda deck: _for_nexus(deck) // 2,
        "big mana",
        beside="Planar Nexus and Urza's Tower",
    ),
    "City of Traitors": Staple(
        r"When you play another land, .*\n\{T\}: Add \{C\}\{C\}", _brief_sol_lands, "speed"
    ),
    "Eldrazi Temple, for a few": Staple(_TEMPLE, _for_a_few_eldrazi, "speed"),
}
