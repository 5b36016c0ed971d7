"""Lands that are played for what they do besides making mana, and the decks that play them."""

from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, full_text
from deckopt.decklists.tuning.land_pool import CREATIVITY
from deckopt.decklists.tuning.staples.big_mana import STAGE, sol_lands
from deckopt.decklists.tuning.staples.fixing import for_a_tribe
from deckopt.decklists.tuning.staples.staple import Staple, if_saying, in_commander

_LOAM = r"(land cards|\+1: Return up to one target land card) from your graveyard to your hand"
_KARAKAS = "Return target legendary creature to its"
_BOG = "enters, exile target player's graveyard"
_DEPTHS = "Dark Depths and Thespian's Stage"


def _for_dark_depths(deck: Archetype) -> int:
    is_suited = deck.land_tutors > PLAYSET and deck.lands >= 24
    return 8 * (is_suited and not (deck.is_tron or deck.is_singleton))


def _for_legends(deck: Archetype) -> int:
    has_vial = deck.saying("charge counters.* from your hand") > 0
    is_suited = deck.is_main("W", 0.3) and deck.cheap_creatures >= 3 * PLAYSET
    is_suited &= deck.saying("^Legendary.*Creature") >= PLAYSET
    copies = 1 + (deck.first_colour == "W") + has_vial
    return copies * (is_suited and deck.colour_count <= 2 + has_vial)


def _for_tutors(deck: Archetype) -> int:
    cheap = deck.count(lambda card: "for a land card" in full_text(card) and card.mana_value <= 3)
    is_suited = cheap >= PLAYSET and deck.lands >= 21
    return (deck.lands - 15) // 3 * (is_suited and not (deck.is_tron or deck.is_singleton))


def _against_creatures(deck: Archetype) -> int:
    """These make no mana, so it takes many lands. The Tabernacle taxes your own creatures too."""
    return (_for_tutors(deck) >= PLAYSET) * (1 + (deck.cheap_creatures < PLAYSET))


def _artifact_finders(deck: Archetype) -> int:
    targets = deck.count(lambda card: "Artifact" in card.types and card.mana_value <= 1)
    if deck.is_singleton:
        return deck.artifacts >= 3 * PLAYSET and targets >= 2
    is_grinding = (_recurs_lands(deck) or deck.has_amulet) and targets >= 2
    has_toolbox = deck.trinkets >= 2 or (deck.trinkets == 1 and targets > PLAYSET)
    is_grinding |= has_toolbox and deck.colour_count <= 2 and deck.lands >= 19
    is_metal = deck.artifacts >= 13 and targets >= 6 and deck.rituals < PLAYSET
    is_metal |= targets >= 4 * PLAYSET and deck.colour_count <= 1
    return 4 * ((is_grinding or is_metal) and not deck.is_tempo)


def _recurs_lands(deck: Archetype) -> bool:
    return deck.saying(rf"{_LOAM}|^Artifact\n.*play land(s| cards) from your graveyard") >= 3


def _for_valakut(deck: Archetype) -> int:
    """Or one for the tutors to find, if every land is a Mountain."""
    if deck.has_valakut and deck.is_main("R", 0.05) and not deck.has_amulet:
        return 4
    can_find = deck.land_tutors >= PLAYSET or deck.has_amulet
    return can_find and deck.saying("are every basic land type") >= PLAYSET - 1


def _land_destroyers(deck: Archetype) -> int:
    is_aggro = deck.cheap_creatures >= 2 * PLAYSET and deck.one_drops >= PLAYSET
    stifles = deck.saying("Counter target activated or triggered ability") >= 2
    has_room = deck.colour_count <= 2 or (deck.lands >= 22 and deck.mana_creatures < PLAYSET)
    is_tempo = (is_aggro and has_room) or deck.is_tempo or stifles
    is_tempo &= not (deck.is_combo or sol_lands(deck) or deck.mana_creatures >= 3 * PLAYSET)
    is_prison = deck.colour_count == 0 and deck.saying(r"cost \{1\} more to cast") >= PLAYSET
    is_prison |= deck.saying(r"Each player.*sacrifices a land") >= 3 or _recurs_lands(deck)
    is_prison |= deck.saying(_LOAM) > 0 and deck.lands >= 20 and not deck.is_combo
    is_suited = (is_tempo or is_prison) and deck.lands >= 16 and not deck.is_singleton
    if not is_suited or deck.colour_count > (4 if stifles else 3):
        return 0
    return 4 if deck.colour_count <= 2 else 3


def _for_reach(deck: Archetype) -> int:
    """Of one colour, since these cost life whenever they make it."""
    is_aggro = deck.cheap_creatures >= 3 * PLAYSET and deck.one_drops >= 4 * PLAYSET
    return 3 * ((deck.is_burn or is_aggro) and deck.colour_count == 1 and not deck.is_singleton)


def _for_creature_types(deck: Archetype) -> int:
    asking = r"you control a Demon|Ninjutsu|(?m:^Other [A-Z]\w+( creature)?s you control get)"
    # Cavern of Souls is colourless for most other spells, and leaves less room.
    lands_needed = 20 if deck.colour_count < 2 else 23 if for_a_tribe(deck) else 21
    has_room = deck.land_drops >= lands_needed
    is_asked_for = deck.saying(asking) >= PLAYSET - 1
    is_asked_for |= deck.colour_count == 1 and bool(for_a_tribe(deck)) and deck.one_drops >= PLAYSET
    return (2 + (deck.lands >= 18)) * (is_asked_for and deck.colour_count <= 2 and has_room)


def _for_a_long_game(deck: Archetype) -> int:
    has_tokens = deck.saying("tokens you control enter") >= 3
    needs_tokens = deck.saying(CREATIVITY) >= 3 and not deck.has_fetch_lands
    is_suited = deck.is_control and deck.land_drops >= 24 + deck.colour_count // 2
    is_suited &= deck.colour_count == 1 or not (deck.is_ponza or deck.has_fetch_lands)
    is_suited &= deck.fast_mana < PLAYSET
    return (2 + has_tokens) * ((is_suited or needs_tokens) and deck.colour_count <= 2)


def _for_sacrifices(deck: Archetype) -> int:
    """Only Pauper is slow enough for a tapped land of the wrong colour."""
    is_hungry = deck.saying("sacrifice an artifact or creature") >= 7 and deck.colour_count <= 2
    return 4 * (is_hungry and deck.is_pauper and deck.saying("Affinity for") < 3 * PLAYSET)


def _for_graveyards(deck: Archetype) -> bool:
    has_time = deck.lands >= 18 and deck.fast_mana < PLAYSET and not deck.is_burn
    return (has_time and deck.is_pauper and deck.colour_count <= 2) or bool(in_commander(2)(deck))


ABILITIES = {
    _DEPTHS: Staple(f"ten ice counters|{STAGE}", _for_dark_depths, "your land tutors", is_set=True),
    "Urborg": Staple(
        "Each land is a Swamp",
        lambda deck: 3 * deck.is_main("B"),
        "mana from every land",
        beside=_DEPTHS,
    ),
    "Yavimaya": Staple(
        "Each land is a Forest",
        lambda deck: 2 * (deck.is_main("G") and not deck.is_main("B")),
        "mana from every land",
        beside=_DEPTHS,
    ),
    "Port of Karfell": Staple(
        r"\{T\}, Sacrifice [^:]*: Mill four cards, then return a creature card",
        lambda deck: 3 * deck.returns_all_lands,
        "bringing back what returns your lands",
        any_colour=True,
    ),
    "Karakas": Staple(_KARAKAS, _for_legends, "saving your legends"),
    "Bojuka Bog, Karakas, Ghost Quarter and Sejiri Steppe": Staple(
        rf"{_BOG}|{_KARAKAS}|Destroy target land\. Its controller may"
        "|target creature you control gains protection",
        _for_tutors,
        "your land tutors to find",
        any_colour=True,
        each=1,
    ),
    "Urza's Saga": Staple(
        "III — Search your library for an artifact", _artifact_finders, "your artifacts"
    ),
    "Maze of Ith and The Tabernacle": Staple(
        r": Untap target attacking creature\.|All creatures have .*destroy this creature unless",
        _against_creatures,
        "your land tutors to find",
        each=1,
    ),
    "Tolaria West, Hanweir Battlements, Mirrorpool, Vesuva and Shifting Woodland": Staple(
        r"\nTransmute|\n\{.\}, \{T\}: Target creature gains haste until end of turn\.\n"
        "|token that's a copy of target creature|tapped as a copy of any land"
        "|copy of target permanent card in your graveyard",
        lambda deck: 6 * deck.has_amulet,
        "your land tutors to find",
        any_colour=True,
        each=1,
    ),
    "Cephalid Coliseum": Staple(
        "draws three cards, then discards three", if_saying(r"Dredge \d", 6, 4), "dredging"
    ),
    "Valakut": Staple("at least five other Mountains", _for_valakut, "the kill", any_colour=True),
    "Planets": Staple("^Land — Planet", if_saying("Survival — ", 4, 8), "tapping your creatures"),
    "Eumidian Hatchery": Staple(
        "for each hatchling counter",
        if_saying("Each player.*sacrifices a land", 4, 4),
        "sacrificing",
    ),
    "Dryad Arbor": Staple(
        "^Land Creature — Forest",
        if_saying("for a (green )?creature card with mana value X", 2, 1),
        "your creature tutors",
    ),
    "Darksteel Citadel": Staple(
        r"^Artifact Land\nIndestructible", if_saying("Enchant artifact\n", 3, 4), "your Auras"
    ),
    "Wasteland": Staple(
        r"\n\{T\}, Sacrifice [^:]*: Destroy target (nonbasic )?land\.$", _land_destroyers, "tempo"
    ),
    "Field of Ruin": Staple(
        r"\{2\}, \{T\}, Sacrifice [^:]*: Destroy target nonbasic land an opp.* for a basic land",
        lambda deck: 8 * deck.is_ponza,
        "running the opponent out of basics",
    ),
    "Cori Mountain Monastery": Staple(
        r"^Land\n.* unless .*\n\{T\}: Add \{.\}\.\n.*\{T\}: Exile the top card of your library",
        lambda deck: 3 * (deck.is_ponza and deck.colour_count == 2 and deck.is_control),
        "the late game",
    ),
    "Ramunap Ruins": Staple(
        r"Add \{R\}(?s:.*)Sacrifice [^:]*: \w+( land)? deals 2 damage to (any|each)",
        _for_reach,
        "the last points",
    ),
    "Mutavault": Staple(
        r"\n\{\d\}: .* all creature types", _for_creature_types, "its creature types"
    ),
    "Fountainport": Staple("Sacrifice a token: Draw a card", _for_a_long_game, "the late game"),
    "Basilisk Gate": Staple(
        "number of Gates you control", lambda deck: 4 * deck.is_gates, "the late game"
    ),
    "Khalni Garden": Staple(
        "enters, create a 0/1", _for_sacrifices, "something to sacrifice", any_colour=True
    ),
    "Conduit Pylons": Staple(
        r"enters, surveil 1.*\n\{T\}: Add \{C\}\.\n\{1\}, \{T\}: Add one mana of any",
        lambda deck: deck.is_tron and deck.is_pauper,
        "a colour that your land tutors can find",
    ),
    "War Room": Staple(
        r"^Land\n\{T\}: Add \{C\}\.\n\{\d\}, \{T\}(, Pay [^:]*)?: Draw a card\.$",
        in_commander(2),
        "the late game",
    ),
    "Bojuka Bog": Staple(_BOG, _for_graveyards, "graveyards"),
    "Secluded Steppe": Staple(
        r"^Land\n.* tapped\.\n\{T\}: Add \{.\}\.\nCycling \{[WUBRG]\} ", in_commander(1), "floods"
    ),
    "Inventors' Fair": Staple(
        r"\{T\}: Add \{C\}\.\n\{\d\}, \{T\}, Sacrifice [^:]*: Search your library for an artifact",
        lambda deck: deck.is_singleton and deck.colour_count <= 2 and _artifact_finders(deck),
        "your artifacts",
    ),
}
