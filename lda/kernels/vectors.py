"""Operations on 16 topics at once, written in LLVM's portable vectors.

LLVM lowers a vector to one AVX-512 register, two AVX2 or four SSE or NEON registers. The
arithmetic is the same in each case.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike

LANES = 16
_LINE_BYTES = 64

_INT = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_FLOATS, [0.0] * LANES)


def padded_rows(n_rows: int, n_topics: int, dtype: DTypeLike = np.float32) -> np.ndarray:
    """A table of zeros whose rows are whole vectors and begin on a cache line."""
    width = -(-n_topics // LANES) * LANES
    size = n_rows * width * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % _LINE_BYTES
    return memory[start : start + size].view(dtype).reshape(n_rows, width)


def padded(rows: np.ndarray) -> np.ndarray:
    """A copy of a matrix in padded rows."""
    table = padded_rows(*rows.shape)
    table[:, : rows.shape[1]] = rows
    return table


class _Row:
    """Emits the loads and stores of one row of a padded table."""

    def __init__(self, context: Any, builder: Any, kind: Any, table: Any, row: Any) -> None:
        array = context.make_array(kind)(context, builder, table)
        width = builder.extract_value(array.shape, 1)
        vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
        start = builder.gep(array.data, [builder.mul(row, width)])
        self.builder = builder
        self.vectors = builder.bitcast(start, vector.as_pointer())
        self.length = builder.udiv(width, width.type(LANES))

    def address(self, index: Any) -> Any:
        return self.builder.gep(self.vectors, [index])

    def load(self, index: Any) -> Any:
        vector = self.builder.load(self.address(index), align=4)
        return vector if vector.type == _FLOATS else self.builder.sitofp(vector, _FLOATS)

    def store(self, index: Any, vector: Any) -> None:
        self.builder.store(vector, self.address(index), align=4)


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    """Rearrange a vector. Lane number LANES stands for zero."""
    return builder.shuffle_vector(vector, _ZEROS, ir.Constant(ir.VectorType(_INT, LANES), lanes))


def _spread(builder: Any, value: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_ZEROS, value, _INT(0)), [0] * LANES)


def _shift(builder: Any, vector: Any, by: int) -> Any:
    return _shuffle(builder, vector, [LANES] * by + list(range(LANES - by)))


def _find_lane(builder: Any, totals: Any, uniform: Any) -> tuple[Any, Any]:
    """The lane in which a share `uniform` of the total falls, and how far into that lane."""
    for by in (1, 2, 4, 8):
        totals = builder.fadd(totals, _shift(builder, totals, by))
    whole = _shuffle(builder, totals, [LANES - 1] * LANES)
    target = builder.fmul(whole, _spread(builder, uniform))
    passed = builder.bitcast(builder.fcmp_ordered("<=", totals, target), ir.IntType(LANES))
    passed = builder.and_(passed, passed.type(2 ** (LANES - 1) - 1))
    lane = builder.ctpop(builder.zext(passed, ir.IntType(64)))
    remainders = builder.fsub(target, _shift(builder, totals, 1))
    return lane, builder.extract_element(remainders, lane)


@intrinsic
def pick_lane(
    _: Any, table: Any, row: Any, offset: Any, weights: Any, sums: Any, slot: Any, uniform: Any
) -> Any:
    """Begin a draw in proportion to `(table[row] + offset) * weights[slot]`.

    Leaves each lane's running sums in `sums[slot]`. Returns the lane and the remainder within it.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left = _Row(context, builder, table, args[0], args[1])
        right = _Row(context, builder, weights, args[3], args[5])
        out = _Row(context, builder, sums, args[4], args[5])
        offsets = _spread(builder, args[2])
        running = cgutils.alloca_once_value(builder, _ZEROS)
        with cgutils.for_range(builder, left.length) as loop:
            smoothed = builder.fadd(left.load(loop.index), offsets)
            product = builder.fmul(smoothed, right.load(loop.index))
            total = builder.fadd(builder.load(running), product)
            builder.store(total, running)
            out.store(loop.index, total)
        found = _find_lane(builder, builder.load(running), args[6])
        return context.make_tuple(builder, signature.return_type, found)

    result = types.Tuple((types.uint64, types.float32))
    return result(table, types.intp, types.float32, weights, sums, types.intp, types.float32), emit


@intrinsic
def prefetch(_: Any, table: Any, row: Any) -> Any:
    """Start loading a row into the cache."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source = _Row(context, builder, table, *args)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        with cgutils.for_range(builder, source.length) as loop:
            address = builder.bitcast(source.address(loop.index), cgutils.voidptr_t)
            builder.call(hint, [address, _INT(0), _INT(3), _INT(1)])
        return context.get_dummy_value()

    return types.void(table, types.intp), emit
