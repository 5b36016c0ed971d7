"""Puts the events in a kernel's `Log` into words."""

from collections.abc import Sequence
from itertools import groupby

from deckopt.sim.real.game_log import Event, Log

_VERBS = {
    Event.KEEP: "keep",
    Event.BOTTOM: "put on the bottom",
    Event.DRAW: "draw",
    Event.PLAY: "play",
    Event.FIND: "find",
    Event.CAST: "cast",
    Event.USE: "use",
    Event.CYCLE: "cycle",
    Event.TAKE: "take",
    Event.TAKE_BACK: "take back",
}


def log_lines(log: Log, names: Sequence[str]) -> list[str]:
    lines: list[tuple[str, list[str]]] = [("Opening hand", [])]
    entries = [log.entries[entry] for entry in range(log.length)]
    for event, group in groupby(entries, key=lambda each: Event(each[0])):
        subjects = [subject for _, subject in group]
        if event == Event.TURN:
            lines += [(f"Turn {turn}", []) for turn in subjects]
        elif event == Event.MULLIGAN:
            lines[-1][1].extend(f"mulligan {n} land{'s' * (n != 1)}" for n in subjects)
        else:
            lines[-1][1].append(f"{_VERBS[event]} {' + '.join(names[kind] for kind in subjects)}")
    return [f"{heading}: {'; '.join(actions) or 'nothing'}." for heading, actions in lines]
