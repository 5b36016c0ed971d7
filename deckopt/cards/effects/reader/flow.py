"""Clauses that move cards: drawing, digging, searching, discarding and returning."""

import re
from dataclasses import replace

from deckopt.cards.effects.reader import amounts, nouns
from deckopt.cards.effects.reader.grammar import (
    ITSELF,
    SEEN,
    THAT,
    THEIRS,
    Context,
    Keys,
    Rules,
    Steps,
    compact,
    known,
    move_this,
    only_if,
    require,
    step,
)
from deckopt.cards.effects.vocabulary import IT

YOU = r"(?:you |target player |each player )?"  # Of something good, you would be the target.
_ORDER = r"(?: in (?:any|a random) order)?"
_ZONES = {
    r"(?:in)?to (?:your|its owner's|their owners?'s?) hands?": "hand",
    r"into your graveyard": "graveyard",
    r"(?:on)?to the battlefield(?: tapped)?(?: under (?:your|its owner's) control)?": "play",
    rf"(?:back )?on top(?: of (?:your|its owner's) library)?{_ORDER}|back{_ORDER}": "top",
    rf"on the bottom(?: of (?:your|its owner's|that) library)?{_ORDER}": "bottom",
    r"into (?:your|its owner's|their) library": "library",
}
_TO = f"(?P<to>{'|'.join(_ZONES)})"
_AMONG = (
    r"(?:from among (?:them|those cards|the (?:milled|revealed) cards|the cards (?:milled|revealed)"
    r" this way)|(?:revealed|milled) this way)"
)
_THEM = r"(?:it|them|that card|those cards|the (?:revealed )?cards?)"
_MOST_MILLED = 3  # More than this, "target player mills" is meant for the opponent.

clause: Rules[Steps] = Rules()


def _destination(text: str) -> Keys:
    zone = next(zone for words, zone in _ZONES.items() if re.fullmatch(words, text.lower()))
    return compact(to=zone, tapped="tapped" in text)


def _each_kind(cards: str) -> list[str]:
    """Takes "an Angel card, a Demon card, and/or a Dragon card" apart."""
    return (
        [cards]
        if re.search(r" or an? ", cards)
        else re.split(r"(?:,? and(?:/or)?|,) (?=an? )", cards)
    )


def _move(context: Context, cards: nouns.Noun, source: str, to: Keys) -> Steps:
    context.it = THAT if cards.count == 1 and not cards.is_each else None
    count = "all" if cards.is_each else cards.count
    what = cards.phrase if source == "play" else cards.phrase.replace("other ", "")
    return [step("move", count, what=what, source=source, **to, may=cards.is_optional)]


@clause.on(rf"{YOU}draws? <count> (?:additional )?cards?", rf"{YOU}draws? cards equal to <count>")
def _draw(context: Context, count: str) -> Steps:
    return [step("draw", amounts.amount(context, count))]


@clause.on(r"each player who controls a permanent named ~ draws a card")
def _owners_draw(_: Context) -> Steps:
    return [step("draw", condition="namesake in play >= 1")]


@clause.on(rf"{YOU}(?P<verb>scry|scries|surveils?) <number>")
def _scry(context: Context, verb: str, number: str) -> Steps:
    return [step("scry" if verb[1] == "c" else "surveil", nouns.number(context, number))]


@clause.on(r"(?:you |each player |(?P<target>target player ))?mills? <count> cards?")
def _mill(context: Context, count: str, target: str = "") -> Steps:
    milled = amounts.amount(context, count)
    require(not target or (isinstance(milled, int) and milled <= _MOST_MILLED))
    context.has_seen, context.it = True, SEEN
    return [step("mill", milled)]


@clause.on(r"(?P<verb>look at|reveal|exile) the top (?:card|<count> cards) of your library")
def _look(context: Context, verb: str, count: str = "1") -> Steps:
    look = step("look", amounts.amount(context, count))
    if verb.lower() == "exile":
        context.it = None
        return [look, step("move", "all", source="seen", to="exile")]
    context.has_seen, context.it = True, SEEN
    return [look]


@clause.on(
    rf"(?:put|return) <cards> {_AMONG} {_TO}",
    rf"reveal <cards> {_AMONG},? (?:and|then) put {_THEM} {_TO}",
)
def _take_seen(context: Context, cards: str, to: str) -> Steps:
    require(context.has_seen)
    return [
        taken
        for part in _each_kind(cards)
        for taken in _move(context, nouns.yours(context, part), "seen", _destination(to))
    ]


@clause.on(rf"(?:put )?(?P<count>(?:up to )?\w+|any number)(?: of (?:them|those cards))? {_TO}")
def _take_some(context: Context, count: str, to: str) -> Steps:
    require(context.has_seen)
    cards = nouns.yours(context, f"{count.replace('any number', 'any number of')} cards")
    return _move(context, cards, "seen", _destination(to))


@clause.on(rf"(?:put )?the (?:rest|other)(?: of the (?:revealed )?cards)? {_TO}", r"exile the rest")
def _the_rest(context: Context, to: str = "") -> Steps:
    require(context.has_seen)
    context.it = None
    return [step("move", "all", source="seen", **(_destination(to) if to else {"to": "exile"}))]


@clause.on(rf"if it's <cards>, (?:you may )?(?:reveal it and )?put {_THEM} {_TO}")
def _take_top(context: Context, cards: str, to: str) -> Steps:
    require(context.it is SEEN and context.last == [step("look")])
    return _move(context, nouns.yours(context, cards), "seen", _destination(to))


@clause.on(
    rf"(?:you )?search your library for <cards>(?:, reveal {_THEM})?(?:,|,? and) put {_THEM} {_TO}"
    r"(?:, then shuffle)?",
    rf"search your library for <cards>(?:, reveal {_THEM})?, then shuffle and put {_THEM} {_TO}",
    rf"each player searches their library for <cards>, puts it {_TO}, then shuffles",
)
def _search(context: Context, cards: str, to: str) -> Steps:
    return [
        found
        for part in _each_kind(cards)
        for found in _move(
            context,
            replace(nouns.yours(context, part), is_optional=False),
            "library",
            _destination(to),
        )
    ]


@clause.on(
    rf"search your library for up to two <cards>, reveal {_THEM},(?: and)? put one {_TO} and the "
    r"other into your hand(?:, then shuffle)?"
)
def _search_two(context: Context, cards: str, to: str) -> Steps:
    return [*_search(context, f"a {cards}", to), *_search(context, f"a {cards}", "to your hand")]


@clause.on(rf"for each card type, you may put a card of that type {_AMONG} into your hand")
def _one_of_each_type(context: Context) -> Steps:
    require(context.has_seen)
    kinds = ("planeswalker", "instant", "sorcery", "enchantment", "artifact", "creature", "land")
    return [step("move", what=kind, source="seen", to="hand") for kind in kinds]


@clause.on(r"exile (?:all graveyards|all cards from all graveyards|your graveyard)")
def _exile_graveyard(_: Context) -> Steps:
    return [step("move", "all", source="graveyard", to="exile")]


@clause.on(r"choose (?P<cards>target .+) in your graveyard")
def _choose_in_graveyard(context: Context, cards: str) -> Steps:
    """A move to where it is, for the next sentence to make it playable."""
    require(re.search(r"in your graveyard\. You may cast that card this turn", context.text))
    return _from_zone(context, cards, "graveyard", "into your graveyard")


@clause.on(
    r"(?:each player )?shuffles? (?:your|their) (?P<zones>hand|graveyard|hand and graveyard) into "
    r"(?:your|their) library"
)
def _shuffle_in(_: Context, zones: str) -> Steps:
    moves = [step("move", "all", source=zone, to="library") for zone in zones.split(" and ")]
    return [*moves, step("shuffle")]


@clause.on(r"shuffle")
def _shuffle(context: Context) -> Steps:
    has_searched = context.last and context.last[-1].get("from") == "library"
    return [] if has_searched else [step("shuffle")]


@clause.on(r"(?:you |each player )?discards? <cards>")
def _discard(context: Context, cards: str) -> Steps:
    if re.fullmatch(r"(?:your|their) hand|all the cards in your hand", cards):
        cards = "all cards"
    return _move(context, nouns.yours(context, cards), "hand", {"to": "graveyard"})


@clause.on(r"discard <number> cards unless you discard <cards>")
def _discard_unless(context: Context, number: str, cards: str) -> Steps:
    instead = _discard(context, cards)[0] | {"may": True}
    return [instead, *only_if("that many <= 0", _discard(context, f"{number} cards"))]


@clause.on(
    rf"(?:return|put) <cards> from (?:your|their|a) (?P<zone>graveyard|hand) {_TO}",
    r"(?:you )?exile <cards> from your (?P<zone>graveyard|hand)",
)
def _from_zone(context: Context, cards: str, zone: str, to: str = "") -> Steps:
    destination = _destination(to) if to else {"to": "exile"}
    if cards == "~":
        context.zone, context.it = zone, ITSELF
        return [move_this(**destination)]
    found = nouns.yours(context, cards)
    require(" and " not in cards or "cards" in cards.split(" and ")[-1])
    require("other" not in found.phrase.split() or context.zone is None)
    nouns.must_exist(context, found, zone)
    return _move(context, found, zone, destination)


@clause.on(
    rf"(?:return|put|shuffle|its owner shuffles) <cards> {_TO}",
    r"(?:you |each player )?(?P<verb>sacrifice|exile)s? <cards>(?: of their choice)?",
)
def _move_named(context: Context, cards: str, to: str = "", verb: str = "") -> Steps:
    is_sacrifice = verb.lower() == "sacrifice"
    destination = _destination(to) if to else {"to": "graveyard" if is_sacrifice else "exile"}
    card = nouns.named(context, cards)
    if card is THEIRS:
        require("your" not in to)
        return []
    if card is SEEN:
        return [step("move", "all", source="seen", **destination)]
    if card is ITSELF:
        context.it = ITSELF
        return [move_this(**destination)]
    if card is THAT:
        return [step("move", what=IT, **destination)]
    require(card is None and " and " not in cards)
    found = nouns.yours(context, cards)
    require(found.owner == "you" or is_sacrifice)
    nouns.must_exist(context, found, "play")
    return _move(context, found, "play", destination)


@clause.on(r"sacrifice (?P<card>~|it) unless you <price>")
def _sacrifice_unless(context: Context, card: str, price: str) -> Steps:
    require(nouns.named(context, card) is ITSELF and context.many is None)
    paid = clause(context, price)
    require(len(paid) == 1 and paid[0]["action"] == "move" and "amount" not in paid[0])
    return [*paid, *only_if("that many <= 0", [move_this("graveyard")])]


@clause.on(r"sacrifice ~ unless you pay (?P<symbols>(?:\{E\})+)")
def _sacrifice_unless_energy(_: Context, symbols: str) -> Steps:
    price = symbols.count("E")
    paid = step("energy", -price, condition=f"energy >= {price}")
    return [paid, move_this("graveyard", otherwise=True)]


@clause.on(r"(?:you may )?play (?:an|up to <number>) additional lands? this turn")
def _more_lands(_: Context, number: str = "1") -> Steps:
    return [step("lands", nouns.whole(number))]


def playable(steps: Steps, until: str, only_spells: bool) -> Steps:
    """The steps that exiled or milled cards, changed so that those can be played."""
    to = "playable next" if "next turn" in until else "playable"
    *before, last = known(steps or None)
    made = step("move", "all", what="nonland" if only_spells else "card", source="seen", to=to)
    if last["action"] == "mill":
        require("amount" not in last)
        return [*steps, made, _back_to_graveyard(made)]
    if last.get("to") == "exile" and last.get("from") == "graveyard":
        return [*before, last | {"to": to}]
    if last.get("to") == last.get("from") == "graveyard":
        return [*before, last | {"to": to}, _back_to_graveyard(last | {"to": to})]
    require(last.get("to") == "exile" and last.get("from") == "seen" and len(before) == 1)
    return [*before, made, *[last] * only_spells]


def _back_to_graveyard(made: Keys) -> Keys:
    """The game exiles a playable card that goes unplayed, but this one never left the graveyard."""
    require(made["to"] == "playable")
    back = step("move", what=made.get("what", "card"), source="playable", to="graveyard")
    return step("later", at="end", do=[back])
