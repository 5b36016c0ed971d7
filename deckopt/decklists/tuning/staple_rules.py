"""Lands that a kind of deck plays for their abilities, such as Wasteland or Urza's Saga.

No game without an opponent shows what they are worth, so these are rules of thumb. Each knows its
lands by their rules text, and its decks by their spells.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, full_text, symbols

_LOTUS = r"sacrifice two lands\.\n.*three mana of any one"
_STAGE = "becomes a copy of target land, except it has this"
_BOUNCE = r"return a land you control to its owner's hand\.\n\{T\}: Add \{[WUBRG]\}\{"
_GRAVE_HATE = r"enters, exile target player's graveyard"
_ANSWERS = (
    rf"{_GRAVE_HATE}|Return target legendary creature to its|: Untap target attacking creature\."
    r"|Destroy target land\. Its controller may|target creature you control gains protection"
)


def _sol_lands(deck: Archetype) -> int:
    is_stompy = deck.mostly_generic >= 4 * PLAYSET and deck.one_drops <= PLAYSET
    # Such as Show and Tell, which wins by coming a turn early.
    if deck.giants >= PLAYSET and deck.mostly_generic >= 2 * PLAYSET and deck.lands >= 10:
        return 4
    is_eager = is_stompy or deck.fast_mana >= (2 if deck.is_singleton else PLAYSET)
    has_uses = deck.is_singleton or deck.mostly_generic >= max(deck.one_drops * 0.8, 6)
    has_room = (deck.colour_count <= 2 + is_stompy or deck.is_turbo) and deck.lands >= 10
    return 4 * (is_eager and has_uses and has_room)


def _brief_sol_lands(deck: Archetype) -> int:
    """They leave when the next land comes, so only a deck that needs no next one wants four."""
    if deck.is_singleton:
        return _sol_lands(deck) * (deck.is_turbo and deck.colour_count <= 3)
    is_all_in = deck.mostly_generic >= 4 * PLAYSET and deck.fast_mana >= PLAYSET
    copies = 4 if is_all_in and deck.coloured >= PLAYSET else int(deck.coloured >= PLAYSET + 2)
    return min(_sol_lands(deck), copies) * (deck.mostly_generic >= deck.one_drops)


def _artifact_finders(deck: Archetype) -> int:
    targets = deck.count(lambda card: "Artifact" in card.types and card.mana_value <= 1)
    if deck.is_singleton:
        return deck.artifacts >= 3 * PLAYSET and targets >= 2
    is_grinding = (_recurs_lands(deck) or _untaps_new_lands(deck)) and targets >= 2
    has_toolbox = deck.trinkets >= 2 or (deck.trinkets == 1 and targets > PLAYSET)
    is_grinding |= has_toolbox and deck.colour_count <= 2 and deck.lands >= 19
    return 4 * (is_grinding or (deck.artifacts >= 13 and targets >= 6 and deck.rituals < PLAYSET))


def _for_big_colourless(deck: Archetype) -> int:
    return 4 * (deck.count(lambda card: card.mana_value >= 7 and not card.colours) >= 6)


def _for_creatures(deck: Archetype) -> int:
    swarm = 11 if deck.is_singleton else 21
    return 3 * (deck.cheap_creatures >= swarm and deck.mana_creatures >= swarm / 5)


def _for_devotion(deck: Archetype) -> int:
    permanents = deck.count(lambda card: symbols(card) and not {"Instant", "Sorcery"} & card.types)
    is_ramp = min(deck.mana_creatures, deck.count(lambda card: symbols(card) > 1)) >= 7
    is_suited = is_ramp or deck.saying("devotion") >= PLAYSET - 1 or deck.is_singleton
    return 4 * (deck.colour_count == 1 and permanents >= deck.spells / 2 and is_suited)


def _for_one_big_turn(deck: Archetype) -> int:
    is_storm = deck.fast_mana >= 2.5 * PLAYSET and deck.rituals >= 2 * PLAYSET
    is_eager = is_storm or deck.saying("[Pp]roliferate") >= 2 * PLAYSET > deck.cheap_creatures
    return 8 * (is_eager and deck.one_drops <= 2 * PLAYSET and deck.lands >= 14)


def _recurs_lands(deck: Archetype) -> bool:
    loam = r"land cards? from your graveyard to your hand"
    return deck.saying(rf"{loam}|^Artifact\n.*play land(s| cards) from your graveyard") >= 3


def _land_destroyers(deck: Archetype) -> int:
    free_counters = deck.saying(r"rather than pay(?s:.*)Counter target spell unless")
    is_aggro = deck.cheap_creatures >= 2 * PLAYSET and deck.one_drops >= PLAYSET
    is_tempo = (is_aggro and deck.colour_count <= 2) or free_counters >= 3
    is_tempo &= not (deck.is_combo or _sol_lands(deck) or deck.mana_creatures >= 3 * PLAYSET)
    is_prison = deck.colour_count == 0 and deck.saying(r"cost \{1\} more to cast") >= PLAYSET
    is_prison |= deck.saying(r"Each player.*sacrifices a land") >= 3 or _recurs_lands(deck)
    is_suited = (is_tempo or is_prison) and deck.lands >= 16 and not deck.is_singleton
    return is_suited * {0: 4, 1: 4, 2: 4, 3: 3}.get(deck.colour_count, 0)


def _for_ponza(deck: Archetype) -> int:
    """An opponent whose lands are swapped for basics soon has none left to find."""
    swaps = deck.saying(r"may search (their|his or her) library for a basic land")
    return 8 * (swaps >= 2.5 * PLAYSET and deck.colour_count <= 2)


def _for_own_land_destruction(deck: Archetype) -> int:
    """Cleansing Wildfire on an indestructible land ramps and draws."""
    swaps = deck.saying(r"Destroy target land\. Its controller may search(?s:.*)Draw a card")
    return 8 * (swaps >= 3 and not _for_ponza(deck))


def _for_creature_types(deck: Archetype) -> int:
    asking = r"you control a Demon|Ninjutsu|(?m:^Other [A-Z]\w+( creature)?s you control get)"
    # Cavern of Souls is colourless for most other spells, and leaves less room.
    has_room = deck.lands >= 21 + _for_a_tribe(deck) // 2 * (deck.colour_count == 2)
    return 3 * (deck.saying(asking) >= PLAYSET - 1 and deck.colour_count <= 2 and has_room)


def _for_a_tribe(deck: Archetype) -> int:
    enough = (4 if deck.colour_count == 1 else 5) * PLAYSET
    others = deck.count(lambda card: symbols(card) and "Creature" not in card.types)
    return 4 * (deck.tribe >= enough and max(deck.mana_creatures, others) < 2 * PLAYSET)


def _for_a_long_game(deck: Archetype) -> int:
    has_tokens = deck.saying("tokens you control enter") >= 3
    is_suited = deck.is_control and deck.lands >= 25 and deck.colour_count <= 2
    return (2 + has_tokens) * (is_suited and not _for_ponza(deck))


def _for_fodder(deck: Archetype) -> int:
    fodder = r"^Creature(?s:.*)(When [^,.]* dies|cast this card from your grav)"
    return 3 * (deck.count(lambda c: c.mana_value <= 1 and re.search(fodder, full_text(c))) >= 6)


def _for_untappers(deck: Archetype) -> int:
    untappers = deck.saying(r"[Uu]ntap (up to two (target )?lands|target permanent)")
    return 4 * (untappers >= PLAYSET and deck.lands >= 18)


def _for_copied_lotus(deck: Archetype) -> int:
    """Three mana from one land repay whatever untaps it."""
    return 2 * _for_untappers(deck) * (deck.cheap_creatures < 2 * PLAYSET or deck.land_tutors >= 3)


def _for_artifacts(copies: int) -> Callable[[Archetype], int]:
    return lambda deck: copies * (deck.artifacts >= 0.7 * deck.spells)


def _untaps_new_lands(deck: Archetype) -> bool:
    return deck.saying("enters (the battlefield )?tapped.*, untap it") >= 3


def _for_land_drops(deck: Archetype) -> int:
    """A land that returns another gives each further land drop something to play."""
    drops = deck.saying("put a land card from your hand onto")
    return max(_for_untappers(deck), 4 * (drops >= PLAYSET and deck.lands >= 18))


def _for_dark_depths(deck: Archetype) -> int:
    is_suited = deck.land_tutors > PLAYSET and deck.lands >= 24
    return 8 * (is_suited and not (deck.is_tron or deck.is_singleton))


def _for_gates(deck: Archetype) -> bool:
    """Where every dual enters tapped anyway, Gates give small creatures a late game for nothing."""
    is_suited = deck.cheap_creatures >= 2 * PLAYSET and deck.colour_count >= 2
    is_suited &= deck.lands >= 21 and not deck.has_quick_duals
    return is_suited and not _for_own_land_destruction(deck)


def basics_needed(deck: Archetype) -> int:
    """Beside those that the spells search for. Some of the staples search for them too."""
    return max(
        6 * bool(_for_ponza(deck) or _for_own_land_destruction(deck)),
        7 * bool(deck.saying("Nonbasic lands don't untap")),
        5 * (deck.saying("other snow permanents") >= 3),
        _for_landfall(deck),
    )


def _for_landfall(deck: Archetype) -> int:
    replays = deck.saying(r"^Creature(?s:.*)play land(s| cards) from your graveyard")
    return max(7 * (deck.saying("Landfall") >= 2 * PLAYSET), 4 * (replays >= 3))


def _for_domain(deck: Archetype) -> int:
    """Fetch lands need only one or two to find."""
    return 8 * (deck.saying("Domain") >= 3 and not deck.has_fetch_lands)


def _for_affinity(deck: Archetype) -> int:
    return 16 * (deck.saying("Affinity for artifacts") >= 2 * PLAYSET and not deck.has_quick_duals)


def _for_cycling(deck: Archetype) -> int:
    return 7 * (deck.saying("Whenever you cycle|you cycle each turn") >= 2 and deck.lands >= 22)


def _for_tutors(deck: Archetype) -> int:
    is_suited = deck.land_tutors >= PLAYSET and deck.lands >= 21
    return (deck.lands - 12) // 3 * (is_suited and not (deck.is_tron or deck.is_singleton))


def _if_saying(pattern: str, least: int, copies: int) -> Callable[[Archetype], int]:
    return lambda deck: copies * (deck.saying(pattern) >= least)


def _in_commander(most_colours: int) -> Callable[[Archetype], int]:
    """A long game has the time for a slow ability."""
    return lambda deck: deck.is_singleton and deck.colour_count <= most_colours and deck.lands >= 32


class Staple(NamedTuple):
    text: str  # A pattern for the land's type line and rules text.
    copies: Callable[[Archetype], int]  # Of all the lands that fit, the most expensive first.
    purpose: str
    is_set: bool = False  # Then fewer copies are of no use.
    any_colour: bool = False  # It is worth a colour that no spell needs.
    each: int = PLAYSET  # The most copies of one land.


# They take the place of coloured lands, in this order of claim.
UTILITY_LANDS = [
    Staple(
        r"^Land — Urza's (Mine|Power-Plant|Tower)",
        lambda d: 12 * d.is_tron,
        "big mana",
        is_set=True,
    ),
    Staple(r"is every nonbasic land type", lambda d: 2 * d.is_tron, "completing those"),
    Staple(
        r"Add \{C\}\{C\}\{C\}\. Spend this mana only to cast artifact", _for_artifacts(4), "speed"
    ),
    Staple(r"\n\{T\}: Add \{.\} for each artifact you", _for_artifacts(1), "your artifacts"),
    Staple(r"\n\{T\}: Add \{C\}\{C\}\. [^.]* deals \d damage to you\.$", _sol_lands, "speed"),
    Staple(r"exile a colorless card with mana value 7", _for_big_colourless, "speed"),
    Staple(
        r"Add \{C\}\{C\}\. Spend this mana only to cast colorless Eldrazi",
        _if_saying(r"^.*Eldrazi", 2 * PLAYSET, 4),
        "speed",
    ),
    Staple(f"ten ice counters|{_STAGE}", _for_dark_depths, "your land tutors", is_set=True),
    Staple(f"{_LOTUS}|{_STAGE}", _for_copied_lotus, "your untappers", is_set=True),
    Staple(_LOTUS, _if_saying("Lands you control enter untapped", PLAYSET + 1, 4), "big mana"),
    Staple(_ANSWERS, _for_tutors, "your land tutors to find", any_colour=True, each=1),
    Staple(r"III — Search your library for an artifact", _artifact_finders, "your artifacts"),
    Staple(r"When you play another land, .*\n\{T\}: Add \{C\}\{C\}", _brief_sol_lands, "speed"),
    Staple(r"\n\{T\}: Add \{.\} for each creature you control", _for_creatures, "your creatures"),
    Staple(r"mana of that color equal to your devotion", _for_devotion, "your devotion"),
    Staple(r"depletion counter from [^:]*: Add \{.\}\{.\}", _for_one_big_turn, "one big turn"),
    Staple(
        r"\{T\}, Sacrifice a creature: Add \{.\}\{.\}", _for_fodder, "creatures that gladly die"
    ),
    Staple(r"draws three cards, then discards three", _if_saying(r"Dredge \d", 6, 4), "dredging"),
    Staple(
        r"at least five other Mountains",
        _if_saying(
            r"an additional land(?s:.*)every basic|Sacrifice any number of lands", PLAYSET, 4
        ),
        "the kill",
    ),
    Staple(
        r"^Land Creature — Forest",
        _if_saying(r"for a (green )?creature card with mana value X", 3, 1),
        "your creature tutors",
    ),
    Staple(r"^Artifact Land\nIndestructible", _if_saying("Enchant artifact\n", 3, 4), "your Auras"),
    Staple(
        r"\n\{T\}, Sacrifice [^:]*: Destroy target (nonbasic )?land\.$", _land_destroyers, "tempo"
    ),
    Staple(
        r"\{2\}, \{T\}, Sacrifice [^:]*: Destroy target nonbasic land an opp.* for a basic land",
        _for_ponza,
        "running the opponent out of basics",
    ),
    Staple(r"\n\{\d\}: .* all creature types", _for_creature_types, "its creature types"),
    Staple(r"Sacrifice a token: Draw a card", _for_a_long_game, "the late game"),
    Staple(r"number of Gates you control", lambda d: 4 * _for_gates(d), "the late game"),
    Staple(r"\n\{2\}, \{T\}: Add \{.\} for each \w+ you control\.$", _in_commander(1), "big mana"),
    Staple(
        r"^Land\n\{T\}: Add \{C\}\.\n\{\d\}, \{T\}(, Pay [^:]*)?: Draw a card\.$",
        _in_commander(2),
        "the late game",
    ),
    Staple(_GRAVE_HATE, _in_commander(2), "graveyards"),
    Staple(
        r"^Land\n.* tapped\.\n\{T\}: Add \{.\}\.\nCycling \{[WUBRG]\} ", _in_commander(1), "floods"
    ),
    Staple(
        r"\{T\}: Add \{C\}\.\n\{\d\}, \{T\}, Sacrifice [^:]*: Search your library for an artifact",
        lambda deck: deck.is_singleton and deck.colour_count <= 2 and _artifact_finders(deck),
        "your artifacts",
    ),
]

# They fix colours too, so the search says which of them.
FIXING_LANDS = {
    "indestructible lands": Staple(
        r"\nIndestructible", _for_own_land_destruction, "your own Wildfires"
    ),
    "Gates": Staple(r"^Land — Gate", lambda d: 10 * _for_gates(d), "that ability"),
    "Gates of any colour": Staple(
        r"^Land — Gate(?s:.*)choose a color", lambda d: 8 * _for_gates(d), "fixing"
    ),
    "Triomes": Staple(r"^Land — \w+ \w+ \w+\n", _for_domain, "domain", any_colour=True),
    "Planets": Staple(
        r"\nStation", _if_saying("Survival — ", PLAYSET, 7), "tapping your creatures"
    ),
    "shock lands": Staple(
        r"^Land — (?s:.*)you may pay 2 life", _if_saying("where X is your life total", 3, 3), "pain"
    ),
    "lands that make a token": Staple(
        r"^Land — (?s:.*)enters untapped, create a 1/1",
        _if_saying(r"Destroy X target artifacts and/or creatures", 3, 3),
        "your spells to target",
    ),
    "bounce lands": Staple(_BOUNCE, _for_land_drops, "your untappers and land drops"),
    "lands that tap for two": Staple(
        _BOUNCE, lambda deck: 8 * _untaps_new_lands(deck), "what untaps them", any_colour=True
    ),
    "lands for a tribe": Staple(
        r"chosen type, and that spell can't be countered", _for_a_tribe, "your creatures"
    ),
    "artifact lands": Staple(r"^Artifact Land", _for_affinity, "affinity"),
    "cycling lands": Staple(r"\nCycling \{", _for_cycling, "your payoffs"),
    "fetch lands": Staple(
        r"Sacrifice [^:]*: Search your library for an? [^.]* onto the battlefield",
        _for_landfall,
        "landfall",
    ),
    "untapped fetch lands": Staple(
        r"Pay 1 life, Sacrifice [^:]*: Search your library",
        _if_saying("two cards from your hand on top of your library", PLAYSET, 6),
        "shuffling",
    ),
    "basic lands": Staple(r"^Basic", basics_needed, "those searches"),
}
