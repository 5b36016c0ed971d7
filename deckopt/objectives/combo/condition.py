"""A condition on a hand, reduced to linear tests joined by `and` and `or`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class AtLeast(NamedTuple):
    weights: tuple[tuple[int, int], ...]  # (kind of card, what each copy adds), by kind.
    least: int


class Join(NamedTuple):
    every: bool  # Whether all parts must hold, or any one.
    parts: tuple["Condition", ...]


Condition = bool | AtLeast | Join


def at_least(weights: Mapping[int, int], least: int) -> Condition:
    terms = tuple(sorted((kind, weight) for kind, weight in weights.items() if weight))
    if least <= 0 and all(weight > 0 for _, weight in terms):
        return True
    if least > 0 and all(weight < 0 for _, weight in terms):
        return False
    return AtLeast(terms, least)


def join(every: bool, parts: Iterable[Condition]) -> Condition:
    open_parts: dict[Condition, None] = {}
    for part in parts:
        if isinstance(part, bool):
            if part != every:
                return part
        elif isinstance(part, Join) and part.every == every:
            open_parts.update(dict.fromkeys(part.parts))
        else:
            open_parts[part] = None
    return Join(every, tuple(open_parts)) if len(open_parts) > 1 else next(iter(open_parts), every)


def any_of(parts: Iterable[Condition]) -> Condition:
    """`A or B` becomes `A + B >= 1`, so that A and B need not be told apart."""
    either = join(False, parts)
    if not isinstance(either, Join) or either.every:
        return either
    cards, others = {}, []
    for part in either.parts:
        if isinstance(part, AtLeast) and part.least == 1 and all(w > 0 for _, w in part.weights):
            cards.update({kind: 1 for kind, _ in part.weights})
        else:
            others.append(part)
    return join(False, [at_least(cards, 1), *others])


def all_of(parts: Iterable[Condition]) -> Condition:
    return negate(any_of(map(negate, parts)))


def negate(condition: Condition) -> Condition:
    if isinstance(condition, AtLeast):
        return at_least({kind: -weight for kind, weight in condition.weights}, 1 - condition.least)
    if isinstance(condition, Join):
        return Join(not condition.every, tuple(map(negate, condition.parts)))
    return not condition


def tests(condition: Condition) -> Iterator[AtLeast]:
    if isinstance(condition, AtLeast):
        yield condition
    elif isinstance(condition, Join):
        for part in condition.parts:
            yield from tests(part)


def holds(condition: Condition, *piles: NDArray[np.integer]) -> NDArray[np.bool_]:
    """Whether the piles together meet it. The last axis is the kind; the others broadcast."""
    if isinstance(condition, AtLeast):
        kinds, weights = zip(*condition.weights, strict=True)
        first, *others = (pile[..., kinds] @ np.array(weights) for pile in piles)
        return np.asarray(first >= condition.least - sum(others))
    if isinstance(condition, Join):
        combine = np.logical_and if condition.every else np.logical_or
        return reduce(combine, (holds(part, *piles) for part in condition.parts))
    return np.full(np.broadcast_shapes(*(pile.shape[:-1] for pile in piles)), condition)
