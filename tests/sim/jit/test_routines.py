"""Each routine is compiled, and must agree with itself run as plain Python."""

import itertools
from typing import Annotated

import numba
import numpy as np
import pytest

from deckopt.sim.jit.routines import count_bits, inlined, lowest_bit, routine
from deckopt.sim.jit.structs import Array, Byte, Code, struct, zeroed
from deckopt.sim.jit.translation import few
from deckopt.sim.random import mix

pytestmark = pytest.mark.versions

SQUARES = np.arange(8) ** 2
PAIR = 3, -4


class Suit(Code):
    CLUBS = 2
    HEARTS = 5


@struct
class Tape:
    length: int
    is_used: bool
    last: tuple[int, int]
    small: Annotated[Array[Byte], 2]
    cells: Annotated[Array[float], 200]


@routine
def write(tape: Tape, number: float) -> int:
    """Records a number, so that the order of evaluation shows."""
    tape.cells[tape.length] = number
    tape.length += 1
    tape.is_used |= number > 0
    return int(number)


@inlined
def swapped(pair: tuple[int, int]) -> tuple[int, int]:
    return pair[1], pair[-2]


@routine
def arithmetic(tape: Tape, a: int, b: int) -> None:
    for number in (a + b, a - b, a * b, -a, ~a, a & b, a | b, a ^ b, a << 3, a >> 1, a**3, 2**40):
        write(tape, number)
    for number in (abs(a), min(a, b, 1), max(a, b), count_bits(a), SQUARES[a & 7], PAIR[a & 1]):
        write(tape, number)
    for real in (a / 4, 0.5**b, abs(a) ** 0.5, max(a, 0.5), float(a), (a < b) + (a > 0)):
        write(tape, real)
    if b:
        write(tape, a // b)
        write(tape, a % b)
        write(tape, lowest_bit(b))


@routine
def logic(tape: Tape, a: int, b: int) -> None:
    write(tape, write(tape, a) and write(tape, b) and 7)
    write(tape, write(tape, a) or write(tape, b) or 0.5)
    write(tape, -1 < write(tape, a) <= write(tape, b) != 2)
    write(tape, write(tape, 1) if a in (Suit.CLUBS, b) else write(tape, 2))
    write(tape, (a not in PAIR) + 2 * (not b))
    if not (write(tape, a) > 0 or write(tape, b) > 0) and write(tape, a - b):
        write(tape, 10)
    elif a >= b:
        return
    else:
        write(tape, 11)
    write(tape, 12)


@routine
def loops(tape: Tape, a: int, b: int) -> None:
    for outer in range(a, b):
        b -= 1  # The range is fixed as the loop begins.
        for inner in few(outer, -3, -2):
            if inner == 1:
                continue
            if inner < -1:
                break
            write(tape, inner)
        outer += 5
        write(tape, outer)
    while True:
        a += 2
        if a > b:
            break
        write(tape, a)
    for _ in range(b):
        write(tape, b)


@routine
def assignments(tape: Tape, a: int, b: int) -> None:
    a, b = b, a + b
    tape.last = both = swapped((a, b > 0))
    (first, _), share = tape.last, 0.0
    share += first
    tape.small[0] = tape.small[1] = 200
    tape.small[write(tape, a & 1)] += 100
    write(tape, tape.small[0] - tape.small[1] + share / 2 + both[1])
    a, b = (1, True) if a > b else both
    write(tape, a - b)


@pytest.mark.parametrize("function", [arithmetic, logic, loops, assignments])
def test_a_routine_does_what_python_does(function):
    compiled = numba.njit(lambda tape, a, b: function(tape, a, b))
    for a, b in itertools.product([-7, -1, 0, 2, 3, 6], repeat=2):
        ours, plain = zeroed(Tape), zeroed(Tape)
        compiled(ours, a, b)
        function(plain, a, b)
        assert (ours.cells[: ours.length], bytes(ours)) == (
            plain.cells[: plain.length],
            bytes(plain),
        )


@routine
def spread(row) -> int:
    return row[0] - row[len(row) - 1]


@routine
def fill(table, bytes_) -> int:
    table[1, table.shape[1] - 1] += spread(bytes_)
    return spread(table[1]) + int(mix(np.uint64(bytes_[0])) >> np.uint64(60))


def test_a_routine_takes_arrays_reads_bytes_as_whole_numbers_and_calls_numba():
    table, bytes_ = np.arange(6).reshape(2, 3), np.array([3, 200], np.uint8)
    mixed = numba.njit(lambda word: mix(word))(np.uint64(3))
    assert numba.njit(lambda a, b: fill(a, b))(table, bytes_) == 195 + (mixed >> 60)
    assert table.tolist() == [[0, 1, 2], [3, 4, -192]]


@routine
def narrows(a: int) -> int:
    a /= 2
    return a


@routine
def raises(a: int) -> int:
    raise ValueError


@routine
def lists(a: int) -> int:
    return [a][0]


@routine
def strides(a: int) -> int:
    for number in range(0, 9, a):
        a += number
    return a


@routine
def reads_early(a: int) -> int:
    for lap in range(2):
        if lap:
            a += PAIR  # noqa: F823
        PAIR = 1  # noqa: F841, N806
    return a


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (narrows, "Expected int64, but this is float64"),
        (raises, "cannot use: raise"),
        (lists, r"cannot use: \[a\]"),
        (strides, "step of a range"),
        (reads_early, "PAIR is read on an earlier line"),
    ],
)
def test_what_cannot_be_translated_is_refused_with_its_line(function, message):
    with pytest.raises(TypeError, match=message) as refusal:
        numba.njit(lambda a: function(a))(1)
    assert refusal.value.__notes__[0].startswith(f"{__file__}, line ")
