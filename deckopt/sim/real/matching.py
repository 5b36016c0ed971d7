"""Hall's condition, for all 64 sets of colours at once.

Sources can be matched to coloured symbols if and only if, for every set of colours, the symbols
that only those colours pay are no more than the sources that make one of them. A tally holds one
such count for each set: bit s of its word i is binary digit i of the count for set s. So adding a
source or comparing two tallies takes a few instructions. Counts stop at 15.

One mana is a byte: a bit for each of WUBRGC that it can be, and `GENERIC`. A symbol is the bits
that pay it. Several of either are *packed* into a word, the first in the lowest byte.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import or_

import numpy as np

from deckopt.sim.jit.routines import inlined

Tally = tuple[int, int, int, int]

COLOURS = 6
GENERIC = 1 << COLOURS
SETS = range(1 << COLOURS)
_MOST_COUNTED = 15
_MOST_PACKED = 8


def _word(sets: Iterable[int]) -> int:
    return int(np.uint64(sum(1 << colours for colours in sets)).astype(np.int64))


_SETS_WITH = np.array([_word(s for s in SETS if s & mana) for mana in range(2 * GENERIC)])


def sources_due(coloured: Sequence[int]) -> dict[int, int]:
    """By set of colours: the symbols that only those colours pay."""
    return {s: sum(symbol & s == symbol for symbol in coloured) for s in SETS}


@lru_cache(1024)
def sources_needed(coloured: tuple[int, ...]) -> dict[int, int]:
    """The same, without the sets that have a colour to spare, which ask nothing new."""
    inside = {s: [symbol for symbol in coloured if symbol & s == symbol] for s in SETS[1:]}
    return {s: len(symbols) for s, symbols in inside.items() if reduce(or_, symbols, 0) == s}


def tally_of(counts: dict[int, int]) -> Tally:
    def digit(place: int) -> int:
        return _word(s for s, n in counts.items() if min(n, _MOST_COUNTED) >> place & 1)

    return digit(0), digit(1), digit(2), digit(3)


@lru_cache(1024)
def due_for(coloured: tuple[int, ...]) -> Tally:
    return tally_of(sources_due(coloured))


@lru_cache(1024)
def need_for(coloured: tuple[int, ...]) -> Tally:
    return tally_of(sources_needed(coloured))


def pack(units: Sequence[int]) -> int:
    return sum(unit << 8 * place for place, unit in enumerate(units[:_MOST_PACKED]))


@inlined
def unpack(packed: int) -> tuple[int, int]:
    """The first mana or symbol, and the others."""
    return packed & 0xFF, packed >> 8


@inlined
def is_several(packed: int) -> bool:
    return packed > 0xFF


@inlined
def sets_with(mana: int) -> int:
    """The sets that have one of its colours."""
    return int(_SETS_WITH[mana])


@inlined
def has_colour(sets: int, colour: int) -> int:
    """1 if the set of that colour alone is among them, else 0."""
    return sets >> (1 << colour) & 1


@inlined
def colours_alone(sets: int) -> int:
    """A bit for each colour that `has_colour`."""
    return sets >> 1 & 3 | sets >> 2 & 4 | sets >> 5 & 8 | sets >> 12 & 16 | sets >> 27 & 32


@inlined
def one(sets: int) -> Tally:
    return sets, 0, 0, 0


@inlined
def add(a: Tally, b: Tally) -> Tally:
    twos = a[0] & b[0]
    fours = a[1] & b[1] | twos & (a[1] | b[1])
    eights = a[2] & b[2] | fours & (a[2] | b[2])
    full = a[3] & b[3] | eights & (a[3] | b[3])
    return (
        a[0] ^ b[0] | full,
        a[1] ^ b[1] ^ twos | full,
        a[2] ^ b[2] ^ fours | full,
        a[3] ^ b[3] ^ eights | full,
    )


@inlined
def less(a: Tally, b: Tally) -> Tally:
    """a − b, or 0 where b is more."""
    twos = ~a[0] & b[0]
    fours = ~a[1] & b[1] | twos & (~a[1] | b[1])
    eights = ~a[2] & b[2] | fours & (~a[2] | b[2])
    enough = ~(~a[3] & b[3] | eights & (~a[3] | b[3]))
    return (
        (a[0] ^ b[0]) & enough,
        (a[1] ^ b[1] ^ twos) & enough,
        (a[2] ^ b[2] ^ fours) & enough,
        (a[3] ^ b[3] ^ eights) & enough,
    )


@inlined
def larger(a: Tally, b: Tally) -> Tally:
    return add(a, less(b, a))


@inlined
def above_zero(tally: Tally) -> int:
    return tally[0] | tally[1] | tally[2] | tally[3]


@inlined
def short(need: Tally, supply: Tally) -> int:
    """The sets that lack a source: none, if every symbol can be matched."""
    return above_zero(less(need, supply))


@inlined
def worst(lacking: Tally) -> tuple[int, int]:
    """The sets that lack most, and how much: that many symbols stay unmatched."""
    ones, twos, fours, eights = lacking
    return _with_digit(_with_digit(_with_digit(_with_digit((-1, 0), eights), fours), twos), ones)


@inlined
def _with_digit(so_far: tuple[int, int], digit: int) -> tuple[int, int]:
    sets, most = so_far
    return (sets & digit, 2 * most + 1) if sets & digit else (sets, 2 * most)


@inlined
def helps(sets: int, worst_sets: int) -> bool:
    """Whether a source matches one more symbol. None is in the empty set, so none is wasted."""
    return worst_sets & ~sets == 0
