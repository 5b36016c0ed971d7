"""What is written in LLVM's instructions, against plain Python or NumPy."""

import ctypes
import operator

import numba
import numpy as np
import pytest

from deckopt.sim.jit.native import Native, call_rules
from deckopt.sim.jit.pointers import ahead, as_cells, as_reals, pointer, prefetch
from deckopt.sim.jit.routines import count_bits
from deckopt.sim.jit.vectors import WIDTH, as_bytes, multiply_high, rows, signed_less, where

pytestmark = pytest.mark.versions


def test_bits_are_counted():
    words = [0, 1, -1, 0b1011_0000, -(2**63), 2**63 - 1]
    compiled = numba.njit(lambda word: count_bits(word))
    assert [*map(compiled, words)] == [*map(count_bits, words)] == [0, 1, 64, 3, 1, 63]


def _lane_by_lane(operation, left, right):
    @numba.njit
    def apply(left, right, out):
        rows(out, 0)[0] = operation(rows(left, 0)[0], rows(right, 0)[0])

    apply(left, right, out := np.empty_like(left))
    return out


@pytest.mark.parametrize(
    ("operation", "twin"),
    [
        *((each, each) for each in (operator.add, operator.sub, operator.mul, operator.xor)),
        *((each, each) for each in (operator.eq, operator.lt, operator.ge, np.minimum, np.maximum)),
        (multiply_high, lambda a, b: a.astype(int) * b >> 16),
        (signed_less, lambda a, b: a.view(np.int16) < b.view(np.int16)),
        (numba.njit(lambda a, b: where(a < b, a, 7)), lambda a, b: where(a < b, a, 7)),
        (numba.njit(lambda a, b: as_bytes(a >> 3)), lambda a, b: a >> 3 & 255),
        (numba.njit(lambda a, b: np.any(a == b) + 2 * np.any(a < a)), lambda a, b: 1),
    ],
)
def test_vectors_work_like_numpy_rows(operation, twin):
    left, right = np.random.default_rng(0).integers(0, 2**16, (2, WIDTH), np.uint16)
    right[5] = left[5]
    assert (_lane_by_lane(operation, left, right) == twin(left, right)).all()


def test_pointers_read_what_numpy_views_do():
    @numba.njit
    def read(words):
        second = ahead(pointer(words), 1)
        prefetch(second)
        return second[1], as_cells(second)[3], as_reals(second)[0]

    words = np.array([0.5, -2.25, 7.0]).view(np.uint64)
    assert read(words) == (words[2], words.view(np.int16)[7], -2.25)


def test_python_and_kernels_can_call_native_code():
    rules = Native("""
        define i32 @step(ptr %cells, ptr %notes, ptr %score) {
            %cell = load i32, ptr %cells
            store double 1.5, ptr %score
            ret i32 %cell
        }""")
    call = numba.njit(lambda at, a, b: call_rules(at, pointer(a), pointer(a), pointer(b)))
    cells, score = np.array([42], np.int32), np.zeros(1)
    assert (call(rules.address, cells, score), score[0]) == (42, 1.5)
    plain = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3)(rules.address)
    assert plain(cells.ctypes.data, None, score.ctypes.data) == 42
