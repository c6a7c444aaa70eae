"""Operations on 16 topics at once, written in LLVM's portable vectors.

LLVM lowers a vector to one AVX-512 register, two AVX2 or four SSE or NEON registers. The
arithmetic is the same in each case.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import DTypeLike

from lda.kernels.compiling import intrinsic

LANES = 16
SLOTS = 8  # Draws made at once.
_LINE_BYTES = 64

_INT = ir.IntType(32)
_INDEX = ir.IntType(64)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)

# Shuffles of rows this far apart, which transpose an 8 by 8 square. Each is one AVX instruction.
_TRANSPOSING = {
    1: ([0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15]),
    2: ([0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15]),
    4: ([0, 1, 2, 3, 8, 9, 10, 11], [4, 5, 6, 7, 12, 13, 14, 15]),
}


def padded_rows(n_rows: int, n_topics: int, dtype: DTypeLike = np.float32) -> np.ndarray:
    """A table of zeros whose rows are whole vectors and begin on a cache line."""
    width = -(-n_topics // LANES) * LANES
    size = n_rows * width * np.dtype(dtype).itemsize
    memory = np.zeros(size + _LINE_BYTES, np.uint8)
    start = -memory.ctypes.data % _LINE_BYTES
    return memory[start : start + size].view(dtype).reshape(n_rows, width)


def padded(rows: np.ndarray, dtype: DTypeLike = np.float32) -> np.ndarray:
    """A padded copy of a matrix, or of a single row."""
    matrix = np.atleast_2d(rows)
    table = padded_rows(len(matrix), matrix.shape[1], dtype)
    table[:, : matrix.shape[1]] = matrix
    return table if rows.ndim == 2 else table[0]


class _Row:
    """Emits the loads and stores of one row of a padded table."""

    def __init__(self, context: Any, builder: Any, kind: Any, table: Any, row: Any) -> None:
        array = context.make_array(kind)(context, builder, table)
        width = builder.extract_value(array.shape, 1)
        vector = ir.VectorType(context.get_data_type(kind.dtype), LANES)
        start = builder.gep(array.data, [builder.mul(row, width)])
        self.builder = builder
        self.vectors = builder.bitcast(start, vector.as_pointer())
        self.length = builder.udiv(width, _INDEX(LANES))

    def address(self, index: Any) -> Any:
        return self.builder.gep(self.vectors, [index])

    def load(self, index: Any) -> Any:
        vector = self.builder.load(self.address(index), align=4)
        return vector if vector.type == _FLOATS else self.builder.sitofp(vector, _FLOATS)

    def last(self) -> Any:
        return self.load(self.builder.sub(self.length, _INDEX(1)))

    def store(self, index: Any, vector: Any) -> None:
        self.builder.store(vector, self.address(index), align=4)


def _shuffle(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INT, len(lanes))(lanes))


def _spread(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(_FLOATS(None), value, _INT(0))
    return _shuffle(builder, vector, vector, [0] * LANES)


def _transpose(builder: Any, vectors: list[Any]) -> list[Any]:
    """From a vector of lanes for each slot to a vector of slots for each lane."""
    by_lane = []
    for start in range(0, LANES, SLOTS):
        square = [_shuffle(builder, row, row, list(range(start, start + SLOTS))) for row in vectors]
        for step, patterns in _TRANSPOSING.items():
            for row in (row for row in range(SLOTS) if not row & step):
                pair = square[row], square[row + step]
                square[row], square[row + step] = (_shuffle(builder, *pair, p) for p in patterns)
        by_lane += [square[row] for row in (0, 2, 1, 3, 4, 6, 5, 7)]
    return by_lane


def _bisect(builder: Any, starts: list[Any], target: Any) -> tuple[Any, Any]:
    """For each slot, the last lane that starts at or below its target, and that start."""
    lanes = [ir.VectorType(_INT, SLOTS)([lane] * SLOTS) for lane in range(LANES)]
    while half := len(starts) // 2:
        later = builder.fcmp_ordered("<=", starts[half], target)
        starts = [builder.select(later, starts[i + half], starts[i]) for i in range(half)]
        lanes = [builder.select(later, lanes[i + half], lanes[i]) for i in range(half)]
    return lanes[0], starts[0]


def _per_slot(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """The address of an array with an entry for each slot, as one vector."""
    vector = ir.VectorType(context.get_data_type(kind.dtype), SLOTS)
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(data, vector.as_pointer())


@intrinsic
def accumulate(
    _: Any, table: Any, row: Any, offset: Any, weights: Any, sums: Any, slot: Any, next_row: Any
) -> Any:
    """Set `sums[slot]` to each lane's running sums of `(table[row] + offset) * weights[slot]`.

    `table[next_row]` starts to load meanwhile.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left = _Row(context, builder, table, args[0], args[1])
        right = _Row(context, builder, weights, args[3], args[5])
        out = _Row(context, builder, sums, args[4], args[5])
        ahead = _Row(context, builder, table, args[0], args[6])
        offsets = _spread(builder, args[2])
        running = cgutils.alloca_once_value(builder, _FLOATS(None))
        with cgutils.for_range(builder, left.length) as loop:
            _prefetch(builder, ahead.address(loop.index))
            smoothed = builder.fadd(left.load(loop.index), offsets)
            product = builder.fmul(smoothed, right.load(loop.index))
            total = builder.fadd(builder.load(running), product)
            builder.store(total, running)
            out.store(loop.index, total)
        return context.get_dummy_value()

    index = types.intp
    return types.void(table, index, types.float32, weights, sums, index, index), emit


@intrinsic
def add_scaled(
    _: Any, out: Any, slot: Any, counts: Any, row: Any, priors: Any, prior_row: Any, scale: Any
) -> Any:
    """`out[slot] += scale * (counts[row] + priors[prior_row])`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        total, left, right = (
            _Row(context, builder, signature.args[i], args[i], args[i + 1]) for i in (0, 2, 4)
        )
        scales = _spread(builder, args[6])
        with cgutils.for_range(builder, total.length) as loop:
            term = builder.fmul(scales, builder.fadd(left.load(loop.index), right.load(loop.index)))
            total.store(loop.index, builder.fadd(total.load(loop.index), term))
        return context.get_dummy_value()

    return types.void(out, types.intp, counts, types.intp, priors, types.intp, types.float32), emit


@intrinsic
def pick_lanes(_: Any, sums: Any, shares: Any, lanes: Any) -> Any:
    """For every slot, find the lane in which its share of its total is reached.

    Each share is replaced by the weight that remains to be passed within that lane.
    """

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rows = [_Row(context, builder, sums, args[0], _INDEX(slot)) for slot in range(SLOTS)]
        starts = [ir.VectorType(ir.FloatType(), SLOTS)(None)]
        for totals in _transpose(builder, [row.last() for row in rows]):
            starts.append(builder.fadd(starts[-1], totals))

        address = _per_slot(context, builder, shares, args[1])
        target = builder.fmul(starts.pop(), builder.load(address, align=4))
        lane, start = _bisect(builder, starts, target)
        builder.store(builder.fsub(target, start), address, align=4)
        builder.store(lane, _per_slot(context, builder, lanes, args[2]), align=4)
        return context.get_dummy_value()

    return types.void(sums, shares, lanes), emit


@intrinsic
def step_if(_: Any, condition: Any, step: Any) -> Any:
    """`step if condition else 0`, kept from becoming a branch that would often be mispredicted."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        choice = builder.select(*args, _INT(0))
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.uint32(types.boolean, types.uint32), emit


def _prefetch(builder: Any, address: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(hint, [builder.bitcast(address, cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)])


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start loading `array[index]`, an entry or a padded row. It may lie past the end."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if array.ndim == 1:
            data = context.make_array(array)(context, builder, args[0]).data
            _prefetch(builder, builder.gep(data, [args[1]]))
        else:
            row = _Row(context, builder, array, *args)
            with cgutils.for_range(builder, row.length) as loop:
                _prefetch(builder, row.address(loop.index))
        return context.get_dummy_value()

    return types.void(array, types.intp), emit
