"""Puts the log of a whole game into words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from deckopt.cards.effects.symbols import write
from deckopt.objectives.real.whole.table import CardTable, steps_in
from deckopt.sim.real.whole.cards import NONE, Action, When, Zone
from deckopt.sim.real.whole.state import LOG, Event, Game, Goal

_MOVES = {
    (Zone.HAND, Zone.GRAVEYARD): "discard {}",
    (Zone.HAND, Zone.TOP): "put {} back",
    (Zone.PLAY, Zone.GRAVEYARD): "sacrifice {}",
    (Zone.PLAY, Zone.HAND): "take back {}",
    (Zone.LIBRARY, Zone.HAND): "find {}",
    (Zone.LIBRARY, Zone.PLAY): "fetch {}",
    (Zone.SEEN, Zone.HAND): "take {}",
    (Zone.SEEN, Zone.TOP): "leave {} on top",
    (Zone.SEEN, Zone.GRAVEYARD): "mill {}",
}
_DESTINATIONS = {
    Zone.HAND: "return {} to hand",
    Zone.PLAY: "put {} into play",
    Zone.GRAVEYARD: "put {} in the graveyard",
    Zone.TOP: "put {} on top",
    Zone.BOTTOM: "put {} on the bottom",
    Zone.LIBRARY: "shuffle {} in",
}
_ACTIONS = {
    Action.DAMAGE: "{amount} damage",
    Action.POISON: "{amount} poison",
    Action.SHUFFLE: "shuffle",
    Action.TOKEN: "make {amount} {name}",
    Action.COUNTERS: "{amount:+} counter on {name}",
    Action.PUMP: "{name} gets {amount:+}",
    Action.BASE: "{name} becomes {amount} power",
    Action.TAP: "tap {name}",
    Action.UNTAP: "untap {name}",
    Action.ATTACH: "attach it to {name}",
}


Words = tuple[str, str]  # A pattern and a name for its {}, so that like ones can be joined.


def narrate(table: CardTable, game: Game) -> list[str]:
    """A line for each hand and each turn."""
    lines, hand, title = [], [], "Before the game"
    moves: list[Words] = []
    source = ""  # Of what is resolving, until something of it has been said.
    for event, first, second, third in (game.log[at] for at in range(game.log_length)):
        if event == Event.DEALT:
            hand.append(_name(table, first))
        elif event in (Event.MULLIGAN, Event.KEPT):
            lines.append(f"Hand: {_listed(hand)}. {'Keep' if event == Event.KEPT else 'Mulligan'}.")
            hand = []
        elif event == Event.TURN:
            lines += [_sentence(title, moves)] * bool(moves)
            title, moves, source = f"Turn {first}", [], ""
        elif event == Event.ENDED:
            lines.append(_sentence(title, moves) + _totals(game, first, second, third))
            moves = []
        elif event == Event.TAPPED:
            moves[-1:] = [(pattern, f"{name} (tapped)") for pattern, name in moves[-1:]]
        elif event == Event.RESOLVING:
            source = _name(table, game.rows[first].side)
        elif words := _words(table, game, event, first, second, third):
            _add(moves, words, source if event in (Event.DID, Event.MOVED, Event.DREW) else "")
            source = ""
    return lines + ["(The rest of the game is too long to show.)"] * (game.log_length == LOG)


def _add(moves: list[Words], words: Words, source: str) -> None:
    """An effect names its source, unless that is the card that was just played."""
    (pattern, name), (last_pattern, last_name) = words, moves[-1] if moves else ("", "")
    is_same_card = name == last_name and pattern in ("sacrifice {}", "discard {}", "exile {}")
    if is_same_card and last_pattern == "use {}":
        moves[-1] = words
    elif not (is_same_card and last_pattern in ("play {}", "suspend {}")):
        is_news = source and not last_name.startswith(source)
        moves.append((f"{source}: {pattern}" if is_news else pattern, name))


def _sentence(title: str, moves: Sequence[Words]) -> str:
    parts = []
    for pattern, group in groupby(moves, key=lambda move: move[0]):
        names = [name for _, name in group]
        is_joined = "{}" in pattern and not re.search(r"use|\d|attach", pattern)
        for each in [_listed(names)] if is_joined else names:
            if pattern.startswith("attack"):
                each = re.sub(r"((?:^| \+ )\d+ [^+]*\(\d+)\)", r"\1 each)", each)
            parts.append(pattern.replace("{}", each))
    return f"{title}: {'; '.join(parts) or 'nothing'}."


def _name(table: CardTable, number: int) -> str:
    side = table.sides[number] if number != NONE else None
    if side is None:
        return ""
    is_token = table.kind_of[number] == NONE
    return side.name.partition(" // ")[0] or side.types.rpartition(" ")[2] + " token" * is_token


def _listed(names: Iterable[str]) -> str:
    counts = Counter(names)
    return " + ".join(name if count == 1 else f"{count} {name}" for name, count in counts.items())


def _totals(game: Game, life: int, opponent: int, poison: int) -> str:
    if game.goal != Goal.KILL:
        return ""
    return f" Life {life}, opponent {opponent}" + (f" and {poison} poison." if poison else ".")


def _words(
    table: CardTable, game: Game, event: int, first: int, second: int, third: int
) -> Words | None:
    if event == Event.DREW:
        return "draw {}", _name(table, first)
    if event == Event.ATTACKED:
        return "attack with {}", f"{_name(table, first)} ({second})"
    if event == Event.MOVED:
        pattern = _MOVES.get((Zone(second), Zone(third))) or _DESTINATIONS.get(Zone(third))
        return pattern or "exile {}", _name(table, first)
    if event == Event.DID:
        if first not in _ACTIONS or (first == Action.PUMP and not second):
            return None
        return _ACTIONS[Action(first)].format(amount=second, name="{}"), _name(table, third)
    row = game.rows[first]
    name = _name(table, row.side)
    if row.when == When.LAND:
        return "play {}", name
    if not row.is_spell:
        waits = any(step.action == Action.LATER for step in steps_in(game, row.steps))
        verb = "suspend {}" if waits and third == Zone.HAND else "use {}"
        return None if first == game.sides[row.side].fetch else (verb, name)
    casting = table.castings[first]
    notes = [f"X = {second}"] * bool(row.xs) + ["kicked"] * casting.is_kicked
    if casting.is_alternative or row.when == When.LATER:
        notes.append(f"for {write(casting.price.mana) or 'no mana'}")
    if third == Zone.GRAVEYARD:
        notes.append("from the graveyard")
    return "cast {}", name + (f" ({', '.join(notes)})" if notes else "")
