"""Ranks confirmed decks by a goal: those that meet its requirements and are on its front first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from deckopt.errors import InputError
from deckopt.objectives.derived import is_defined
from deckopt.results import RankedDeck
from deckopt.runner.goal import Readings, interval
from deckopt.runner.plan import Plan
from deckopt.stats.estimates import Floats, Integers
from deckopt.stats.fronts import front
from deckopt.stats.standings import ALPHA, Flags, Standings, exact_standings, worst_standings

_RIVALS_AT_ONCE = 64  # An exact front can be too long to set all its pairs side by side.


@dataclass(frozen=True)
class Judgement:
    """Every array but those of `standings` is in the order of the readings."""

    readings: Readings
    standings: Standings
    meets: Flags
    fails: Flags  # A deck that does neither is too close to a bound to tell.
    beaten_by: Integers  # The row of a deck that beats it in every criterion, or -1.
    could_be_beaten: Flags


def judge(plan: Plan, readings: Readings, legal: Flags) -> Judgement:
    decks, goal = len(readings), plan.goal
    # Each verdict is one-sided, and 5 % serves them all: a deck can be wronged only one way.
    meets = readings.meets(ALPHA / decks)
    fails = readings.fails(ALPHA / decks / max(len(goal.requirements), 1))
    eligible, alpha = legal & meets, ALPHA / max(decks * (decks - 1), 1)
    beaten_by, could = np.full(decks, -1), np.zeros(decks, bool)
    if goal.pareto and eligible.any():
        beaten_by = _beaten_by(readings, np.flatnonzero(eligible), alpha)
        eligible &= beaten_by < 0
        if not _are_exact(readings):
            could[eligible] = readings[np.flatnonzero(eligible)].could_be_beaten(alpha)
    if _are_exact(readings):
        standings = exact_standings(readings.score, eligible, plan.sign)
    else:
        standings = worst_standings(readings.parts, eligible, plan.sign, plan.objective.probability)
    if goal.pareto:  # A front has no one winner to be behind, or to separate from the next.
        standings = replace(standings, games_to_separate=None, ahead_at_most=np.zeros(decks))
    return Judgement(readings, standings, meets, fails, beaten_by, could)


def _beaten_by(readings: Readings, rivals: Integers, alpha: float) -> Integers:
    """Only rivals on the measured front count, so that the one named is itself unbeaten."""
    rivals, found = rivals[front(readings.means[rivals], 1)], np.full(len(readings), -1)
    for first in reversed(range(0, len(rivals), _RIVALS_AT_ONCE)):
        some = rivals[first : first + _RIVALS_AT_ONCE]
        beats = readings.beaten_by(readings[some], alpha)
        found = np.where(beats.any(axis=0), some[beats.argmax(axis=0)], found)
    return found


def _are_exact(readings: Readings) -> bool:
    return not readings.score.games.any()


def annotate(ranked: Sequence[RankedDeck], judgement: Judgement) -> list[RankedDeck]:
    """The ranked decks with the goal's figures and verdicts."""
    readings, order = judgement.readings, judgement.standings.order
    goal, ranks = readings.goal, np.argsort(order) + 1
    columns = {name: each for name, each in _columns(readings).items() if name != "score"}
    annotated = []
    for deck, row in zip(ranked, order.tolist(), strict=True):
        known = {name: each[:, row] for name, each in columns.items() if is_defined(each[0, row])}
        changes: dict[str, Any] = {
            "metrics": deck.metrics | {name: float(each[0]) for name, each in known.items()},
            "metric_intervals": {name: tuple(each[1:].tolist()) for name, each in known.items()},
        }
        if goal.requirements:
            meets = "yes" if judgement.meets[row] else "no" if judgement.fails[row] else "unsure"
            changes |= {"meets": meets, "legal": deck.legal and meets == "yes"}
        if goal.pareto:
            is_sure = changes.get("legal", deck.legal) and not judgement.could_be_beaten[row]
            changes["verdict"] = "best" if is_sure else "tied"
            if (rival := judgement.beaten_by[row]) >= 0:
                changes |= {"verdict": "worse", "beaten_by": int(ranks[rival])}
        annotated.append(deck.model_copy(update=changes))
    return annotated


def unmet(
    plan: Plan, decks: Sequence[tuple[int, ...]], found: Judgement, all_seen: bool
) -> InputError:
    """The error for a search that has no deck to show."""
    readings = found.readings
    row = int(readings.slack.clip(max=0).sum(axis=1).argmax())
    columns = _columns(readings)
    values = {
        each.figure.name: columns[each.figure.name][0, row] for each in plan.goal.requirements
    }
    wanted = " and ".join(dict.fromkeys(each.text for each in plan.goal.requirements))
    deck = ",".join(map(str, decks[row]))
    has = ", ".join(
        f"{name} = {value:.6g}" if is_defined(value) else f"no {name}"
        for name, value in values.items()
    )
    if not found.fails.all():
        return InputError(
            f"No deck could be shown to meet {wanted}. The deck {deck} has {has}, which is "
            "too close to tell. Loosen goal.require, or give it more games or time."
        )
    cause = "No legal deck meets" if all_seen else "The search found no deck that meets"
    return InputError(
        f"{cause} {wanted}. The closest is {deck}, with {has}. "
        "Loosen goal.require, or widen deck.cards."
    )


def _columns(readings: Readings) -> dict[str, Floats]:
    """For each of the goal's metrics, rows of its values and of the two ends of their intervals."""
    columns: dict[str, Floats] = {}
    goal, alpha = readings.goal, ALPHA / 2 / len(readings)
    for figure, found in zip(goal.figures, readings.figures, strict=True):
        name, new = figure.name, np.array([found.mean, *interval(found, figure, alpha)])
        old = columns.setdefault(name, new)
        if all(each.name != name for each in goal.pareto):  # Over a sweep, the worst point counts.
            columns[name] = np.where(figure.sign * (new[0] - old[0]) < 0, new, old)
        if figure.spelling:
            columns[figure.spelling] = new
    return columns
