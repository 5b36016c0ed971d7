import copy
import pickle
from typing import Annotated

import numba
import pytest

from deckopt.sim.jit.structs import (
    Array,
    Byte,
    Code,
    Short,
    Unsigned,
    copy_bytes,
    size_of,
    slide_bytes,
    struct,
    zeroed,
)

pytestmark = pytest.mark.versions


@struct
class Part:
    is_set: bool
    value: float


@struct
class Whole:
    small: Byte
    pair: tuple[int, int]
    word: Unsigned
    shorts: Annotated[Array[Short], 3]
    first: Part
    parts: Annotated[Array[Part], 2]


def change(whole):
    before = whole.pair
    whole.pair = before[1], -5
    whole.small += 100
    whole.word = -1
    whole.shorts[2] = -whole.small
    whole.first.is_set = whole.small > 0
    part = whole.parts[1]
    part.value += whole.shorts[2] / 8
    return before, whole.small - 200, whole.parts[0].is_set, whole.first.is_set, part.value


def test_python_and_kernels_read_and_write_the_same_bytes():
    plain = zeroed(Whole)
    plain.small, plain.pair, plain.parts[1] = 200, (1, 2), Part(True, 0.25)
    compiled = copy.copy(plain)
    assert change(plain) == numba.njit(change)(compiled) == ((1, 2), -156, False, True, -5.25)
    assert bytes(plain) == bytes(compiled)
    assert (compiled.pair, compiled.word) == ((2, -5), 2**64 - 1)


def test_a_struct_can_be_sent_to_a_worker():
    whole = zeroed(Whole)
    whole.parts[1].value = 3.5
    assert pickle.loads(pickle.dumps(whole)).parts[1].value == 3.5


def test_a_kernel_is_refused_an_unknown_field_or_a_copy_of_a_struct():
    def assign(whole):
        whole.first = whole.parts[0]

    with pytest.raises(numba.TypingError, match="smal"):
        numba.njit(lambda whole: whole.smal)(zeroed(Whole))
    with pytest.raises(TypeError, match="Assign its parts"):
        numba.njit(assign)(zeroed(Whole))


class Suit(Code):
    CLUBS = 3


def test_a_kernel_copies_the_start_of_a_struct_and_reads_a_code():
    size = size_of(Part)

    def copy_part(whole):
        whole.parts[0].value = Suit.CLUBS / 2
        copy_bytes(whole.first, whole.parts[0], size)
        copy_bytes(whole.parts[1], whole.parts[0], 1)

    for function in (copy_part, numba.njit(copy_part)):
        whole = zeroed(Whole)
        whole.parts[0].is_set = True
        function(whole)
        assert [(part.is_set, part.value) for part in (whole.first, whole.parts[1])] == [
            (True, 1.5),
            (True, 0),
        ]


@struct
class Row:
    places: Annotated[Array[Byte], 6]


@pytest.mark.parametrize(
    ("target", "source", "expected"), [(2, 1, [0, 1, 1, 2, 3, 5]), (0, 1, [1, 2, 3, 3, 4, 5])]
)
def test_bytes_slide_over_themselves_either_way(target, source, expected):
    def slide(row):
        slide_bytes(row.places, target, source, 3)

    for function in (slide, numba.njit(slide)):
        row = zeroed(Row)
        row.places[:] = range(6)
        function(row)
        assert row.places[:] == expected
