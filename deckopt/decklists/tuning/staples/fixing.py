"""Coloured lands that a kind of deck wants for more than their colours, such as Gates.

Each rule only says how many at the least. The search says which of them.
"""

from deckopt.decklists.tuning.archetype import PLAYSET, Archetype, symbols
from deckopt.decklists.tuning.land_pool import CREATIVITY
from deckopt.decklists.tuning.staples.staple import Staple, if_saying

_BOUNCE = r"return a land you control to its owner's hand\.\n\{T\}: Add \{[WUBRG]\}\{"


def basics_needed(deck: Archetype) -> int:
    """Beside those that the spells search for. Some of the staples search for them too."""
    return max(
        6 * (deck.is_ponza or deck.is_wildfire),
        2 * (deck.is_tron and deck.fast_mana < PLAYSET),  # For Field of Ruin to find.
        7 * deck.has_back_to_basics,
        5 * (deck.saying("other snow permanents") >= 3),
        # Slow fetch lands find nothing else.
        int(_for_landfall(deck) * (0.5 if deck.has_fetch_lands else 1.5)),
    )


def _for_landfall(deck: Archetype) -> int:
    replays = deck.saying(r"^Creature(?s:.*)play land(s| cards) from your graveyard")
    return max(7 * (deck.saying("Landfall") >= 2 * PLAYSET), 4 * (replays >= 3))


def for_a_tribe(deck: Archetype) -> int:
    # Chalice of the Void and Ancient Tomb leave no room for real duals.
    is_stompy = deck.fast_mana >= 2 * PLAYSET and deck.one_drops < PLAYSET
    enough = (3 if is_stompy else 4 if deck.colour_count == 1 else 5) * PLAYSET
    others = deck.count(lambda card: symbols(card) and "Creature" not in card.types)
    is_suited = deck.tribe >= enough and deck.mana_creatures < 2 * PLAYSET and deck.lands >= 15
    is_suited &= is_stompy or _strays(deck) <= 3 * PLAYSET
    return 4 * (is_suited and others - (deck.land_drops - deck.lands) < 2 * PLAYSET + is_stompy)


def _strays(deck: Archetype) -> int:
    """The coloured spells that are not of the tribe."""
    return deck.count(lambda card: symbols(card) and not deck.is_of_tribe(card))


def _for_a_tribe_of_many_colours(deck: Archetype) -> int:
    """If only the tribe needs colours, these lands are painless duals."""
    return 9 * (bool(for_a_tribe(deck)) and _strays(deck) <= 2 and deck.colour_count > 1)


def _for_floods(deck: Archetype) -> int:
    """A cheap deck has life to spare, and no use for a fifth land."""
    is_cheap = deck.count(lambda card: card.mana_value > 2) <= 2 * PLAYSET and deck.lands <= 21
    is_aggro = deck.is_burn or deck.saying("Enchant creature") >= 4 * PLAYSET
    is_aggro |= deck.artifacts >= 6 * PLAYSET
    return 2 * (is_cheap and is_aggro and deck.colour_count == 2 and not deck.has_true_duals)


def _for_land_drops(deck: Archetype) -> int:
    """A land that returns another gives each further land drop something to play."""
    drops = deck.saying("put a land card from your hand onto")
    is_suited = deck.has_untappers or (drops >= PLAYSET and deck.lands >= 18)
    return 4 * (is_suited and not deck.is_wildfire)


def _for_domain(deck: Archetype) -> int:
    """Fetch lands need only one or two to find."""
    return 8 * (deck.saying("Domain") >= 3 and not deck.has_fetch_lands)


def _for_affinity(deck: Archetype) -> int:
    is_suited = deck.saying("Affinity for artifacts") >= 2 * PLAYSET and not deck.has_quick_duals
    is_metal = deck.saying("Metalcraft|[Ss]acrifice an artifact[.:]") >= 2 * PLAYSET
    return max((deck.lands - 2) * is_suited, 4 * (is_metal and deck.colour_count == 1))


def _for_instants(deck: Archetype) -> int:
    is_suited = deck.saying("^.*(Instant|Sorcery)") >= 0.6 * deck.spells and deck.colour_count > 2
    return 4 * (is_suited and deck.lands >= 24 and not deck.has_fetch_lands)


def _for_valakut(deck: Archetype) -> int:
    is_suited = deck.has_valakut and deck.has_fetch_lands and not deck.has_amulet
    return deck.lands * 3 // 7 * is_suited


def _for_cycling(deck: Archetype) -> int:
    return 7 * (deck.saying("Whenever you cycle|you cycle each turn") >= 2 and deck.lands >= 22)


FIXING_LANDS = {
    "indestructible lands": Staple(
        r"\nIndestructible", lambda deck: 8 * deck.is_wildfire, "your own Wildfires"
    ),
    "Gates": Staple(
        r"^Land — Gate\n.*enters tapped\.", lambda deck: 10 * deck.is_gates, "that ability"
    ),
    "Gates of any colour": Staple(
        r"^Land — Gate(?s:.*)choose a color", lambda deck: 8 * deck.is_gates, "fixing"
    ),
    "Triomes": Staple(r"^Land — \w+ \w+ \w+\n", _for_domain, "domain", any_colour=True),
    "shock lands": Staple(
        r"^Land — (?s:.*)you may pay 2 life",
        lambda deck: (4 - deck.has_true_duals) * (deck.saying("where X is your life total") >= 3),
        "pain",
    ),
    "lands that make a token": Staple(
        r"^Land — (?s:.*)enters untapped, create a 1/1",
        lambda deck: 3 * (deck.saying(CREATIVITY) >= 3 and deck.has_fetch_lands),
        "your spells to target",
    ),
    "bounce lands": Staple(_BOUNCE, _for_land_drops, "your untappers and land drops"),
    "lands that tap for two": Staple(
        _BOUNCE, lambda deck: 8 * deck.has_amulet, "what untaps them", any_colour=True
    ),
    "lands for a tribe": Staple(
        r"chosen type, and that spell can't be countered", for_a_tribe, "your creatures"
    ),
    "lands of any colour for a tribe": Staple(
        "only to cast a creature spell of the chosen type", _for_a_tribe_of_many_colours, "fixing"
    ),
    "lands that draw a card": Staple(
        r"Pay 1 life: Add \{.\} or \{.\}\.\n.*: Draw a card", _for_floods, "floods"
    ),
    "lands that surveil": Staple(
        r"^Land — \w+ \w+\n(?s:.*)enters, surveil",
        lambda deck: 4 * deck.returns_all_lands,
        "milling when they return",
    ),
    "Mountains": Staple(
        r"^Basic.*Mountain|^Land — .*Mountain(?s:.*)(pay 2 life|surveil)",
        _for_valakut,
        "Valakut",
    ),
    "lands that find a basic": Staple(
        r"Sacrifice [^:]*: Search your library for a basic",
        lambda deck: 3 * (deck.is_wildfire and deck.colour_count > 2 and not deck.has_quick_duals),
        "fixing",
    ),
    "Forests": Staple(
        r"^.*Forest", if_saying("library for a Forest card", 3, 1), "your searches", any_colour=True
    ),
    "lands of any colour": Staple(
        r"(?m)Pay 1 life: Add one mana of any color\.( Spend .* an instant.*)?$",
        lambda deck: 4 * (deck.saying("Converge") >= 3 and not deck.has_fetch_lands),
        "converge",
    ),
    "artifact lands": Staple(r"^Artifact Land", _for_affinity, "affinity"),
    "untapped artifact lands": Staple(
        r"^Artifact Land\n(\(.*\n)?\{T\}: Add \{[WUBRG]\}\.$",
        lambda deck: (
            3 * (deck.is_affinity and deck.saying("Metalcraft") >= 3 and deck.rituals < PLAYSET)
        ),
        "metalcraft",
    ),
    "lands of any colour for instants": Staple(
        "any color. Spend this mana only to cast an instant", _for_instants, "fixing"
    ),
    "lands that put a spell on top": Staple(
        "instant or sorcery card from your graveyard on top", if_saying("Miracle", 3, 2), "miracles"
    ),
    "cycling lands": Staple(r"\nCycling \{", _for_cycling, "your payoffs"),
    "fetch lands": Staple(
        r"Sacrifice [^:]*: Search your library for an? [^.]* onto the battlefield",
        _for_landfall,
        "landfall",
    ),
    "untapped fetch lands": Staple(
        r"Pay 1 life, Sacrifice [^:]*: Search your library",
        if_saying("two cards from your hand on top of your library", PLAYSET, 6),
        "shuffling",
    ),
    "basic lands": Staple(r"^Basic", basics_needed, "those searches"),
}
